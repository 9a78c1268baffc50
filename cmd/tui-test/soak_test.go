//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"tuitest.example/tui-test/internal/testenv"
)

var soakRuns = flag.Int("soak", 0, "run this many scenarios with every core kept busy")

// TestSoak looks for wrong results, hangs and leaks. `make soak` runs it.
func TestSoak(t *testing.T) {
	if *soakRuns == 0 {
		t.Skip("needs -soak")
	}
	scenarios, err := txtar.ParseFile("testdata/soak/scenarios.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	state := filepath.Join(root, "state")
	env := []string{"PATH=" + testenv.Path(), "HOME=" + root, "TUI_TEST_HOME=" + state, "TUI_TEST_TIMEOUT_TEXT_MS=30000"}
	for range runtime.NumCPU() {
		burner := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
		if err := burner.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = burner.Wait() })
	}

	var workers sync.WaitGroup
	runs := make(chan int)
	for worker := range 3 * runtime.NumCPU() {
		workers.Go(func() {
			for n := range runs {
				scenario := scenarios.Files[n%len(scenarios.Files)]
				if err := soakOnce(scenario, "soak"+strconv.Itoa(worker), filepath.Join(root, "run"+strconv.Itoa(n)), env); err != nil {
					t.Errorf("run %d, %s: %v", n, scenario.Name, err)
				}
			}
		})
	}
	for n := range *soakRuns {
		runs <- n
	}
	close(runs)
	workers.Wait()

	for _, pattern := range []string{"*.sock", "*.pid", "*.lock", "recordings/*.tmp"} {
		if left, _ := filepath.Glob(filepath.Join(state, pattern)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
	environs, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environs {
		if vars, _ := os.ReadFile(path); bytes.Contains(vars, []byte("TUI_TEST_HOME="+state)) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			t.Errorf("still running: %q", command)
		}
	}
}

func soakOnce(scenario txtar.File, session, dir string, env []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "steps.py"), []byte(
		"first = sum(range(500_000))\nsecond = sum(range(500_000))\nthird = 3\n"), 0o600)); err != nil {
		return err
	}
	run := func(command string, stdin []byte) (string, int) {
		var stderr strings.Builder
		cmd := exec.CommandContext(ctx, "tui-test", "--session", session, command)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, env, bytes.NewReader(stdin), &stderr
		_ = cmd.Run() // the exit code is checked below
		return stderr.String(), cmd.ProcessState.ExitCode()
	}
	message, code := run("batch", scenario.Data)
	if why, code := run("close", nil); code != 0 {
		return fmt.Errorf("close exited with %d: %s", code, why)
	}
	expectedCode, expectedStart := 0, ""
	if strings.HasPrefix(scenario.Name, "fail-") {
		expectedCode, expectedStart = 1, fmt.Sprintf("stdin:%d: ", bytes.Count(scenario.Data, []byte("\n")))
	}
	if code != expectedCode || !strings.Contains(message, expectedStart) {
		return fmt.Errorf("exit %d, expected %d %s\n%s", code, expectedCode, expectedStart, message)
	}
	return nil
}
