// Package harness is what the benchmarks share: a scratch home, our binary, the
// original's engine, and one way to time things and to print a ratio. They are
// run from the repository's root.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// originalPackage is the release that we compare with, from PyPI.
const originalPackage = "tui-test==0.1.1"

// Bench is one benchmark program's environment.
type Bench struct {
	Dir    string // scratch space, deleted at the end
	Binary string // our tui-test, built and installed afresh
	Engine string // the complete program beside Binary, which runs daemons
	Python string // a Python in which `import tui_test` gives the original
}

// failure unwinds to Main.
type failure struct{ error }

// Check ends the benchmark after any error, since the timing of failed work is invalid.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Must is Check for a call that also has a result.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Main runs a benchmark with an empty home directory, and cleans up after it. It first builds our
// binary and any other targets, while the compilers' caches are still reachable.
func Main(run func(*Bench), targets ...string) {
	defer func() {
		if p := recover(); p != nil {
			if f, ok := p.(failure); ok {
				fmt.Fprintln(os.Stderr, "bench:", f.error)
				os.Exit(1)
			}
			panic(p)
		}
	}()
	b := &Bench{Dir: Must(os.MkdirTemp("", "bench")), Python: installOriginal()}
	defer os.RemoveAll(b.Dir)
	b.Binary = filepath.Join(b.Dir, "bin", "tui-test")
	b.Engine = b.Binary + "-engine"
	Run(append([]string{"make", "-s", "install", "BINDIR=" + filepath.Dir(b.Binary)}, targets...)...)
	for key, value := range map[string]string{"HOME": b.Dir, "TUI_TEST_HOME": filepath.Join(b.Dir, "state"), "LANG": "C.UTF-8"} {
		Check(os.Setenv(key, value))
	}
	defer b.CLI("close", "--all")
	run(b)
}

func installOriginal() string {
	venv := Must(filepath.Abs(".cache/original"))
	python := filepath.Join(venv, "bin", "python")
	if exec.Command(python, "-c", "import tui_test").Run() != nil {
		Run("python3", "-m", "venv", venv)
		Run(python, "-m", "pip", "install", "--quiet", originalPackage)
	}
	return python
}

// Run runs a program, and returns what it printed.
func Run(argv ...string) string {
	out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		Check(fmt.Errorf("%.200s: %w\n%s", strings.Join(argv, " "), err, out))
	}
	return string(out)
}

// CLI runs our command line.
func (b *Bench) CLI(args ...string) string { return Run(append([]string{b.Binary}, args...)...) }

// File writes a scratch file, and returns its path.
func (b *Bench) File(name string, content []byte) string {
	path := filepath.Join(b.Dir, name)
	Check(os.WriteFile(path, content, 0o600))
	return path
}
