// Package snapshot is the .snap format: a screen in a box, with its styles as
// tags in the rows or as JSON below them. It renders, stores, compares and explains snapshots, and
// leaves masking and retrying to the caller.
package snapshot

import (
	"encoding/json/jsontext"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// Options say what a snapshot holds besides text.
type Options struct {
	Colors bool // colours and attributes
	Style  bool // as Colors, with underline colours and links too
	Tags   bool // all styles, as tags in the rows instead of JSON
	Title  bool
}

// metadata is the JSON below the box. Colors has an entry, keyed "x,y", for
// each cell whose style differs from that of the cell before it.
type metadata struct {
	Colors map[string]properties `json:"colors,omitempty"`
	Title  string                `json:"title,omitempty"`
}

// properties are a style, or a change to one, by JSON key.
type properties map[string]any

// Render returns the content of a snapshot file for the live screen.
func Render(s emulator.Screen, o Options) string {
	state := s.State()
	var meta metadata
	if o.Title {
		meta.Title = state.Title
	}
	var out strings.Builder
	out.Grow((state.Rows + 6) * (state.Cols + len("││\n")))
	top := formatTopBorder(state.Cols, meta.Title) + "\n"
	if o.Tags {
		plainTag, rows := locator.TaggedRows(s)
		out.WriteString(plainTag + "\n" + top + "│" + strings.Join(rows, "│\n│") + "│\n")
	} else {
		out.WriteString(top)
		meta.writeRows(&out, s, o)
	}
	out.WriteString("╰" + strings.Repeat("─", state.Cols) + "╯\n")
	if meta.Colors != nil || meta.Title != "" {
		data, _ := protocol.Marshal(meta, jsontext.WithIndent("  ")) // plain values cannot fail
		out.Write(append(data, '\n'))
	}
	return out.String()
}

// writeRows writes the text of a screen to out, and records the styles that o asks for.
func (m *metadata) writeRows(out *strings.Builder, s emulator.Screen, o Options) {
	var cells []emulator.Cell
	var previous emulator.Style
	for y := range s.State().Rows {
		out.WriteString("│")
		cells = s.AppendCells(cells[:0], y)
		for x := range cells {
			cell := &cells[x]
			out.WriteString(cell.Text)
			if (o.Colors || o.Style) && cell.Style != previous {
				m.addChange(x, y, getProperties(previous, o), getProperties(cell.Style, o))
				previous = cell.Style
			}
		}
		out.WriteString("│\n")
	}
}

// Box draws the screen for a failure message: with its title, without colours.
func Box(s emulator.Screen) string {
	return strings.TrimSuffix(Render(s, Options{Title: true}), "\n")
}

func formatTopBorder(cols int, title string) string {
	room := cols - len("-  -")
	if title == "" || room <= 0 {
		return "╭" + strings.Repeat("─", cols) + "╮"
	}
	label := displaywidth.TruncateString(title, room, "…")
	return "╭─ " + label + " " + strings.Repeat("─", max(room-displaywidth.String(label), 0)+1) + "╮"
}

func (m *metadata) addChange(x, y int, from, to properties) {
	for name, value := range from {
		if to[name] == value {
			delete(to, name)
		}
	}
	if len(to) == 0 {
		return
	}
	if m.Colors == nil {
		m.Colors = map[string]properties{}
	}
	m.Colors[formatCellKey(x, y)] = to
}

func formatCellKey(x, y int) string { return strconv.Itoa(x) + "," + strconv.Itoa(y) }

func getProperties(s emulator.Style, o Options) properties {
	p := properties{
		"fg":        ColorValue(s.Fg),
		"bg":        ColorValue(s.Bg),
		"blink":     s.Attrs&emulator.Blink != 0,
		"bold":      s.Attrs&emulator.Bold != 0,
		"dim":       s.Attrs&emulator.Dim != 0,
		"inverse":   s.Attrs&emulator.Inverse != 0,
		"invisible": s.Attrs&emulator.Hidden != 0,
		"italic":    s.Attrs&emulator.Italic != 0,
		"strike":    s.Attrs&emulator.Strike != 0,
		"underline": s.Underline.String(),
	}
	if o.Tags {
		p["overline"] = s.Attrs&emulator.Overline != 0
	}
	if o.Style {
		p["underline_color"], p["link"] = ColorValue(s.UnderlineColor), ""
		if s.Link != nil {
			p["link"] = s.Link.URI
		}
	}
	return p
}

// ColorValue returns a colour as JSON holds it. An index is a float64, the type
// that it is read back as.
func ColorValue(c emulator.Color) any {
	if n, ok := c.Index(); ok {
		return float64(n)
	}
	if rgb, ok := c.RGB(); ok {
		return rgb.String()
	}
	return "default"
}
