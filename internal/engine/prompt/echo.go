package prompt

import (
	"cmp"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

const (
	maxEchoSpans      = 10000 // command lines remembered for `expect text --stream`
	maxTypeAheadLines = 256
	maxEarlierLines   = 64 // command lines remembered on the screen
)

// echo locates the latest command line, which is not part of the command's output.
type echo struct {
	submitted string // the text submitted at the last prompt

	// Where typing starts at the visible prompt.
	promptLine   int64
	promptRowID  uint64
	promptColumn int
	promptFeeds  uint64 // rows with a later version were drawn after the prompt
	// isPromptFullScreen means that the prompt is inside a program such as tmux, so its position does
	// not apply to the main screen.
	isPromptFullScreen bool
	typingOffset       int64 // in the transcript; -1 until something is typed

	echoLine            // the last line that ran
	earlier  []echoLine // those before it

	spans     []transcript.Span // of all recent lines
	typeAhead []typeAheadLine
}

// echoLine is where one command line is on the screen.
type echoLine struct {
	rows        []echoRow
	firstColumn int // in the first of rows
	command     *string
}

// contains reports whether a match lies in the line, and is not its whole command.
func (l *echoLine) contains(m protocol.Match, firstRow, lastRow echoRow) bool {
	first, last := slices.Index(l.rows, firstRow), slices.Index(l.rows, lastRow)
	return first >= 0 && (last > 0 || last == 0 && m.End.Column > l.firstColumn) && (l.command == nil || !strings.Contains(m.Text, *l.command))
}

// echoRow identifies a row by its ID and its text, so that output which
// replaces or overwrites it is not mistaken for the echo.
type echoRow struct {
	id   uint64
	text string
}

func readEchoRow(screen emulator.Screen, y int) echoRow {
	return echoRow{screen.Row(y).ID, string(screen.AppendText(nil, y))}
}

// typeAheadLine was submitted while a command ran. The kernel echoes it at the cursor.
type typeAheadLine struct {
	text        string
	promptCount uint64 // when it was submitted
}

func (t *Tracker) beginEcho(source probe.Source) {
	screen, e := source.Screen(), &t.echo
	state := screen.State()
	e.command, e.isPromptFullScreen = cmp.Or(e.command, t.Command), state.Modes.AlternateScreen || t.InPane
	e.promptLine, e.promptRowID, e.promptColumn = state.Scrolled+int64(state.Cursor.Y), screen.Row(state.Cursor.Y).ID, state.Cursor.X
	if e.promptFeeds, e.typingOffset = state.Feeds, -1; t.MayBeStale {
		t.NoteTyping(source)
	}
}

// NoteTyping separates what is typed at a prompt from what background jobs printed there.
func (t *Tracker) NoteTyping(source probe.Source) {
	if e := &t.echo; e.typingOffset < 0 {
		e.submitted, e.typingOffset = "", source.OutputPosition().Offset
	}
}

// NoteSubmit is called before text is submitted to a job.
func (t *Tracker) NoteSubmit(text string, jobIsReading bool) {
	switch e := &t.echo; {
	case t.IsAtPrompt():
		e.submitted = strings.TrimSpace(text)
	case t.Phase != shellinteg.Unmarked && !jobIsReading:
		for line := range strings.Lines(text) {
			e.typeAhead = append(e.typeAhead[max(len(e.typeAhead)+1-maxTypeAheadLines, 0):], typeAheadLine{strings.TrimSpace(line), t.Prompts})
		}
	}
}

func (t *Tracker) endEcho(source probe.Source, rejected bool) {
	screen, e := source.Screen(), &t.echo
	cursor := screen.State().Cursor
	lastRow := cursor.Y
	if cursor.X == 0 {
		lastRow--
	}
	firstRow, column := e.findStart(screen, lastRow)
	if rejected { // the shell's error follows, with no mark before it
		lastRow = min(lastRow, findLinesEnd(screen, firstRow, 1+strings.Count(e.submitted, "\n")))
	}
	e.earlier = append(e.earlier[max(len(e.earlier)+1-maxEarlierLines, 0):], e.echoLine)
	if e.echoLine = (echoLine{firstColumn: column}); !e.isPromptFullScreen {
		e.storeRows(screen, firstRow, lastRow)
	}
	if len(e.spans) == maxEchoSpans {
		e.spans = slices.Delete(e.spans, 0, maxEchoSpans/2)
	}
	t.NoteTyping(source)
	e.spans = append(e.spans, transcript.Span{From: transcript.Position{Offset: e.typingOffset}, To: source.OutputPosition().Offset})
}

// findStart finds the start of the command line that ends in lastRow. If the
// prompt was redrawn, that is the first of the rows drawn with it.
func (e *echo) findStart(screen emulator.Screen, lastRow int) (y, column int) {
	state := screen.State()
	promptRow := max(int(e.promptLine-state.Scrolled), -state.History)
	if promptRow <= lastRow && screen.Row(promptRow).ID == e.promptRowID {
		return promptRow, e.promptColumn
	}
	for y = min(promptRow, lastRow); y > -state.History && screen.Row(y-1).Version > e.promptFeeds; {
		y--
	}
	if y = findLineStart(screen, y, 0); y != promptRow {
		return y, 0
	}
	return promptRow, e.promptColumn
}

func (e *echo) storeRows(screen emulator.Screen, firstRow, lastRow int) {
	e.rows = e.rows[:0]
	for y := max(firstRow, -screen.State().History); y <= lastRow; y++ {
		e.rows = append(e.rows, readEchoRow(screen, y))
	}
}

// GetEchoSpans returns the transcript spans of recent command lines, and the
// offset at which typing began at the visible prompt, or -1.
func (t *Tracker) GetEchoSpans() (spans []transcript.Span, typingOffset int64) {
	if !t.IsAtPrompt() {
		return t.echo.spans, -1
	}
	return t.echo.spans, t.echo.typingOffset
}

// GetPromptLine returns the line number of the latest prompt, counted from the terminal's first line.
func (t *Tracker) GetPromptLine() int64 { return t.echo.promptLine }

// HasTextAtPrompt reports whether the cursor is past the point where typing starts.
func (t *Tracker) HasTextAtPrompt(screen emulator.Screen) bool {
	cursor := screen.State().Cursor
	wrapped := findLineStart(screen, cursor.Y, 0) < cursor.Y && screen.Row(cursor.Y).ID != t.echo.promptRowID
	return cursor.X > t.echo.promptColumn || wrapped && cursor.X > 0
}

// TrackResize runs resize, then finds the prompt and the echo again. Reflow
// creates new rows, but keeps the count of lines above the cursor.
func (t *Tracker) TrackResize(screen emulator.Screen, resize func()) {
	state, e := screen.State(), &t.echo
	if state.Modes.AlternateScreen || t.Phase == shellinteg.Unmarked {
		resize()
		return
	}
	promptDistance, topDistance, bottomDistance := countLinesToCursor(screen, int(e.promptLine-state.Scrolled)), 0, 0
	for y := -state.History; y < state.Cursor.Y && len(e.rows) > 0; y++ {
		if screen.Row(y).ID == e.rows[0].id && readEchoRow(screen, y) == e.rows[0] {
			topDistance, bottomDistance = countLinesToCursor(screen, y), countLinesToCursor(screen, y+len(e.rows))
			break
		}
	}
	resize()
	state = screen.State()
	y := findLineStart(screen, state.Cursor.Y, promptDistance)
	e.promptLine, e.promptRowID, e.promptFeeds = state.Scrolled+int64(y), screen.Row(y).ID, state.Feeds
	e.storeRows(screen, findLineStart(screen, state.Cursor.Y, topDistance), findLineStart(screen, state.Cursor.Y, bottomDistance)-1)
}

// IsEcho reports whether a match in view lies wholly in a recently submitted
// command line, or in type-ahead, and is not that whole command.
func (t *Tracker) IsEcho(source probe.Source, view emulator.Screen, m protocol.Match) bool {
	state, e := view.State(), &t.echo
	if t.LastEnter == nil || t.Phase == shellinteg.Unmarked || state.Modes.AlternateScreen {
		return false
	}
	if t.isInTypeAhead(source, view, m) {
		return true
	}
	if e.submitted != "" && strings.Contains(m.Text, e.submitted) || t.Command != nil && !t.IsLineUnstarted() && strings.Contains(m.Text, *t.Command) {
		return false
	}
	firstRow, lastRow := readEchoRow(view, m.Start.Row), readEchoRow(view, m.End.Row)
	isInFinishedLine := e.contains(m, firstRow, lastRow) || slices.ContainsFunc(e.earlier, func(l echoLine) bool { return l.contains(m, firstRow, lastRow) })
	if t.IsLineUnstarted() && !isInFinishedLine {
		live := source.Screen().State()
		startRow, column := e.findStart(source.Screen(), live.Cursor.Y)
		row := m.End.Row + int(state.Scrolled-live.Scrolled)
		return row > startRow || row == startRow && m.End.Column > column
	}
	return isInFinishedLine
}

// isInTypeAhead excludes a line that the running command has read, as that was its input.
func (t *Tracker) isInTypeAhead(source probe.Source, view emulator.Screen, m protocol.Match) bool {
	return slices.ContainsFunc(t.echo.typeAhead, func(line typeAheadLine) bool {
		return line.text != m.Text && strings.Contains(line.text, m.Text) && strings.Contains(readUnwrappedLine(view, m.Start.Row), line.text) &&
			(t.Phase != shellinteg.Running || t.Prompts > line.promptCount || source.HasUnreadInput())
	})
}

// PollTypeAhead schedules an evaluation while type-ahead exists, since no event announces that a line has been read.
func (t *Tracker) PollTypeAhead(o *probe.Observation) {
	if !o.HasExited() && len(t.echo.typeAhead) > 0 {
		o.Poll()
	}
}
