package prompt

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

const (
	// innerPromptQuietTime separates an inner shell's prompt from output that is still arriving.
	innerPromptQuietTime = 40 * time.Millisecond
	// loginTimeout is how long an inner shell may take to show a prompt before input is sent anyway.
	loginTimeout = 20 * time.Second
	// aliasStartTimeout is how long input waits to see what any other line runs.
	aliasStartTimeout = 250 * time.Millisecond
)

// innerState is what is known of a shell that the running command may have started.
type innerState struct {
	link      *shellinteg.Link
	attaching bool
	// blocked means that a line was entered untracked, or that a handshake failed.
	// The program that reads the terminal may then be anything.
	blocked bool
	// tmux is set from the first attachment in a tmux client until that client exits.
	tmux shellinteg.Launcher
	// focusUnknown means that a key may have moved tmux's focus or changed its mode.
	focusUnknown  bool
	lastKeyIsLone bool // the last write was one control character, perhaps tmux's prefix
	attachTime    time.Time
	roundTripTime time.Duration // to the innermost shell; an estimate that errs high
	paneIsFull    bool          // the pane shows its alternate screen
}

// InnerStatus is the progress of a command toward an inner shell's prompt.
type InnerStatus uint8

// The statuses.
const (
	InnerAbsent   InnerStatus = iota // no inner shell is expected, or it asks a question
	InnerStarting                    // its prompt or its hooks' first mark is expected
	InnerAtPrompt                    // BeginAttach may be called
)

// GetInnerStatus looks for a shell without hooks. forInput means that the caller
// is about to send a command. getArgv returns a local process's arguments.
//
// Two independent facts must agree: the command starts a shell, and the cursor follows a prompt.
func (t *Tracker) GetInnerStatus(o *probe.Observation, forInput bool, getArgv func(pid int) []string) (InnerStatus, shellinteg.Launcher) {
	in := &t.inner
	switch {
	case o.HasExited():
		return InnerAbsent, shellinteg.NoShell
	case in.attaching:
		return InnerStarting, shellinteg.NoShell
	case t.Phase != shellinteg.Running && t.Phase != shellinteg.Unmarked, in.blocked, in.focusUnknown && (!forInput || in.lastKeyIsLone):
		return InnerAbsent, shellinteg.NoShell
	}
	lastActivity := t.getLastActivityTime(o)
	launcher, expected := t.classifyCommand(o, getArgv)
	if !expected {
		return InnerAbsent, launcher
	}
	o.Poll()
	job, drained := o.ObserveJob(probe.Foreground)
	state, line := o.Screen().State(), readLineBeforeCursor(o.Screen())
	isReading := drained && job.State == pty.Reading
	switch {
	case !drained || job.State == pty.Working:
	case t.showsInnerPrompt(o, launcher, job):
		if isReading || o.Reached(lastActivity.Add(innerPromptQuietTime)) {
			return InnerAtPrompt, launcher
		}
		return InnerStarting, launcher
	case isReading, shellinteg.IsQuestion(line) && o.Reached(lastActivity.Add(RelayQuestionQuietTime)):
		return InnerAbsent, launcher
	case (state.Cursor.X > 0 || in.focusUnknown || launcher == shellinteg.AttachedTmux) && o.Reached(lastActivity.Add(QuestionQuietTime)):
		return InnerAbsent, launcher
	}
	if o.Reached(probe.Latest(t.ProgramStartTime, t.lastInputTime).Add(loginTimeout)) {
		return InnerAbsent, launcher
	}
	return InnerStarting, launcher
}

func (t *Tracker) showsInnerPrompt(source probe.Source, launcher shellinteg.Launcher, job pty.Job) bool {
	line := readLineBeforeCursor(source.Screen())
	if launcher == shellinteg.NoShell || shellinteg.IsShellPrompt(line) {
		return launcher != shellinteg.NoShell
	}
	// A local shell's active line editor is evidence enough, whatever its prompt.
	isLocalAndReading := launcher == shellinteg.LocalShell && !t.Inner && job.State.IsAwaitingInput()
	return isLocalAndReading && line != "" && !shellinteg.IsQuestion(line) && (source.Screen().State().Modes.BracketedPaste || strings.HasSuffix(line, "> "))
}

