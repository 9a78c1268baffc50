package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/testenv"
)

// checkNoLeak fails if four consecutive characters of a secret are in a file, or
// in any frame of a cast or a trace. Directories are searched recursively.
//
//	noleak SECRET PATH...
func checkNoLeak(ts *testscript.TestScript, negated bool, args []string) {
	var leak string
	for _, root := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			return visitStoredText(path, func(text string) {
				if fragment := testenv.FindFragment(text, args[0]); fragment != "" && leak == "" {
					leak = fmt.Sprintf("%s shows %q in:\n%.2000s", path, fragment, text)
				}
			})
		}))
	}
	if (leak != "") != negated {
		ts.Fatalf("expected a leak: %v; found: %s", negated, leak)
	}
}

func visitStoredText(path string, visit func(string)) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	visit(string(data))
	switch filepath.Ext(path) {
	case ".cast":
		return visitCastFrames(data, visit)
	case ".tuitrace":
		t, err := trace.Open(path)
		if err != nil {
			return err
		}
		visit(fmt.Sprint(t.Header, t.Steps, t.Markers))
		for _, screen := range t.Screens {
			visitScreen(screen.Draw(), visit)
		}
		return visitCastFrames(t.Cast, visit)
	}
	return nil
}

func visitCastFrames(data []byte, visit func(string)) error {
	reader, err := cast.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	player := native.New(emulator.Config{Cols: reader.Header.Cols, Rows: reader.Header.Rows, Scrollback: 100})
	for {
		switch event, err := reader.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case event.Code == "r":
			player.Resize(event.Cols, event.Rows)
		case event.Code == "o":
			player.Feed([]byte(event.Data))
		}
		visitScreen(player, visit)
	}
}

func visitScreen(screen emulator.Screen, visit func(string)) {
	visit(locator.Text(screen, true))
	visit(screen.State().Title)
	visit(screen.State().Clipboard)
}

// writeFragments writes output that draws a secret in random fragments on a 20x6
// screen, split over the files chunk-10 to chunk-49.
//
//	fragments SECRET SEED
func writeFragments(ts *testscript.TestScript, _ bool, args []string) {
	const chunkCount = 40
	seed, err := strconv.ParseUint(args[1], 10, 64)
	ts.Check(err)
	output := []byte(testenv.DrawInFragments(rand.New(rand.NewPCG(seed, 0)), args[0], 20, 6))
	for i := range chunkCount {
		ts.Check(os.WriteFile(ts.MkAbs(fmt.Sprint("chunk-", 10+i)), output[i*len(output)/chunkCount:(i+1)*len(output)/chunkCount], 0o600))
	}
}
