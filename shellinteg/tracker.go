package shellinteg

import (
	"cmp"
	"slices"
	"strings"
)

// An Event is the meaning of a mark.
type Event uint8

// The events. A command's output is what lies between its start and its end. A
// line that the shell rejects may have only an end, or neither.
const (
	None         Event = iota // no mark
	Prompt                    // a fresh primary prompt is drawn
	Continuation              // a fresh continuation prompt is drawn
	CommandStart
	CommandEnd
	Other // a directory, a command's text, a prompt's start or a repainted prompt
)

// A Phase is what the shell is doing.
type Phase uint8

// The phases.
const (
	Unmarked Phase = iota // no prompt or command was ever marked
	AtPrompt
	AtContinuation
	Running
	Finished // the next prompt is not drawn yet
)

// State is the shell's state according to its marks. The values that it points to are immutable.
type State struct {
	Phase         Phase
	Prompts       uint64 // fresh primary prompts; a repaint does not count
	Continuations uint64 // fresh continuation prompts
	Commands      uint64 // commands started
	// Command is the text of the running or last command, or nil if unknown.
	// It may arrive after CommandStart, and is complete at the next Prompt.
	Command *string
	// Exit is the last command's status, or nil while one runs or if unknown.
	Exit *int
	Cwd  string
	// EndedByPrompt means that the last command had no end mark, so the next prompt's start ended it.
	EndedByPrompt bool
	// Inner means that the last mark came from a shell inside the session's, and
	// InPane that this shell is in a tmux pane.
	Inner, InPane bool
	// InnerShells counts the inner shells whose hooks have reported.
	InnerShells uint64
	// ReadOnlyVariable names a variable that prevents tracking, or is empty.
	ReadOnlyVariable string
}

// A Tracker follows a shell through the marks in its output. It is not safe
// for concurrent use.
type Tracker struct {
	outer        markSource
	inner        []*markSource
	osc, paneOSC oscScanner
	state        State

	announced *string // the text of a line that has not started yet
	secondary bool    // the prompt being drawn is a continuation prompt
	open      bool    // a command has started and not ended

	inputMethod    inputMethod // of the current prompt
	encodedCommand *string     // the text of a command that was submitted inside an eval
	submittedLines []string    // at an inner shell's prompt, which may not report them

	cue  cue
	echo echo // what was typed at the prompt, for shells that do not report it
}

// A markSource is one shell with hooks.
type markSource struct {
	token  string
	serial uint64 // of the last mark accepted
	inPane bool
}

// maxInnerShells bounds the tokens kept, far above any real depth of nesting.
const maxInnerShells = 64

// NewTracker returns a Tracker that accepts only the marks of the shell that
// was launched with token, each of them once. With an empty token it accepts
// any OSC 133, 633 and 7.
func NewTracker(token string) *Tracker {
	return &Tracker{outer: markSource{token: token}}
}

func (t *Tracker) addInnerShell(token string, inPane bool) {
	t.inner = append(t.inner[max(len(t.inner)+1-maxInnerShells, 0):], &markSource{token: token, inPane: inPane})
}

// LeavePane stops tracking the shells in a tmux pane that may no longer have the
// focus. The state becomes that of a running command.
func (t *Tracker) LeavePane() {
	t.dropPaneShells()
	s := &t.state
	s.Phase, s.Exit, s.InPane, t.open, t.cue = Running, nil, false, true, cue{}
}

func (t *Tracker) dropPaneShells() {
	t.inner = slices.DeleteFunc(t.inner, func(source *markSource) bool { return source.inPane })
}

// State returns the shell's state according to its marks.
func (t *Tracker) State() State { return t.state }

// Scan consumes p through the next mark that it accepts, and says what that
// meant. Without one it consumes all of p and returns None. The stream may be
// split anywhere.
func (t *Tracker) Scan(p []byte) (n int, ev Event) { return t.scan(&t.osc, p, false) }

// ScanPane is Scan for the output of a tmux pane.
func (t *Tracker) ScanPane(p []byte) (n int, ev Event) { return t.scan(&t.paneOSC, p, true) }

func (t *Tracker) scan(osc *oscScanner, p []byte, fromPane bool) (n int, ev Event) {
	isCurrent := fromPane == t.state.InPane
	for n < len(p) && ev == None {
		chunk, awaitsCue := p[n:], isCurrent && t.cue.isPending()
		if awaitsCue {
			chunk = chunk[:1]
		}
		used, body := osc.next(chunk)
		if n += used; isCurrent {
			t.echo.write(chunk[:used])
		}
		switch {
		case len(body) > 0:
			ev = t.read(string(body), fromPane)
		case awaitsCue && t.cue.step(chunk[0]):
			ev = t.apply(mark{kind: t.cue.kind})
		}
	}
	return n, ev
}

