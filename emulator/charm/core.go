// Package charm is the emulator backend on github.com/charmbracelet/x/vt.
// docs/emulator.md lists what it cannot do.
package charm

import (
	"fmt"
	"io"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt" //nolint:staticcheck // SA1019: this backend exists to run that package

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
	"tuitest.example/tui-test/emulator/internal/xterm"
)

// New returns a blank terminal.
func New(config emulator.Config) emulator.Emulator {
	return bridge.New(bridge.Backend{NewCore: newCore, UnsupportedModes: []int{3, 40, 45, 47, 1045}}, config)
}

// maxScrolledRows is more than one write can scroll.
const maxScrolledRows = 1 << 17

// core implements bridge.Core.
type core struct {
	vt *vt.Emulator
	// history holds encoded rows until the bridge copies them, as x/vt does not rewrap them.
	history       [][]byte
	mainTopMargin int
	cells         uv.Line
}

func newCore(cols, rows int) bridge.Core {
	c := &core{vt: vt.NewEmulator(cols, rows)}
	// x/vt writes its own replies to a pipe, and blocks until they are read.
	if pipe, ok := c.vt.InputPipe().(io.Closer); ok {
		pipe.Close()
	}
	c.vt.SetScrollbackSize(maxScrolledRows)
	return c
}

func (c *core) Write(text []byte) {
	c.writeRaw(text)
	// x/vt also saves the rows that leave a region further down, which are not history.
	if c.mainTopMargin == 0 {
		for _, line := range c.vt.Scrollback().Lines() {
			c.history = append(c.history, appendLine(nil, line))
		}
	}
	c.vt.ClearScrollback()
}

// writeRaw passes output to x/vt. If x/vt panics, the rest of that output is lost.
func (c *core) writeRaw(output []byte) {
	defer func() {
		if recover() != nil {
			_, _ = c.vt.Write([]byte{xterm.CAN})
		}
	}()
	_, _ = c.vt.Write(output) // fails only after Close
}

func (c *core) WriteSequence(s *bridge.Sequence) {
	switch {
	case s.IsCSI && s.Intermediate == 0:
		c.writeCSI(s)
	case string(s.Bytes) == "\x1bE": // x/vt lacks NEL
		c.Write([]byte("\x1bD\r"))
	case string(s.Bytes) == "\x1bc":
		c.writeRaw(s.Bytes)
		c.vt.ClearScrollback()
		c.history, c.mainTopMargin = nil, 0
	default:
		c.Write(s.Bytes)
	}
}

func (c *core) writeCSI(s *bridge.Sequence) {
	cols, rows := c.vt.Width(), c.vt.Height()
	switch final := s.Final; {
	case final == 'h' || final == 'l':
		// x/vt would remember every number that it is given.
		if slices.ContainsFunc(s.Params, func(mode int) bool { return slices.Contains(drawingModes[:], mode) }) {
			c.Write(s.Bytes)
		}
	case s.Prefix != 0:
		c.Write(s.Bytes)
	case strings.IndexByte("@ABCDEFILMPSTXZb", final) >= 0:
		// x/vt loops over a count however large, and does not take zero for one.
		limit := max(cols, rows)
		if final == 'b' {
			limit = cols * rows
		}
		c.Write(fmt.Appendf(nil, "\x1b[%d%c", min(s.GetParam(0, 1), limit), final))
	case final == 'u': // x/vt lacks SCORC
		c.Write([]byte("\x1b8"))
	case final == 'J':
		// As in xterm, ED 2 leaves the history alone and ED 3 the screen.
		if s.GetParam(0, 0) != 3 {
			c.writeRaw(s.Bytes)
			c.vt.ClearScrollback()
		}
	case final == 'r':
		if top := s.GetParam(0, 1); top < min(s.GetParam(1, rows), rows) && !c.vt.IsAltScreen() {
			c.mainTopMargin = top - 1
		}
		c.Write(s.Bytes)
	default:
		c.Write(s.Bytes)
	}
}

// drawingModes are the modes that affect x/vt's screen.
var drawingModes = [...]int{6, 7, 20, 69, 1047, 1048, 1049}

func (c *core) SetLink(link *emulator.Link) {
	if link == nil {
		link = &emulator.Link{}
	}
	c.Write([]byte("\x1b]8;" + encodeLinkText(link.ID) + ";" + encodeLinkText(link.URI) + "\a"))
}

// Resize cuts or pads the rows. It keeps the cursor's row, which x/vt would cut off.
func (c *core) Resize(cols, rows int) {
	c.mainTopMargin = 0
	if excess := c.vt.CursorPosition().Y + 1 - rows; excess > 0 {
		c.vt.Resize(c.vt.Width(), c.vt.Height()) // resets the margins
		c.Write(fmt.Appendf(nil, "\x1b[%dS", excess))
	}
	c.vt.Resize(cols, rows)
}

func (c *core) ReadStatus() bridge.Status {
	cursor := c.vt.CursorPosition()
	return bridge.Status{
		CursorX: max(cursor.X, 0), CursorY: max(cursor.Y, 0),
		HistoryLength: len(c.history), IsAlternate: c.vt.IsAltScreen(),
	}
}

func (c *core) AppendLine(dst []byte, y int) (line []byte, isWrapped bool) {
	if y < 0 {
		return append(dst, c.history[len(c.history)+y]...), false
	}
	c.cells = c.cells[:0]
	for x := range c.vt.Width() {
		c.cells = append(c.cells, *c.vt.CellAt(x, y))
	}
	return appendLine(dst, c.cells), false
}

func (c *core) TrimHistory(int, int) int {
	c.history = nil
	return 0
}

func (c *core) Err() error { return nil }

func (c *core) Close() { c.vt.Close() }
