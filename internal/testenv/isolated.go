package testenv

import (
	"errors"
	"os"
	"testing"
)

// RunIsolated is a TestMain for tests that run the engine in their own process. It gives them an
// empty home, and the programs of Path.
func RunIsolated(m *testing.M) {
	home, err := os.MkdirTemp("", "tui-test")
	if err == nil {
		defer os.RemoveAll(home)
		err = errors.Join(os.Setenv("HOME", home), os.Setenv("TUI_TEST_HOME", home), os.Setenv("PATH", Path()))
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}
