// Package paths locates tui-test's directories, and keeps them private to their owner.
// TUI_TEST_HOME overrides all of them.
package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

// Home is one set of tui-test's directories.
type Home struct {
	Dir        string // daemons' sockets, locks and logs, and the shells' scripts
	Recordings string
}

// Find returns the directories of this process's user.
func Find() Home {
	if dir := os.Getenv("TUI_TEST_HOME"); dir != "" {
		if abs, err := filepath.Abs(dir); err == nil {
			dir = abs
		}
		return At(dir)
	}
	return Home{Dir: filepath.Join(xdg.Home, ".tui-test"), Recordings: filepath.Join(xdg.CacheHome, "tui-test")}
}

// At returns directories that all lie under dir.
func At(dir string) Home { return Home{Dir: dir, Recordings: filepath.Join(dir, "recordings")} }

// PIDFile holds the process ID of a session's daemon while it runs.
func (h Home) PIDFile(session string) string { return filepath.Join(h.Dir, session+".pid") }

// TreeFile holds the tag of a session's processes while its daemon runs.
func (h Home) TreeFile(session string) string { return h.PIDFile(session) + ".tree" }

// StartLock is held by whoever is starting a session's daemon.
func (h Home) StartLock(session string) string { return h.PIDFile(session) + ".lock" }

// Log is where a verbose daemon writes.
func (h Home) Log(session string) string { return filepath.Join(h.Dir, session+".log") }

// Scripts is the directory of the shell integration's scripts.
func (h Home) Scripts() string { return filepath.Join(h.Dir, "shell") }

// GetCompiledCodeDirectory returns where the machine code of the WebAssembly backends is cached.
func (h Home) GetCompiledCodeDirectory() string { return filepath.Join(h.Dir, "compiled") }

// Recording is a session's always-on recording, in dir if that is not empty.
func (h Home) Recording(dir, session string) string {
	if dir == "" {
		dir = h.Recordings
	}
	return filepath.Join(dir, session+".cast")
}

// ListSessionsWithPIDFile lists, in order, the sessions that have a PID file. A daemon that
// was killed leaves its file behind.
func (h Home) ListSessionsWithPIDFile() (sessions []string) {
	entries, _ := os.ReadDir(h.Dir) // no directory, no sessions
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), ".pid"); ok {
			sessions = append(sessions, name)
		}
	}
	return sessions
}

// Release deletes the files of a session's daemon. It ignores errors, as stale files are harmless.
func (h Home) Release(session string) {
	_ = os.Remove(h.TreeFile(session))
	_ = os.Remove(h.PIDFile(session))
}

// MakePrivate creates dir if necessary, and restricts it to its owner.
func MakePrivate(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = restrictToOwner(dir)
	}
	if err != nil {
		return fmt.Errorf("%w; set TUI_TEST_HOME to a directory of your own", err)
	}
	return nil
}