// IsLaunchPending reports whether the last line may still start an inner shell, as it has not run yet.
func (t *Tracker) IsLaunchPending(o *probe.Observation) bool {
	if !t.IsLineUnstarted() {
		return false
	}
	timeout := aliasStartTimeout + t.GetTransitTime()
	if shellinteg.ClassifyLine(t.echo.submitted) != shellinteg.NoShell {
		timeout = FirstPromptTimeout
	}
	return !o.Reached(t.LastEnter.Time.Add(timeout))
}

// classifyCommand returns the kind of shell that the running command has started,
// and whether it has started or will start one.
func (t *Tracker) classifyCommand(source probe.Source, getArgv func(pid int) []string) (launcher shellinteg.Launcher, expected bool) {
	if t.inner.tmux != shellinteg.NoShell && !t.InPane {
		return t.inner.tmux, true
	}
	if t.Shell == "" && !t.Inner { // a shell or tmux that `run` started is the program under test
		if launcher = shellinteg.ClassifyCommand(t.Argv); launcher == shellinteg.RelayedShell {
			return launcher, true
		}
		return shellinteg.NoShell, false
	}
	if t.Phase == shellinteg.Running {
		line := *cmp.Or(t.Command, &t.echo.submitted) // bash reports the text after the command's start
		if launcher = shellinteg.ClassifyLine(line); strings.ContainsAny(strings.ReplaceAll(line, "||", ""), "|<") {
			return shellinteg.NoShell, false // its standard input may not be the terminal
		}
	}
	if t.Inner { // its processes may be on another machine
		return launcher, launcher != shellinteg.NoShell
	}
	expected = launcher != shellinteg.NoShell
	switch argv := getArgv(source.Job(probe.Foreground).PID); {
	case len(argv) == 0: // the system does not show it
	case slices.Equal(argv[1:], t.Argv[1:]): // the session's shell, or a subshell of it
		launcher = shellinteg.NoShell
	default:
		launcher = shellinteg.ClassifyCommand(argv)
	}
	return launcher, expected || launcher != shellinteg.NoShell
}

// BeginAttach returns the input that starts the handshake with the shell at the prompt.
func (t *Tracker) BeginAttach(source probe.Source, launcher shellinteg.Launcher, now time.Time) []byte {
	in, state := &t.inner, source.Screen().State()
	in.attachTime = now
	isTmux := launcher == shellinteg.NewTmux || launcher == shellinteg.AttachedTmux
	if isTmux {
		in.tmux = launcher
	}
	in.attaching, in.focusUnknown, in.paneIsFull = true, false, false
	return in.link.BeginAttach(shellinteg.AttachOptions{
		// A login may start tmux by itself.
		Tmux:           isTmux || state.Modes.AlternateScreen && !t.InPane,
		KeepHistory:    launcher == shellinteg.AttachedTmux || !isTmux && state.Modes.AlternateScreen && !t.InPane,
		BracketedPaste: state.Modes.BracketedPaste, Column: state.Cursor.X, Cols: state.Cols,
	})
}

// CancelAttach ends a handshake that has had no answer, and returns the output that it withheld.
func (t *Tracker) CancelAttach() []byte {
	if !t.inner.attaching {
		return nil
	}
	t.inner.attaching, t.inner.blocked = false, true
	return t.inner.link.CancelAttach()
}

// GetTransitTime is how long a response to input may be in transit: three round
// trips, to allow for jitter. It is 0 outside an inner shell.
func (t *Tracker) GetTransitTime() time.Duration { return 3 * t.inner.roundTripTime }

// IsAttaching reports whether a handshake is in progress.
func (t *Tracker) IsAttaching() bool { return t.inner.attaching }

// SplitOutput separates output for the screen from a tmux pane's, less what a
// handshake withholds. It also returns the input that the handshake now requires.
func (t *Tracker) SplitOutput(p []byte) (chunks []shellinteg.Chunk, input []byte) {
	return t.inner.link.Split(p), t.inner.link.TakeInput()
}

// ScanPane is Scan for a tmux pane's output.
func (t *Tracker) ScanPane(p []byte) (n int, event shellinteg.Event) {
	n, event = t.marks.ScanPane(p)
	if on, off := bytes.LastIndex(p[:n], []byte("\x1b[?1049h")), bytes.LastIndex(p[:n], []byte("\x1b[?1049l")); on != off {
		t.inner.paneIsFull = on > off
	}
	return n, event
}

