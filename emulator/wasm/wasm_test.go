package wasm

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/testenv"
)

var backendNames = []string{"alacritty", "rio", "ghostty"}

func readModule(t testing.TB, name string) []byte {
	testenv.NeedBackend(t, name, IsEmbedded(name))
	binary, err := modules.ReadFile(getModulePath(name))
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func newTerminal(t testing.TB, name string, config emulator.Config) emulator.Emulator {
	readModule(t, name)
	terminal, err := New(name, config, "")
	if err != nil {
		t.Fatal(err)
	}
	return terminal
}

func readText(screen emulator.Screen) string {
	var text []byte
	for y := -screen.State().History; y < screen.State().Rows; y++ {
		text = append(screen.AppendText(text, y), '|')
	}
	return string(text)
}

// The emulators reuse the memory of trimmed rows, which must not show again.
func TestLongOutputMatchesNative(t *testing.T) {
	for _, name := range backendNames {
		config := emulator.Config{Cols: 80, Rows: 24, Scrollback: 400}
		terminal, reference := newTerminal(t, name, config), native.New(config)
		for chunk := range 40 {
			var output []byte
			for line := range 170 {
				output = fmt.Appendf(output, "\x1b[3%dm%s\x1b[m\r\n", line%8, strings.Repeat(fmt.Sprint(line, "é"), chunk*line%45))
			}
			terminal.Feed(output)
			reference.Feed(output)
			if readText(terminal) != readText(reference) || terminal.State().Scrolled != reference.State().Scrolled {
				t.Fatalf("%s after chunk %d:\n%s\nexpected:\n%s", name, chunk, readText(terminal), readText(reference))
			}
		}
	}
}

func TestCrashedEmulatorIsRestarted(t *testing.T) {
	readModule(t, "alacritty")
	module, err := loadModule("alacritty", "")
	if err != nil {
		t.Fatal(err)
	}
	var core *rustCore
	terminal := bridge.New(bridge.Backend{NewCore: func(cols, rows int) bridge.Core {
		core = newRustCore(module, cols, rows)
		return core
	}}, emulator.Config{Cols: 10, Rows: 2, Scrollback: 10})
	terminal.Feed([]byte("1\r\n2\r\n3"))
	if core.call("get_status", 1<<31); core.Err() == nil {
		t.Fatal("an address outside the memory did not trap")
	}
	terminal.Feed([]byte("\r\n4"))
	terminal.Feed([]byte("!"))
	if state := terminal.State(); readText(terminal) != "3|4!|" || state.Scrolled != 2 {
		t.Errorf("got %q with %d rows scrolled, expected the screen and 2 dropped rows", readText(terminal), state.Scrolled)
	}
}

func TestCompilationCache(t *testing.T) {
	binary, directory := readModule(t, "alacritty"), t.TempDir()
	compileAndListFiles := func(directory string) []string {
		if _, err := compileWithCache(binary, "alacritty", directory); err != nil {
			t.Fatal(err)
		}
		paths, _ := fs.Glob(os.DirFS(directory), "*/*/*")
		return paths
	}
	paths := compileAndListFiles(directory)
	if len(paths) != 1 {
		t.Fatalf("the cache holds %q, expected one file", paths)
	}
	cacheFile := filepath.Join(directory, paths[0])
	compileAndListFiles(cacheFile) // not a directory
	if err := os.Truncate(cacheFile, 5000); err != nil {
		t.Fatal(err)
	}
	if paths := compileAndListFiles(directory); len(paths) != 0 {
		t.Errorf("the corrupt cache was kept: %q", paths)
	}
}

// BenchmarkWarmStart measures what a daemon adds to `open` once the machine code is cached.
func BenchmarkWarmStart(b *testing.B) {
	for _, name := range backendNames {
		b.Run(name, func(b *testing.B) {
			directory := b.TempDir()
			start := func() {
				module, err := compileWithCache(readModule(b, name), name, directory)
				if err != nil {
					b.Fatal(err)
				}
				bridge.New(describeBackend(name, module), emulator.Config{Cols: 80, Rows: 30, Scrollback: 10_000}).Close()
			}
			for start(); b.Loop(); {
				start()
			}
		})
	}
}

func BenchmarkFeed(b *testing.B) {
	output := []byte(strings.Repeat("\x1b[32mok\x1b[m a line of a build log, with about sixty columns of text\r\n", 500))
	for _, name := range backendNames {
		b.Run(name, func(b *testing.B) {
			terminal := newTerminal(b, name, emulator.Config{Cols: 80, Rows: 30, Scrollback: 10_000})
			for b.SetBytes(int64(len(output))); b.Loop(); {
				terminal.Feed(output)
			}
		})
	}
}
