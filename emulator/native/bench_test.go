package native

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"tuitest.example/tui-test/bench/emulator/corpus"
)

func runOnEachKind(b *testing.B, run func(b *testing.B, term *Terminal, output []byte)) {
	const size = 4 << 20
	on := func(name string, generate func() []byte) {
		b.Run(name, func(b *testing.B) {
			output := generate()
			run(b, newFedTerminal(80, 30, string(output)), output)
		})
	}
	for _, kind := range corpus.Kinds {
		on(string(kind), func() []byte { return corpus.Generate(kind, 1, 80, 30, size) })
	}
	recordings, _ := filepath.Glob("../testdata/programs/*.raw")
	for _, path := range recordings {
		output := []byte(readFile(b, path))
		on(filepath.Base(path), func() []byte { return bytes.Repeat(output, size/len(output)) })
	}
}

func BenchmarkFeed(b *testing.B) {
	runOnEachKind(b, func(b *testing.B, term *Terminal, output []byte) {
		b.SetBytes(int64(len(output)))
		for b.Loop() {
			for write := range slices.Chunk(output, 4096) {
				term.Feed(write)
			}
		}
	})
}

func BenchmarkReadHistory(b *testing.B) {
	runOnEachKind(b, func(b *testing.B, term *Terminal, _ []byte) {
		var text []byte
		for b.Loop() {
			text = text[:0]
			for y := -term.State().History; y < 0; y++ {
				text = term.AppendText(text, y)
			}
		}
	})
}

func BenchmarkResizeAndBack(b *testing.B) {
	runOnEachKind(b, func(b *testing.B, term *Terminal, _ []byte) {
		for b.Loop() {
			term.Resize(60, 30)
			term.Resize(80, 30)
		}
	})
}

func BenchmarkSnapshotOfChangedScreen(b *testing.B) {
	runOnEachKind(b, func(b *testing.B, term *Terminal, _ []byte) {
		for b.Loop() {
			for y := range term.rows {
				term.edit(y)
			}
			term.Snapshot()
		}
	})
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newFedTerminal(80, 30, "")
	}
}