// updateInner follows a mark.
func (t *Tracker) updateInner(event shellinteg.Event, previous shellinteg.State, now time.Time) {
	in := &t.inner
	switch {
	case !t.Inner:
		in.roundTripTime = 0
	case t.InnerShells != previous.InnerShells:
		in.roundTripTime = now.Sub(in.attachTime) / 2 // the handshake takes two
	case event == shellinteg.CommandStart && t.LastEnter != nil && t.LastEnter.Prompts == t.Prompts:
		in.roundTripTime = max(now.Sub(t.LastEnter.Time), in.roundTripTime*3/4)
	}
	switch {
	case t.InnerShells != previous.InnerShells:
		if t.StartedInnerShell = true; t.InPane && in.tmux == shellinteg.NoShell {
			in.tmux = shellinteg.AttachedTmux
		}
		t.MayBeStale, t.HasUnsubmittedInput, t.echo.typeAhead = false, false, nil
	case t.ReadOnlyVariable != previous.ReadOnlyVariable && in.attaching:
		in.attaching, in.blocked = false, true
	case event == shellinteg.CommandStart, event == shellinteg.CommandEnd:
		t.StartedInnerShell, in.blocked, in.focusUnknown = false, false, false
		if !t.InPane {
			in.tmux = shellinteg.NoShell
		}
	case event == shellinteg.Prompt && t.StartedInnerShell:
		in.attaching = false
	}
}

// noteInnerInput follows input that is not a tracked command.
func (t *Tracker) noteInnerInput(source probe.Source, p []byte, enterCount int) {
	in := &t.inner
	if source.Screen().State().Modes.AlternateScreen {
		in.lastKeyIsLone = len(p) == 1 && p[0] < ' ' && enterCount == 0
		if mayBeTmuxBinding(p) && (!t.InPane || t.IsAtPrompt() || p[0] == tmuxDefaultPrefix) {
			t.leavePane()
			in.blocked = false
		}
	}
	if enterCount > 0 && !t.IsAtPrompt() && !in.blocked {
		in.blocked = !shellinteg.IsQuestion(readLineBeforeCursor(source.Screen()))
	}
}

const tmuxDefaultPrefix = '\x02'

// mayBeTmuxBinding reports whether p is a key that is not plain line editing.
func mayBeTmuxBinding(p []byte) bool {
	if p[0] == ansi.ESC {
		isCursorKey := len(p) == 3 && (p[1] == '[' || p[1] == 'O')
		return !isCursorKey && !bytes.HasPrefix(p, []byte(ansi.BracketedPasteStart))
	}
	return p[0] < ' ' && !strings.ContainsRune("\r\n\t\x03\x04\x0c\x15", rune(p[0]))
}

func (t *Tracker) leavePane() {
	if t.inner.focusUnknown = true; t.InPane {
		t.marks.LeavePane()
		t.State, t.FinishedOutput = t.marks.State(), nil
	}
}

// PrepareForCommand is called before a command is sent. The last one may have moved tmux's focus.
func (t *Tracker) PrepareForCommand() {
	if t.InPane && t.Phase == shellinteg.AtPrompt && !t.StartedInnerShell && t.Command != nil && strings.HasPrefix(*t.Command, "tmux ") {
		t.leavePane()
		t.inner.lastKeyIsLone = false
	}
}

// IsUntrackable reports whether the running command shows a shell's prompt at which no hooks will be installed.
func (t *Tracker) IsUntrackable(source probe.Source, job pty.Job) bool {
	return (t.Inner || IsRelay(job)) && shellinteg.IsShellPrompt(readLineBeforeCursor(source.Screen()))
}

// MayAttach reports whether hooks are installed in an inner shell, or still may be.
func (t *Tracker) MayAttach(source probe.Source, getArgv func(pid int) []string) bool {
	launcher, _ := t.classifyCommand(source, getArgv)
	if launcher == shellinteg.NoShell {
		return t.Inner
	}
	job := source.Job(probe.Foreground)
	return !t.inner.blocked && (job.State != pty.Reading || t.showsInnerPrompt(source, launcher, job))
}
