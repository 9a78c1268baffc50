package main

import (
	"os"
	"os/exec"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

// TestServerManual checks each example of docs/rpc.md against the reply shown after it.
func TestServerManual(t *testing.T) {
	replies := testenv.Examples(t, "rpc.md", "json")
	for i, example := range testenv.Examples(t, "rpc.md", "sh") {
		cmd := exec.Command(testenv.Need(t, "bash"), "-c", example)
		cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "TUI_TEST_HOME="+t.TempDir())
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != replies[i] {
			t.Errorf("%sgave %s%v", example, out, err)
		}
	}
}
