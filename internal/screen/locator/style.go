package locator

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// styleFilter is a compiled protocol.TextStyle and link. Nil fields match anything.
type styleFilter struct {
	fg, bg, underlineColor *Color
	underline              *emulator.Underline
	checked, set           emulator.Attr
	link                   *string
	words                  []string // the properties, for messages
}

// attrNames follows the bits of emulator.Attr, with the names that locators use.
var attrNames = [...]string{"bold", "dim", "italic", "blink", "inverse", "hidden", "strikethrough", "overline"}

func compileStyle(style *protocol.TextStyle, link *string) (*styleFilter, error) {
	if style == nil {
		style = new(protocol.TextStyle)
	}
	f := &styleFilter{link: link}
	for _, c := range []struct {
		name, text string
		into       **Color
	}{{"fg", style.Fg, &f.fg}, {"bg", style.Bg, &f.bg}, {"underline colour", style.UnderlineColor, &f.underlineColor}} {
		if c.text == "" {
			continue
		}
		color, err := ParseColor(c.text)
		if err != nil {
			return nil, err
		}
		*c.into, f.words = &color, append(f.words, c.name+" "+c.text)
	}
	if style.UnderlineStyle != "" {
		underline, err := parseUnderline(style.UnderlineStyle)
		if err != nil {
			return nil, err
		}
		f.underline, f.words = &underline, append(f.words, "underline "+underline.String())
	}
	for bit, expected := range [...]*bool{style.Bold, style.Dim, style.Italic, style.Blink, style.Inverse, style.Hidden, style.Strikethrough} {
		if expected == nil {
			continue
		}
		f.checked |= 1 << bit
		if *expected {
			f.set, f.words = f.set|1<<bit, append(f.words, attrNames[bit])
		} else {
			f.words = append(f.words, "no "+attrNames[bit])
		}
	}
	if link != nil {
		f.words = append(f.words, fmt.Sprintf("link %q", *link))
	}
	return f, nil
}

func parseUnderline(name string) (emulator.Underline, error) {
	for u := range emulator.UnderlineDashed + 1 {
		if strings.EqualFold(strings.TrimSpace(name), u.String()) {
			return u, nil
		}
	}
	return 0, fmt.Errorf("invalid underline style %q; use one of: none, single, double, curly, dotted, dashed", name)
}

func (f *styleFilter) matchesStyle(s *emulator.Style, p *emulator.Palette) bool {
	return s.Attrs&f.checked == f.set &&
		(f.underline == nil || s.Underline == *f.underline) &&
		(f.fg == nil || f.fg.matches(s.Fg, p, p.Foreground)) &&
		(f.bg == nil || f.bg.matches(s.Bg, p, p.Background)) &&
		(f.underlineColor == nil || f.underlineColor.matches(s.UnderlineColor, p, p.Foreground))
}

func (f *styleFilter) matchesLink(s *emulator.Style) bool {
	return f.link == nil || *f.link == getLinkURI(s)
}

func getLinkURI(s *emulator.Style) string {
	if s.Link == nil {
		return ""
	}
	return s.Link.URI
}

func (f *styleFilter) covers(g *grid, a area) bool {
	_, _, found := f.findMismatch(g, a)
	return !found
}

// findMismatch returns a cell in a that fails the filter, and its column. Blanks must have the
// link, but their style counts only if the whole match is blank.
func (f *styleFilter) findMismatch(g *grid, a area) (style emulator.Style, x int, found bool) {
	palette, allBlank := g.screen.Palette(), true
	for s := range g.spans(a) {
		cells := g.row(s.Row)[s.Start:s.End]
		for i := range cells {
			c := &cells[i]
			if getCellText(c) == "" {
				continue
			}
			blank, drawn := strings.TrimSpace(c.Text) == "", f.matchesStyle(&c.Style, palette)
			if !f.matchesLink(&c.Style) || !blank && !drawn {
				return c.Style, s.Start + i, true
			}
			if allBlank = allBlank && blank; !drawn && !found {
				style, x, found = c.Style, s.Start+i, true
			}
		}
	}
	return style, x, found && allBlank
}

// appendRuns appends each longest run of cells in one row that pass the filter.
func (f *styleFilter) appendRuns(hits []hit, g *grid, in area) []hit {
	palette := g.screen.Palette()
	for s := range g.spans(in) {
		cells, start := g.row(s.Row), s.Start
		for x := s.Start; x <= s.End; x++ {
			if x < s.End && (in.pane == nil || !in.pane.IsHidden(x, s.Row)) && f.matchesStyle(&cells[x].Style, palette) && f.matchesLink(&cells[x].Style) {
				continue
			}
			if start < x {
				hits = append(hits, g.run(protocol.Span{Row: s.Row, Start: start, End: x}))
			}
			start = x + 1
		}
	}
	return hits
}

// DescribeStyle names what sets a style apart from the default, in the words
// that locators use: "fg red, bold".
func DescribeStyle(s emulator.Style) string {
	var words []string
	if s.Fg != 0 {
		words = append(words, "fg "+Color(s.Fg).String())
	}
	if s.Bg != 0 {
		words = append(words, "bg "+Color(s.Bg).String())
	}
	words = appendAttrNames(words, s.Attrs)
	if s.Underline != emulator.UnderlineNone {
		words = append(words, "underline "+s.Underline.String())
	}
	if s.UnderlineColor != 0 {
		words = append(words, "underline colour "+Color(s.UnderlineColor).String())
	}
	if s.Link != nil {
		words = append(words, fmt.Sprintf("link %q", s.Link.URI))
	}
	if len(words) == 0 {
		return "the default style"
	}
	return strings.Join(words, ", ")
}

func appendAttrNames(words []string, attrs emulator.Attr) []string {
	for bit, name := range attrNames {
		if attrs&(1<<bit) != 0 {
			words = append(words, name)
		}
	}
	return words
}
