//go:build unix

package shellinteg

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/testenv"
)

// waitTimeout only ends a test that has failed.
const waitTimeout = 20 * time.Second

// A terminal is a real shell on a PTY, with a tracker and a screen.
type terminal struct {
	t      testing.TB
	pty    *os.File
	cmd    *exec.Cmd
	launch Launch
	wake   chan struct{}
	done   chan struct{}

	lineHasText bool // the last input did not end with Enter

	mu            sync.Mutex
	screen        *native.Terminal
	tracker       *Tracker
	terminalState terminalState
	raw           []byte
}

// terminalState is what the terminal has derived from the output so far.
type terminalState struct {
	State
	output     string // between the last CommandStart and CommandEnd
	ends       uint64
	promptLine string // left of the cursor at the last Prompt
	pastes     bool   // bracketed paste was on then; fish 4 turns it off and on as it works
}

func environment(home string) []string {
	env := []string{"HOME=" + home, "TERM=xterm-256color", "LANG=C.UTF-8", "PATH=" + testenv.Path(), "XDG_CONFIG_HOME=" + filepath.Join(home, ".config")}
	// PowerShell, with no network and perhaps no ICU.
	return append(env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
}

// newHome makes a home directory that holds the given files.
func newHome(t testing.TB, files map[string]string) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range files {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return home
}

// open starts the program as the named shell and waits for its first prompt.
func open(t testing.TB, shell, program, home string, noRC bool, env ...string) *terminal {
	t.Helper()
	history := NewHistoryFile(t.TempDir())
	env = slices.Concat(environment(home), history.Env(), env)
	launch, err := Prepare(shell, Options{Dir: filepath.Join(t.TempDir(), `it's "our" $dir`), Env: env, NoRC: noRC, History: history})
	must(t, err)
	term := start(t, launch, program, home, env)
	term.waitUntil("the first prompt", func(s terminalState) bool { return s.Prompts > 0 || s.ReadOnlyVariable != "" })
	return term
}

func start(t testing.TB, launch Launch, program, dir string, env []string) *terminal {
	term := &terminal{
		t:       t,
		launch:  launch,
		cmd:     exec.Command(program, launch.Argv[1:]...),
		wake:    make(chan struct{}, 1),
		done:    make(chan struct{}),
		screen:  native.New(emulator.Config{Cols: 80, Rows: 30, Palette: emulator.DefaultPalette()}),
		tracker: NewTracker(launch.Token),
	}
	term.cmd.Dir, term.cmd.Env = dir, append(env, launch.Env...)
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: 80, Rows: 30})
	must(t, err)
	go term.read()
	t.Cleanup(func() {
		_ = term.cmd.Process.Kill()
		_ = term.cmd.Wait()
		_ = term.pty.Close()
	})
	return term
}

func (term *terminal) read() {
	defer close(term.done)
	buf := make([]byte, 32<<10)
	outputStart := 0
	for {
		size, err := term.pty.Read(buf)
		if err != nil {
			return
		}
		term.mu.Lock()
		for p := buf[:size]; len(p) > 0; {
			n, ev := term.tracker.Scan(p)
			term.raw = append(term.raw, p[:n]...)
			term.screen.Feed(p[:n])
			_, _ = term.pty.Write(term.screen.TakeReplies())
			p = p[n:]
			switch ev {
			case CommandStart:
				outputStart = len(term.raw)
			case CommandEnd:
				term.terminalState.ends++
				term.terminalState.output = strings.ReplaceAll(string(stripEscapes(term.raw[outputStart:])), "\r", "")
			case Prompt:
				term.terminalState.pastes = term.screen.State().Modes.BracketedPaste
				cursor := term.screen.State().Cursor
				term.terminalState.promptLine = fmt.Sprintf("%-*.*s", cursor.X, cursor.X, term.screen.AppendText(nil, cursor.Y))
			}
		}
		term.terminalState.State = term.tracker.State()
		term.mu.Unlock()
		select {
		case term.wake <- struct{}{}:
		default:
		}
	}
}

func (term *terminal) getState() terminalState {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.terminalState
}

func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	var text []byte
	for y := range term.screen.State().Rows {
		text = append(term.screen.AppendText(text, y), '\n')
	}
	return strings.TrimSpace(string(text))
}

