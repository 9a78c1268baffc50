package must_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

// slowStart allows for an interpreter on a busy machine.
const slowStart = 30 * time.Second

// startProgram starts a real program, in a directory that holds notes.txt, for the
// project's own __snapshots__.
func startProgram(t *testing.T, rows int, argv ...string) *must.Terminal {
	t.Helper()
	t.Parallel()
	testenv.Need(t, argv[0])
	var notes strings.Builder
	for n := 1; n <= 40; n++ {
		fmt.Fprintf(&notes, "note %d:\tcafé 日本語\n", n)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes.txt"), []byte(notes.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return must.Run(t, argv, tuitest.Size(60, rows), tuitest.Dir(dir), tuitest.SnapshotDir(testenv.Root()),
		tuitest.Env("LC_ALL=C.UTF-8"), tuitest.UnsetEnv("LESS", "LESSOPEN", "XDG_CONFIG_HOME"))
}

func TestBubbleTeaList(t *testing.T) {
	term := startProgram(t, 14, "bubbletea-list")
	term.Expect("Pick a fruit")
	term.Press("j", "j", "+")
	term.Expect("count: 1")
	term.ExpectSnapshot("bubbletea-list", tuitest.IncludeStyle())
	term.Press("Enter")
	term.Expect("chose cherry")
	term.ExpectClean()
}

func TestVim(t *testing.T) {
	term := startProgram(t, 12, "vim", "-u", "NONE", "-i", "NONE", "-N", "-n", "--cmd", "set noruler noshowcmd", "notes.txt")
	term.Expect("note 1:")
	term.Submit(":set number | split | 20")
	term.Expect("note 20:")
	term.Type("Aedited")
	term.Expect("edited")
	term.ExpectSnapshot("vim")
	term.Press("Escape")
	term.Submit(":qa!")
	term.ExpectClean()
}

func TestLess(t *testing.T) {
	term := startProgram(t, 8, "less", "notes.txt")
	term.Expect("note 1:")
	term.Submit("/note 2[0-3]")
	term.GetByText("note 23").GetByStyle(tuitest.Style{Inverse: new(true)}).Expect()
	term.ExpectSnapshot("less")
	term.Press("q")
	term.ExpectClean()
}

// Only the keys at the foot of htop's screen are the same on every machine.
func TestHtop(t *testing.T) {
	term := startProgram(t, 30, "htop")
	term.Expect("PID")
	term.Press("F4")
	term.Expect("Filter:")
	term.Type("tui")
	term.ExpectSnapshot("htop", tuitest.Region(0, 29, 60, 1))
}

func TestTextual(t *testing.T) {
	term := startProgram(t, 16, "textual-app")
	term.Expect("order-001", tuitest.Timeout(slowStart))
	term.ExpectSnapshot("textual-app", tuitest.Mask(`\S syncing`))
	term.GetByText("Delete").Click()
	term.GetByText("Confirm").Click()
	term.Expect("status: deleted")
}

func TestInk(t *testing.T) {
	term := startProgram(t, 9, "ink-app")
	term.Expect("chose nothing", tuitest.Timeout(slowStart))
	term.WaitIdle() // Ink draws before it listens
	term.Press("Down", "+", "Enter")
	term.ExpectSnapshot("ink-app")
	term.Press("q")
	term.ExpectClean()
}
