package tuitest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

// TestManual runs the examples of docs/go.md as a user would: in a module of
// their own, once to write the snapshot and once to check it.
func TestManual(t *testing.T) {
	testenv.Need(t, "bubbletea-list")
	dir := t.TempDir()
	write := func(name, text string) { check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	for i, example := range testenv.Examples(t, "go.md", "go") {
		write(fmt.Sprintf("example%d_test.go", i), example)
	}
	sums, err := os.ReadFile("../go.sum")
	check(t, err)
	write("go.sum", string(sums))
	write("go.mod", fmt.Sprintf("module app\ngo 1.27.0\nreplace tuitest.example/tui-test => %q\n", testenv.Root()))

	var out []byte
	for _, argv := range [][]string{{"go", "test", "-mod=mod", "-c", "-o", "app.exe"}, {"./app.exe", "-tuitest.update"}, {"./app.exe", "-test.v"}} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, usersEnv
		if argv[0] != "go" {
			cmd.Env = os.Environ()
		}
		if out, err = cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", argv, err, out)
		}
	}
	if strings.Count(string(out), "--- PASS") != 2 {
		t.Errorf("not every example ran:\n%s", out)
	}
}

// usersEnv is from before TestMain, and so leads to Go's caches.
var usersEnv = os.Environ()
