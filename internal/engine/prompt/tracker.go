// Package prompt follows a shell's prompts and commands. It joins the marks in
// the output to the input that was sent, and locates each command line's echo.
// It is a deterministic state machine, and does no I/O.
package prompt

import (
	"bytes"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

const (
	// FirstPromptTimeout is how long a shell's start-up files may run before input is sent anyway.
	FirstPromptTimeout = 8 * time.Second

	// A shell with threads or timers never blocks on the terminal alone, and some
	// systems hide its state. It then counts as idle after this long without output.
	eventLoopShellQuietTime = 30 * time.Millisecond
	opaqueShellQuietTime    = 100 * time.Millisecond
)

// Tracker is the state of the shell, if the child is one.
type Tracker struct {
	shellinteg.State
	Shell string   // its name; empty for any other program
	Argv  []string // of the child

	// LastEnter is nil until an Enter has been written.
	LastEnter *Enter
	// MayBeStale means that the visible prompt may predate some input: type-ahead,
	// several lines at once, or a key such as Ctrl+C.
	MayBeStale bool
	// HasUnsubmittedInput means that input followed the last Enter or Ctrl+C, and may be at the prompt.
	HasUnsubmittedInput bool
	AcceptsPaste        bool // bracketed paste was on when the prompt was drawn
	LineRejected        bool // the last completed line never ran
	StartedInnerShell   bool // the last command is still running, as the shell that shows the prompt

	ProgramStartTime time.Time        // of the running or last command, or else of the child
	Output           transcript.Span  // of the running or last command
	FinishedOutput   *transcript.Span // of the last command that finished
	// The terminal's state at the start and end of the last command.
	StateBeforeCommand, StateAfterCommand     emulator.State
	DrawingBeforeCommand, DrawingAfterCommand emulator.DrawingState

	marks         *shellinteg.Tracker
	startTime     time.Time
	lastInputTime time.Time
	echo          echo
	inner         innerState

	nextWriteIsCommand bool
}

// Enter is the shell's state when an Enter was written.
type Enter struct {
	shellinteg.State
	Time time.Time
}

// NewTracker returns a Tracker that accepts the marks that carry token.
func NewTracker(shell, token string, now time.Time) *Tracker {
	marks := shellinteg.NewTracker(token)
	return &Tracker{Shell: shell, marks: marks, inner: innerState{link: shellinteg.NewLink(marks)}, ProgramStartTime: now, startTime: now, lastInputTime: now}
}

// IsAtPrompt reports whether a primary or continuation prompt is showing.
func (t *Tracker) IsAtPrompt() bool {
	return t.Phase == shellinteg.AtPrompt || t.Phase == shellinteg.AtContinuation
}

// IsAwaitingPrompt reports whether no prompt has followed the last Enter.
func (t *Tracker) IsAwaitingPrompt() bool {
	e := t.LastEnter
	return e != nil && e.Prompts == t.Prompts && e.Continuations == t.Continuations
}

// IsLineUnstarted reports whether a line entered at a prompt has had no effect yet.
func (t *Tracker) IsLineUnstarted() bool { return t.IsAtPrompt() && t.IsAwaitingPrompt() }

// IsPromptCurrent reports whether the visible prompt was drawn after the shell read all input.
func (t *Tracker) IsPromptCurrent() bool {
	return t.IsAtPrompt() && !t.IsAwaitingPrompt() && !t.MayBeStale
}

// WasEnterSentSince reports whether an Enter was written at or after since.
func (t *Tracker) WasEnterSentSince(since time.Time) bool {
	return t.LastEnter != nil && !t.LastEnter.Time.Before(since)
}

// RunsCommands reports whether the child is a shell. Marks alone are no proof:
// a program may be replaying a recording.
func (t *Tracker) RunsCommands() bool {
	return t.Shell != "" || t.Phase != shellinteg.Unmarked && t.LastEnter != nil
}

// IsStarting reports whether a shell has drawn no prompt yet, and may still do so.
func (t *Tracker) IsStarting(o *probe.Observation) bool {
	return t.Shell != "" && t.Prompts == 0 && !o.Reached(t.startTime.Add(FirstPromptTimeout))
}

// IsReady reports whether a command typed now would be the next to run.
func (t *Tracker) IsReady(source probe.Source) bool {
	return !source.HasExited() && t.Phase == shellinteg.AtPrompt && !t.IsAwaitingPrompt()
}

// GetLastExitCode returns nil while a newer command could make the code stale.
func (t *Tracker) GetLastExitCode(source probe.Source) *int {
	if t.IsAwaitingPrompt() || t.Phase == shellinteg.AtContinuation {
		return nil
	}
	if t.MayBeStale && t.LastEnter != nil && !source.HasExited() && source.HasUnreadInput() {
		return nil
	}
	return t.Exit
}

// GetCommandOutput returns the output of the last line entered, finished or not.
// The whole output of a program that is not a shell counts as one command.
func (t *Tracker) GetCommandOutput() *transcript.Span {
	switch {
	case !t.RunsCommands():
		return &transcript.Span{To: transcript.Unfinished}
	case t.IsLineUnstarted() || t.Phase == shellinteg.AtContinuation:
		return nil
	case t.Phase == shellinteg.Running:
		return new(t.Output)
	}
	return t.FinishedOutput
}

// Scan consumes output through the next mark. The caller feeds those n bytes to
// the emulator, then calls HandleMark unless event is shellinteg.None.
func (t *Tracker) Scan(p []byte) (n int, event shellinteg.Event) { return t.marks.Scan(p) }

// HandleMark applies the event of the last Scan, and reports whether it ended a command's output.
func (t *Tracker) HandleMark(event shellinteg.Event, source probe.Source) (outputEnded bool) {
	previous := t.State
	t.State = t.marks.State()
	t.updateInner(event, previous, source.LastOutputTime())
	wasRunning := previous.Phase == shellinteg.Running
	switch event {
	case shellinteg.CommandStart:
		t.ProgramStartTime, t.Output = source.LastOutputTime(), transcript.Span{From: source.OutputPosition(), To: transcript.Unfinished}
		t.endEcho(source, false)
		t.StateBeforeCommand, t.DrawingBeforeCommand = source.Screen().State(), source.Screen().DrawingState()
	case shellinteg.CommandEnd:
		outputEnded = true
		t.endOutput(source, wasRunning)
	case shellinteg.Prompt:
		rejected := t.LastEnter != nil && t.LastEnter.Prompts == previous.Prompts && previous.Prompts > 0
		if outputEnded = wasRunning || previous.Phase != shellinteg.Finished && rejected; outputEnded {
			t.endOutput(source, wasRunning)
		}
		t.AcceptsPaste = source.Screen().State().Modes.BracketedPaste
		t.beginEcho(source)
	}
	return outputEnded
}

// endOutput closes a command's output span, which is empty for a line that never ran.
func (t *Tracker) endOutput(source probe.Source, commandRan bool) {
	position, state, drawing := source.OutputPosition(), source.Screen().State(), source.Screen().DrawingState()
	if t.LineRejected = !commandRan; t.LineRejected {
		t.endEcho(source, true)
		t.Output.From, t.StateBeforeCommand, t.DrawingBeforeCommand = position, state, drawing
	}
	if t.EndedByPrompt { // the line editor has already enabled this mode for itself
		state.Modes.BracketedPaste = t.StateBeforeCommand.Modes.BracketedPaste
	}
	t.Output.To = position.Offset
	t.FinishedOutput, t.StateAfterCommand, t.DrawingAfterCommand = new(t.Output), state, drawing
}

// NoteWrite is called just before p, which has enterCount line ends, is written.
func (t *Tracker) NoteWrite(source probe.Source, p []byte, enterCount int, now time.Time) {
	if t.nextWriteIsCommand { // it leads to one prompt, as a lone Enter does
		t.nextWriteIsCommand, p, enterCount = false, []byte("\r"), 1
	}
	t.noteInnerInput(source, p, enterCount)
	isText := !bytes.ContainsFunc(p, unicode.IsControl) || bytes.HasPrefix(p, []byte(ansi.BracketedPasteStart))
	isLoneEnter := enterCount == 1 && len(p) == 1
	if !t.IsAtPrompt() || t.IsAwaitingPrompt() || !isText && !isLoneEnter || isText && enterCount > 0 {
		t.MayBeStale = true
	}
	t.HasUnsubmittedInput, t.lastInputTime = !keys.EndsLine(p), now
	if enterCount > 0 {
		t.LastEnter = &Enter{t.State, now}
	}
}

// NoteSignal is called before a signal is sent, which may redraw the prompt.
func (t *Tracker) NoteSignal(now time.Time) { t.MayBeStale, t.lastInputTime = true, now }

// NoteReply is called for a reply to a query, which the running command may leave unread.
func (t *Tracker) NoteReply() {
	t.HasUnsubmittedInput = t.HasUnsubmittedInput || t.Phase == shellinteg.Running
}

// Update clears MayBeStale once the shell has processed all of its input.
func (t *Tracker) Update(o *probe.Observation) {
	if t.MayBeStale && t.IsAtPrompt() && !t.IsAwaitingPrompt() && !o.HasExited() && t.IsShellIdle(o) {
		t.MayBeStale, t.echo.typeAhead = false, nil
	}
}

// IsShellIdle reports whether the shell has processed everything sent to it.
func (t *Tracker) IsShellIdle(o *probe.Observation) bool {
	scope := probe.ChildOnly
	if t.Inner {
		scope = probe.Foreground
	}
	job, drained := o.ObserveJob(scope)
	if drained && job.State == pty.Reading {
		return true
	}
	o.Poll()
	quietTime := opaqueShellQuietTime
	if job.State == pty.Listening {
		quietTime = eventLoopShellQuietTime
	}
	return drained && job.State != pty.Working && o.Reached(t.getLastActivityTime(o).Add(quietTime+t.GetTransitTime()))
}

func (t *Tracker) getLastActivityTime(o *probe.Observation) time.Time {
	return probe.Latest(o.LastOutputTime(), t.lastInputTime)
}
