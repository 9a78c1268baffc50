// Package native is tui-test's own terminal emulator. It implements a VT420 as
// xterm does, with grapheme clusters and a history that rewraps. It leaves out
// graphics, double-size rows and everything about a window.
//
// Text is drawn in a row, which is quick to change. A row that is read or that
// scrolls away is packed into a line, which is small and never changes.
package native

import (
	"math"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/xterm"
)

// maxSide is the most columns or rows that a line or a parameter can count.
const maxSide = math.MaxUint16

// vt420 is the highest conformance level that a program can select.
const vt420 = 4

// Terminal is an emulator.Emulator.
type Terminal struct {
	parser parser
	cursor
	*grid        // main or alternate, whichever is showing
	margins rect // the scrolling region
	modes   modeSet

	// last is the class of the character just printed, or zero if the cursor may
	// have moved since. REP repeats it, and the next character may extend its cluster.
	last class

	cols, rows      int
	main, alternate grid
	history         history
	scratch         row
	packing         []byte
	tabs            []bool
	lastID, feeds   uint64

	frames    uint64
	frameOpen bool
	// frame is what readers see while a synchronized frame is open. There is
	// none while framesClose: the frame will close before anyone can read.
	frame       *view
	framesClose bool

	settings
	window xterm.Window
}

var _ emulator.Emulator = (*Terminal)(nil)

// settings is the rarely used state that a hard reset clears.
type settings struct {
	savedModes      map[int]bool
	cursorStyle     int // DECSCUSR's parameter
	mouse           xterm.Mouse
	modifyOtherKeys uint8
	protection      protection
	level           int // DECSCL: 1 for a VT100, up to vt420
	extent          int // DECSACE's parameter
	checksumFlags   int // XTCHECKSUM
}

// New returns a blank terminal.
func New(config emulator.Config) *Terminal {
	t := &Terminal{cols: clampSide(config.Cols), rows: clampSide(config.Rows), window: xterm.NewWindow(config.Palette)}
	t.history.limit = max(config.Scrollback, 0)
	t.main.setRows(t.newRows())
	t.resetState()
	return t
}

func clampSide(n int) int { return clamp(n, 1, maxSide) }

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// TakeReplies implements emulator.Emulator.
func (t *Terminal) TakeReplies() []byte { return t.window.TakeReplies() }

// QueueReply adds a reply of the caller's own, in order with the terminal's.
func (t *Terminal) QueueReply(reply string) { t.window.Reply("%s", reply) }

// ReportCursorAt queues the answer to DSR 6 for a cursor that the caller tracks.
func (t *Terminal) ReportCursorAt(isPrivate bool, x, y int) {
	t.window.ReportStatus(isPrivate, 6, 0, x, y)
}

// SetProfile implements emulator.Emulator.
func (t *Terminal) SetProfile(profile emulator.Palette) {
	t.feeds++
	t.window.SetProfile(profile)
	if t.modes&modeColorSchemeUpdates != 0 {
		t.window.ReportColorScheme()
	}
}

// DrawingState implements emulator.Emulator.
func (t *Terminal) DrawingState() emulator.DrawingState {
	m := t.margins
	return emulator.DrawingState{
		Margins:       emulator.Margins{Top: m.top, Bottom: t.rows - 1 - m.bottom, Left: m.left, Right: t.cols - 1 - m.right},
		Charset:       [...]string{charsetBritish: "British", charsetLineDrawing: "line-drawing"}[t.charsets.slots[t.charsets.locked]],
		Pen:           t.unpack(),
		ChangedColors: t.window.ListChangedColors(),
	}
}

// ClearHistory discards the rows above the main screen. State.Scrolled keeps counting.
func (t *Terminal) ClearHistory() {
	t.history.clear()
	if t.frame != nil {
		t.frame.history.clear()
	}
}

// Close implements emulator.Emulator. A Terminal holds only memory.
func (t *Terminal) Close() {}

// hardReset handles RIS. As in xterm, the history goes too.
func (t *Terminal) hardReset() {
	t.closeFrame()
	t.resetState()
	t.wipeRows(0, t.rows)
	t.history.clear()
}

func (t *Terminal) resetState() {
	t.grid, t.alternate = &t.main, grid{}
	t.main.saved, t.main.kitty = cursor{}, xterm.KittyStack{}
	t.cursor = cursor{}
	t.modes = defaultModes
	t.settings = settings{level: vt420}
	t.window.Reset()
	t.tabs = nil
	t.growTabs()
	t.resetMargins()
}

// softReset handles DECSTR. As in xterm, and unlike a VT420, autowrap ends up on.
func (t *Terminal) softReset() {
	const affected = modeInsert | modeKeyboardLock | modeCursorKeys | modeKeypad | modeCursorVisible |
		modeAutowrap | modeReverseWrap | modeReverseWrapAll | modeSideMargins
	t.modes = t.modes&^affected | defaultModes&affected
	t.cursor = cursor{x: t.x, y: t.y, wrapPending: t.wrapPending}
	t.saved = cursor{}
	t.protection, t.cursorStyle, t.modifyOtherKeys = protectNone, 0, 0
	t.resetMargins()
}
