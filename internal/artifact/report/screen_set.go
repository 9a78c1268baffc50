package report

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"errors"
	"math/bits"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// ScreenSet holds screens in the form that the page renders. They share rows and rows share styles,
// so a screen costs little more than what is new in it.
type ScreenSet struct {
	Screens []Screen `json:"screens"`
	Rows    [][]Run  `json:"rows"`
	Styles  []Style  `json:"styles"`

	bytes    int // approximate size in the page
	rowIDs   map[string]int
	styleIDs map[styleKey]int
}

// Screen is one screen of a ScreenSet.
type Screen struct {
	Cols       int    `json:"cols"`
	Rows       []int  `json:"rows"`
	Background string `json:"background"`
	Title      string `json:"title,omitempty"`
	Cursor     [2]int `json:"cursor"`              // column and row
	Shape      string `json:"shape,omitempty"`     // empty while the cursor is hidden
	TextOnly   bool   `json:"text_only,omitempty"` // its styles are unknown
}

// Run is ASCII in one style, or else a single character, which the page gives
// a fixed width because fonts disagree about it.
type Run struct {
	Text         string
	Style, Width int
}

// MarshalJSON keeps a run short.
func (r Run) MarshalJSON() ([]byte, error) { return protocol.Marshal([]any{r.Text, r.Style, r.Width}) }

// UnmarshalJSON is the inverse of MarshalJSON.
func (r *Run) UnmarshalJSON(data []byte) error {
	var fields [3]jsontext.Value
	if err := protocol.Unmarshal(data, &fields); err != nil {
		return err
	}
	return errors.Join(protocol.Unmarshal(fields[0], &r.Text), protocol.Unmarshal(fields[1], &r.Style), protocol.Unmarshal(fields[2], &r.Width))
}

// Style is how cells are painted, and how a locator would name that.
type Style struct {
	CSS  string `json:"css"`
	Name string `json:"name"`
	Fg   string `json:"fg"`
	Bg   string `json:"bg"`
}

type styleKey struct {
	emulator.Style
	link                 string
	fg, bg, line, screen emulator.RGB
}

// addScreen returns the index of a screen, which is the last one's if nothing changed.
func (set *ScreenSet) addScreen(s emulator.Screen) int {
	state, palette := s.State(), *s.Palette()
	if state.Modes.ReverseVideo {
		palette.Foreground, palette.Background = palette.Background, palette.Foreground
	}
	screen := Screen{Cols: state.Cols, Background: palette.Background.String(), Title: state.Title, Cursor: [2]int{state.Cursor.X, state.Cursor.Y}}
	if state.Cursor.Visible {
		screen.Shape = state.Cursor.Shape.String()
	}
	var cells []emulator.Cell
	for y := range state.Rows {
		cells = s.AppendCells(cells[:0], y)
		screen.Rows = append(screen.Rows, set.addRow(cells, &palette))
	}
	if last := len(set.Screens) - 1; last >= 0 && set.Screens[last].equal(&screen) {
		return last
	}
	set.Screens, set.bytes = append(set.Screens, screen), set.bytes+100+4*state.Rows
	return len(set.Screens) - 1
}

func (s *Screen) equal(o *Screen) bool {
	return s.Cols == o.Cols && s.Background == o.Background && s.Title == o.Title &&
		s.Cursor == o.Cursor && s.Shape == o.Shape && slices.Equal(s.Rows, o.Rows)
}

func (set *ScreenSet) addRow(cells []emulator.Cell, p *emulator.Palette) int {
	runs := []Run{}
	var key []byte
	ascii := func(c *emulator.Cell) bool { return len(c.Text) == 1 }
	for cells = emulator.TrimBlanks(cells); len(cells) > 0; {
		first, width := &cells[0], 1
		for width < len(cells) && (cells[width].Kind == emulator.WideTail || ascii(first) && ascii(&cells[width]) && cells[width].Style == first.Style) {
			width++
		}
		start := len(key)
		for i := range width {
			key = append(key, cells[i].Text...)
		}
		run := Run{string(key[start:]), set.addStyle(first.Style, p), width}
		key = binary.AppendUvarint(append(key, 0), uint64(run.Style))
		runs, cells = append(runs, run), cells[width:]
	}
	id, ok := set.rowIDs[string(key)]
	if !ok {
		if set.rowIDs == nil {
			set.rowIDs = map[string]int{}
		}
		id = len(set.Rows)
		set.Rows, set.rowIDs[string(key)], set.bytes = append(set.Rows, runs), id, set.bytes+len(key)+8*len(runs)
	}
	return id
}

func (set *ScreenSet) addStyle(s emulator.Style, p *emulator.Palette) int {
	key := styleKey{Style: s, screen: p.Background, fg: p.Resolve(s.Fg, p.Foreground), bg: p.Resolve(s.Bg, p.Background), line: p.Resolve(s.UnderlineColor, p.Foreground)}
	if s.Link != nil {
		key.Link, key.link = nil, s.Link.URI
	}
	id, ok := set.styleIDs[key]
	if !ok {
		if set.styleIDs == nil {
			set.styleIDs = map[styleKey]int{}
		}
		style := Style{CSS: formatCSS(scene.Resolve(&emulator.Cell{Text: "x", Style: s}, p), p.Background), Name: locator.DescribeStyle(s), Fg: key.fg.String(), Bg: key.bg.String()}
		id = len(set.Styles)
		set.Styles, set.styleIDs[key], set.bytes = append(set.Styles, style), id, set.bytes+60+len(style.CSS)+len(style.Name)
	}
	return id
}

func formatCSS(c scene.Cell, background emulator.RGB) string {
	if c.Text == "" { // concealed
		c.Fg = c.Bg
	}
	rule := "color:" + c.Fg.String()
	if c.Bg != background { // painting it would cut the tails of the row above
		rule += ";background:" + c.Bg.String()
	}
	if c.Bold {
		rule += ";font-weight:700"
	}
	if c.Italic {
		rule += ";font-style:italic"
	}
	var lines, appearance string
	for mark := range c.Marks.Each {
		switch mark {
		case scene.Strike:
			lines += " line-through"
		case scene.Overline:
			lines += " overline"
		default:
			shape := [...]string{"solid", "double", "wavy", "dotted", "dashed"}[bits.TrailingZeros16(uint16(mark))]
			lines, appearance = lines+" underline", " "+shape+" "+c.Line.String()
		}
	}
	if lines != "" {
		rule += ";text-decoration:" + lines[1:] + appearance
	}
	return rule
}

// getLines returns a screen as text, without trailing blank rows.
func (set *ScreenSet) getLines(screen int) []string {
	var lines []string
	for _, id := range set.Screens[screen].Rows {
		var b strings.Builder
		for _, run := range set.Rows[id] {
			b.WriteString(run.Text)
		}
		lines = append(lines, strings.TrimRight(b.String(), " "))
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (set *ScreenSet) getText(screen int) string { return strings.Join(set.getLines(screen), "\n") }
