package snapshot

import (
	"maps"
	"slices"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// Cells parses a snapshot's rows, in such styles as it holds.
func Cells(text string) ([][]emulator.Cell, error) {
	d, err := parse(text)
	if err != nil {
		return nil, err
	}
	rows := make([][]emulator.Cell, len(d.rows))
	current, style := properties{}, emulator.Style{}
	for y, row := range d.rows {
		cells := slices.Repeat([]emulator.Cell{emulator.Blank()}, d.cols)
		for x, g := 0, displaywidth.StringGraphemes(row); x < d.cols && g.Next(); x++ {
			if cells[x].Text = g.Value(); g.Width() > 1 && x+1 < d.cols {
				cells[x].Kind, cells[x+1] = emulator.Wide, emulator.Cell{Kind: emulator.WideTail}
				x++
			}
		}
		for x := range cells {
			if change := d.Colors[formatCellKey(x, y)]; change != nil {
				maps.Copy(current, change)
				style = current.style()
			}
			cells[x].Style = style
		}
		rows[y] = cells
	}
	return rows, nil
}

// style is the inverse of getProperties.
func (p properties) style() emulator.Style {
	s := emulator.Style{Fg: parseColor(p["fg"]), Bg: parseColor(p["bg"]), UnderlineColor: parseColor(p["underline_color"])}
	for bit, name := range []string{"bold", "dim", "italic", "blink", "inverse", "invisible", "strike", "overline"} {
		if p[name] == true {
			s.Attrs |= 1 << bit
		}
	}
	for u := range emulator.UnderlineDashed + 1 {
		if p["underline"] == u.String() {
			s.Underline = u
		}
	}
	if uri, _ := p["link"].(string); uri != "" {
		s.Link = &emulator.Link{URI: uri}
	}
	return s
}

func parseColor(value any) emulator.Color {
	switch v := value.(type) {
	case float64:
		return emulator.Indexed(uint8(v))
	case string:
		if rgb, err := protocol.ParseHexColor(v); err == nil {
			return emulator.TrueColor(rgb)
		}
	}
	return 0
}
