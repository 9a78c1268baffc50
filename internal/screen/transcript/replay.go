package transcript

import (
	"bytes"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
)

// replayStep is how much is fed between emptyings of the scratch history.
const replayStep = 4 << 10

// earlier stands in the cells left of where the output began. It is a
// noncharacter, which no text holds.
const earlier = "\ufdd0"

// Start is the state of the terminal when some output began.
type Start struct {
	Column    int // a line editor moves by columns that count its prompt
	Alternate bool
}

// Replay reconstructs output as it ended up on a terminal's main screen: unwrapped,
// with its tabs, and without what was overwritten or drawn full-screen.
type Replay struct {
	term *native.Terminal
	rows int
	from Start
	// afterCommand means that the screen has not been cleared since a command ended.
	afterCommand bool
	droppedRows  []byte // the text of rows that have scrolled off
}

// NewReplay starts on a blank terminal.
func NewReplay(cols, rows int, from Start) *Replay {
	r := &Replay{rows: rows, from: from, term: native.New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 2 * replayStep})}
	r.term.Feed(bytes.Repeat([]byte(earlier), from.Column))
	if from.Alternate {
		r.term.Feed([]byte("\x1b[?1049h"))
	}
	return r
}

// NoteCommandEnd says that a command finished at this point of the output. The next
// clearing of the screen would take its output along, so that is kept; later ones are redraws.
func (r *Replay) NoteCommandEnd() { r.afterCommand = true }

// Feed adds output.
func (r *Replay) Feed(p []byte) {
	r.droppedRows = slices.Grow(r.droppedRows, len(p))
	if r.afterCommand {
		if i := bytes.Index(p, []byte(ansi.EraseEntireScreen)); i >= 0 {
			r.feed(p[:i])
			if p, r.afterCommand = p[i:], false; !r.term.State().Modes.AlternateScreen {
				r.droppedRows = append(bytes.TrimRight(r.appendRows(r.droppedRows, 0, r.rows), " \n"), '\n')
			}
		}
	}
	r.feed(p)
}

func (r *Replay) feed(p []byte) {
	for part := range slices.Chunk(p, replayStep) {
		r.term.Feed(part)
		r.term.TakeReplies()
		r.term.ReleaseFrame()
		r.droppedRows = r.appendRows(r.droppedRows, -r.term.Main().State().History, 0)
		r.term.ClearHistory()
		r.droppedRows = truncateStart(r.droppedRows)
	}
}

// Text returns the text so far, without blank lines around it. It is valid
// until the next call of either method.
func (r *Replay) Text() []byte {
	text := r.appendRows(r.droppedRows, 0, r.rows)
	r.droppedRows = text[:len(r.droppedRows)]
	return bytes.TrimLeft(bytes.TrimRight(text, " \n"), "\n")
}

func (r *Replay) appendRows(dst []byte, from, to int) []byte {
	main := r.term.Main()
	for y := from; y < to; y++ {
		start, wrapped := len(dst), main.Row(y).Wrapped
		dst = main.AppendTabbedText(dst, y)
		if row := dst[start:]; r.from.Column > 0 && bytes.Contains(row, []byte(earlier)) {
			dst = append(dst[:start], bytes.ReplaceAll(bytes.Trim(row, earlier), []byte(earlier), []byte(" "))...)
		}
		if !wrapped {
			dst = append(dst, '\n')
		}
	}
	return dst
}

// truncateStart bounds text that is fed for longer than a Buffer would hold it.
func truncateStart(text []byte) []byte {
	if len(text) <= 2*Limit {
		return text
	}
	return text[:copy(text, text[len(text)-Limit:])]
}
