// Emulator times the native backend beside the original tui-test's two quickest
// emulators, in process, in 4 KiB writes with a full scrollback. It needs cargo.
//
//	go run ./bench/emulator [flags] [FILE...]
//
// Each FILE is a program's raw output, timed at 80x30 after the generated kinds.
// With none it records some real programs afresh, which needs vim, less, htop,
// nano, fzf, tmux and `make tools`.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tuitest.example/tui-test/bench/emulator/corpus"
	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // its words are this program's vocabulary
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
)

// These match peer/main.rs.
const (
	writeSize  = 4096
	scrollback = 10_000
)

type workload struct {
	name       string
	cols, rows int
	output     []byte
}

func main() {
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "seed of the generated output; a fresh one by default")
	size := flag.Int("size", 4<<20, "bytes of each kind of output")
	rounds := flag.Int("rounds", 5, "rounds, of which each emulator's best counts")
	flag.Parse()
	p, err := buildPeer(filepath.Join(".cache", "emulator-peer")) // while cargo still has its home
	Main(func(b *Bench) {
		Check(err)
		files := flag.Args()
		if len(files) == 0 {
			files = recordPrograms(b, filepath.Join(".cache", "emulator-recordings"))
		}
		fmt.Printf("Emulators in MB/s, best of %d, seed %d\n", *rounds, *seed)
		fmt.Printf("%-16s %7s %10s %7s %7s %6s\n", "output", "size", "alacritty", "rio", "native", "ratio")
		compare(p, listWorkloads(*seed, *size, files), *rounds)
	})
}

// compare goes through all the work in each round, so that a busy second spoils only one.
func compare(p peer, work []workload, rounds int) {
	best := make([]struct{ alacritty, rio, current float64 }, len(work))
	for range rounds {
		for i, w := range work {
			b := &best[i]
			b.alacritty = max(b.alacritty, w.formatSpeed(Must(p.time("alacritty", w))))
			b.rio = max(b.rio, w.formatSpeed(Must(p.time("rio", w))))
			b.current = max(b.current, w.formatSpeed(timeNative(w)))
		}
	}
	for i, w := range work {
		b := best[i]
		fmt.Printf("%-16s %7s %10.0f %7.0f %7.0f %5.1fx\n", w.name, fmt.Sprint(w.cols, "x", w.rows),
			b.alacritty, b.rio, b.current, math.Floor(10*b.current/max(b.alacritty, b.rio))/10)
	}
}

func listWorkloads(seed uint64, size int, files []string) []workload {
	var work []workload
	for _, screen := range [][2]int{{80, 30}, {200, 50}} {
		cols, rows := screen[0], screen[1]
		for _, kind := range corpus.Kinds {
			work = append(work, workload{string(kind), cols, rows, corpus.Generate(kind, seed, cols, rows, size)})
		}
	}
	for _, path := range files {
		output := Must(os.ReadFile(path))
		if len(output) == 0 {
			Check(fmt.Errorf("%s is empty", path))
		}
		work = append(work, workload{filepath.Base(path), 80, 30, bytes.Repeat(output, size/len(output)+1)})
	}
	return work
}

func (w workload) formatSpeed(took time.Duration) float64 {
	return float64(len(w.output)) / 1e6 / took.Seconds()
}

// timeNative times the second of two passes. The first fills the scrollback.
func timeNative(w workload) (took time.Duration) {
	term := native.New(emulator.Config{Cols: w.cols, Rows: w.rows, Scrollback: scrollback})
	for range 2 {
		start := time.Now()
		for write := range slices.Chunk(w.output, writeSize) {
			term.Feed(write)
			term.TakeReplies()
		}
		took = time.Since(start)
	}
	return took
}