func (t *Tracker) findSource(token string, fromPane bool) *markSource {
	if i := slices.IndexFunc(t.inner, func(s *markSource) bool { return s.token == token && s.inPane == fromPane }); i >= 0 {
		return t.inner[i]
	}
	if token != "" && token == t.outer.token && !fromPane {
		return &t.outer
	}
	return nil
}

func (t *Tracker) read(body string, fromPane bool) Event {
	m, ok := parseMark(body)
	source := t.findSource(m.token, fromPane)
	switch {
	case !ok:
		return None
	case source == nil && t.acceptsAnyMark() && !fromPane:
		return t.apply(m)
	case source == nil || m.serial < source.serial:
		return None
	case m.serial == source.serial && m.serial != 0:
		return Other
	}
	if m.readOnlyVariable != "" {
		t.state.ReadOnlyVariable = m.readOnlyVariable
		return Other
	}
	if t.state.InPane && !fromPane {
		t.dropPaneShells() // tmux has detached, and the pane's shell lives on
	}
	t.state.Inner, t.state.InPane = source != &t.outer, fromPane
	if t.state.Inner && source.serial == 0 {
		// The command that started this shell has no status yet, but its output ends here.
		m.kind, m.status = commandEnd, nil
		t.state.InnerShells++
	}
	source.serial = m.serial
	if m.secondary && t.encodedCommand != nil {
		return Other // between the lines of the eval
	}
	t.cue = newCue(m.cue)
	if t.cue.kind == m.kind { // deferred
		m.kind = optionsOnly
	}
	return t.apply(m)
}

func (t *Tracker) acceptsAnyMark() bool { return t.outer.token == "" && !t.state.Inner }

func (t *Tracker) apply(m mark) Event {
	if m.cwd != "" {
		t.state.Cwd = m.cwd
	}
	if m.command != nil && t.encodedCommand == nil {
		if t.open {
			t.state.Command = m.command
		} else {
			t.announced = m.command
		}
	}
	switch m.kind {
	case promptStart:
		return t.startPrompt(m)
	case promptEnd:
		return t.endPrompt(m)
	case commandStart:
		return t.startCommand()
	case commandEnd:
		return t.endCommand(m.status)
	default:
		return Other
	}
}

func (t *Tracker) startPrompt(m mark) Event {
	t.secondary = m.secondary
	if t.state.Phase == Running {
		t.state.EndedByPrompt = true
		return t.endCommand(m.status)
	}
	if t.state.Phase == Unmarked {
		t.state.Phase = Finished
	}
	return Other
}

func (t *Tracker) endPrompt(m mark) Event {
	s := &t.state
	secondary := m.secondary || t.secondary
	t.secondary, t.inputMethod, t.encodedCommand = false, m.inputMethod, nil
	if secondary {
		t.echo.stop()
		t.open = t.open && m.inputMethod != posixInput // the newline started no command
		s.Phase = AtContinuation
		s.Continuations++
		return Continuation
	}
	t.submittedLines = nil
	if t.outer.serial == 0 || s.Inner {
		t.echo.start()
	}
	if t.acceptsAnyMark() && s.Phase == AtPrompt {
		return Other // without serials, only a command's end tells a fresh prompt
	}
	if s.Phase == AtPrompt || s.Phase == AtContinuation {
		// The shell silently discarded the line, so the last result does not belong to it.
		s.Command, s.Exit = t.announced, nil
	}
	t.announced, t.open = nil, false
	s.Phase = AtPrompt
	s.Prompts++
	return Prompt
}

// takeEnteredText returns the text at the last prompt, for a shell that does not report it.
func (t *Tracker) takeEnteredText() *string {
	echoed, lines := t.echo.stop(), t.submittedLines
	if t.submittedLines = nil; len(lines) > 0 {
		return new(strings.Join(lines, "\n"))
	}
	return echoed
}

func (t *Tracker) startCommand() Event {
	s := &t.state
	s.Phase, s.EndedByPrompt = Running, false
	if t.open {
		return Other // a later command of the same paste
	}
	s.Command, s.Exit = cmp.Or(t.encodedCommand, t.announced, t.takeEnteredText()), nil
	t.announced, t.open = nil, true
	s.Commands++
	return CommandStart
}

func (t *Tracker) endCommand(status *int) Event {
	s := &t.state
	atPrompt := s.Phase == AtPrompt || s.Phase == AtContinuation
	s.Phase = Finished
	if text := t.takeEnteredText(); s.Inner && t.announced == nil && text != nil && *text != "" {
		t.announced = text
	}
	switch {
	case t.open:
		s.Exit, t.open, t.announced = status, false, nil
		return CommandEnd
	case atPrompt && t.announced != nil: // a line that never ran
		s.Command, s.Exit = t.announced, status
		return CommandEnd
	case atPrompt: // an empty line
		s.Exit = status
	}
	return Other
}
