package golden

import (
	"fmt"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// StyleRun is neighbouring cells in one style other than the default.
type StyleRun struct {
	StartCol int   `json:"startCol"`
	EndCol   int   `json:"endCol"` // exclusive
	Style    style `json:"style"`
}

// style is the subset of a cell's style that the formats support.
type style struct {
	Fg            color `json:"fg"`
	Bg            color `json:"bg"`
	Bold          bool  `json:"bold"`
	Dim           bool  `json:"dim"`
	Italic        bool  `json:"italic"`
	Underline     bool  `json:"underline"`
	Inverse       bool  `json:"inverse"`
	Strikethrough bool  `json:"strikethrough"`
}

func convertStyle(c emulator.Cell) style {
	has := func(attr emulator.Attr) bool { return c.Attrs&attr != 0 }
	return style{
		color(c.Fg), color(c.Bg), has(emulator.Bold), has(emulator.Dim), has(emulator.Italic),
		c.Underline != emulator.UnderlineNone, has(emulator.Inverse), has(emulator.Strike),
	}
}

func (s style) appendSGR(dst []byte) []byte {
	dst = append(dst, "\x1b[0"...)
	for i, set := range [...]bool{s.Bold, s.Dim, s.Italic, s.Underline, s.Inverse, s.Strikethrough} {
		if set {
			dst = append(dst, ';', "123479"[i])
		}
	}
	return append(s.Bg.appendSGR(s.Fg.appendSGR(dst, 38), 48), 'm')
}

type color emulator.Color

func (c color) appendSGR(dst []byte, code int) []byte {
	if n, ok := emulator.Color(c).Index(); ok {
		return fmt.Appendf(dst, ";%d;5;%d", code, n)
	}
	if rgb, ok := emulator.Color(c).RGB(); ok {
		return fmt.Appendf(dst, ";%d;2;%d;%d;%d", code, rgb.R, rgb.G, rgb.B)
	}
	return dst
}

func (c color) MarshalJSON() ([]byte, error) {
	if n, ok := emulator.Color(c).Index(); ok {
		return fmt.Appendf(nil, `{"mode":"palette","value":%d}`, n), nil
	}
	if rgb, ok := emulator.Color(c).RGB(); ok {
		return fmt.Appendf(nil, `{"mode":"rgb","value":%d}`, int(rgb.R)<<16|int(rgb.G)<<8|int(rgb.B)), nil
	}
	return []byte(`{"mode":"default"}`), nil
}

// Terminal is an emulator's screen, as a Screen.
func Terminal(s emulator.Screen) Screen { return terminal{s} }

type terminal struct{ screen emulator.Screen }

func (t terminal) Meta() protocol.ScreenMeta {
	s := t.screen.State()
	meta := protocol.ScreenMeta{Cols: s.Cols, Rows: s.Rows, BufferType: "normal", CursorX: s.Cursor.X, CursorY: s.Cursor.Y, ViewportY: s.History}
	if s.Modes.AlternateScreen {
		meta.BufferType = "alternate"
	}
	return meta
}

func (t terminal) Rows(layout Layout) (rows []string) {
	state, top := t.screen.State(), 0
	if layout.History {
		top = -state.History
	}
	var cells []emulator.Cell
	var text []byte
	for y := top; y < state.Rows; y++ {
		cells = t.screen.AppendCells(cells[:0], y)
		end := len(cells)
		for layout.TrimRight && end > 0 && cells[end-1].Text == " " && convertStyle(cells[end-1]) == (style{}) {
			end--
		}
		text = appendRow(text[:0], cells[:end], layout.Escapes)
		rows = append(rows, string(text))
	}
	return rows
}

func appendRow(text []byte, cells []emulator.Cell, escapes bool) []byte {
	var pen style
	for _, cell := range cells {
		if escapes && cell.Text != "" && convertStyle(cell) != pen {
			pen = convertStyle(cell)
			text = pen.appendSGR(text)
		}
		text = append(text, cell.Text...)
	}
	if pen != (style{}) {
		text = style{}.appendSGR(text)
	}
	return text
}

func (t terminal) StyleRuns() (all [][]StyleRun) {
	for y := range t.screen.State().Rows {
		runs := []StyleRun{}
		for x, cell := range t.screen.AppendCells(nil, y) {
			switch s, last := convertStyle(cell), len(runs)-1; {
			case s == style{}:
			case last >= 0 && runs[last].EndCol == x && runs[last].Style == s:
				runs[last].EndCol++
			default:
				runs = append(runs, StyleRun{x, x + 1, s})
			}
		}
		all = append(all, runs)
	}
	return all
}
