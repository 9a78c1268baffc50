package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

// runLua runs the REPL in a directory that holds these files.
func runLua(t *testing.T, files map[string]string, args ...string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("tui-test", append([]string{"repl"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+t.TempDir(), "TUI_TEST_HOME="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%s%v", out, err)
	}
}

func TestReplManual(t *testing.T) {
	testenv.Need(t, "python3")
	t.Parallel()
	runLua(t, map[string]string{"example.lua": testenv.Examples(t, "repl.md", "lua")[0]}, "example.lua")
}

func TestAdapterGuide(t *testing.T) {
	testenv.Need(t, "sqlite3")
	t.Parallel()
	lua := testenv.Examples(t, "adapters.md", "lua")
	runLua(t, map[string]string{
		"sqlite/manifest.toml": testenv.Examples(t, "adapters.md", "toml")[0],
		"sqlite/sqlite.lua":    lua[0],
		"try.lua":              lua[1],
	}, "--plugin", "sqlite", "try.lua")
}