func (term *terminal) waitUntil(what string, holds func(terminalState) bool) terminalState {
	term.t.Helper()
	timeout := time.After(waitTimeout)
	for {
		if s := term.getState(); holds(s) {
			return s
		}
		select {
		case <-term.wake:
		case <-timeout:
			term.fail("timed out waiting for %s", what)
		}
	}
}

func (term *terminal) waitForText(text string) {
	term.t.Helper()
	term.waitUntil(text, func(terminalState) bool { return strings.Contains(term.text(), text) })
}

func (term *terminal) fail(format string, args ...any) {
	term.t.Helper()
	screen := term.text()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.t.Fatalf("%s\nscreen:\n%s\nlast output: %q", fmt.Sprintf(format, args...), screen, term.raw[max(0, len(term.raw)-500):])
}

func (term *terminal) send(input string) {
	term.t.Helper()
	term.lineHasText = !strings.HasSuffix(input, "\r")
	_, err := term.pty.WriteString(input)
	must(term.t, err)
}

// waitUntilIdle waits until the shell has nothing to do. Line editors mishandle a
// signal that comes together with input.
func (term *terminal) waitUntilIdle() {
	term.t.Helper()
	for state := "R"; strings.HasPrefix(state, "R"); {
		out, err := exec.Command("ps", "-o", "state=", "-p", fmt.Sprint(term.cmd.Process.Pid)).Output()
		must(term.t, err)
		state = strings.TrimSpace(string(out))
	}
}

func (term *terminal) interrupt() {
	term.t.Helper()
	term.waitUntilIdle()
	term.mu.Lock()
	kitty := term.screen.State().Modes.KittyFlags != 0
	term.mu.Unlock()
	if kitty {
		term.send("\x1b[99;5u")
	} else {
		term.send("\x03")
	}
}

func (term *terminal) submit(line string) {
	term.t.Helper()
	var input []byte
	term.mu.Lock()
	if !term.lineHasText && term.terminalState.Phase == AtPrompt {
		input = term.tracker.EncodeCommand(line, term.screen.State().Cols-term.screen.State().Cursor.X)
	}
	term.mu.Unlock()
	if input != nil {
		term.send(string(input))
		return
	}
	if strings.ContainsAny(line, "\n\t\x1b") && term.getState().pastes {
		line = "\x1b[200~" + strings.ReplaceAll(line, "\n", "\r") + "\x1b[201~"
	}
	term.send(line + term.launch.Enter)
}

// waitForPrompt waits for the one fresh prompt that act must lead to.
func (term *terminal) waitForPrompt(act func()) terminalState {
	term.t.Helper()
	before := term.getState()
	act()
	after := term.waitUntil("a fresh prompt", func(s terminalState) bool { return s.Prompts > before.Prompts })
	term.lineHasText = false
	if after.Prompts != before.Prompts+1 || after.Phase != AtPrompt || !strings.HasSuffix(after.promptLine, "> ") {
		term.fail("got %d prompts, ending in %q and phase %d", after.Prompts-before.Prompts, after.promptLine, after.Phase)
	}
	return after
}

// run checks that line is tracked as one command with the given result.
func (term *terminal) run(line, output string, exit int) terminalState {
	term.t.Helper()
	s := term.runFor(line, exit)
	if s.output != output {
		term.fail("%q printed %q, expected %q", line, s.output, output)
	}
	return s
}

// runFor is run for a command whose output does not matter.
func (term *terminal) runFor(line string, exit int) terminalState {
	term.t.Helper()
	before := term.getState()
	s := term.waitForPrompt(func() { term.submit(line) })
	got := fmt.Sprintf("starts %d, ends %d, continuations %d, %s", s.Commands-before.Commands, s.ends-before.ends, s.Continuations-before.Continuations, result(s.State))
	if expected := "starts 1, ends 1, continuations 0, " + result(State{Command: &line, Exit: &exit}); got != expected {
		term.fail("got  %s\nexpected %s", got, expected)
	}
	return s
}

func (term *terminal) waitForExit() {
	term.t.Helper()
	exited := make(chan struct{})
	go func() {
		_, _ = term.cmd.Process.Wait() // any status will do
		close(exited)
	}()
	select {
	case <-exited:
	case <-time.After(waitTimeout):
		term.fail("timed out waiting for the shell to exit")
	}
}
