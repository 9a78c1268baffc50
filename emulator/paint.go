package emulator

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v3/graphemes"
)

// AppendSGR appends the one sequence that selects s, whatever was selected
// before. The link is not part of it.
func AppendSGR(dst []byte, s Style) []byte {
	dst = append(dst, "\x1b[0"...)
	for i, param := range [...]string{";1", ";2", ";3", ";5", ";7", ";8", ";9", ";53"} {
		if s.Attrs&(1<<i) != 0 {
			dst = append(dst, param...)
		}
	}
	dst = append(dst, [...]string{"", ";4", ";4:2", ";4:3", ";4:4", ";4:5"}[s.Underline]...)
	dst = appendColor(dst, s.Fg, 30)
	dst = appendColor(dst, s.Bg, 40)
	dst = appendColor(dst, s.UnderlineColor, 50)
	return append(dst, 'm')
}

// appendColor takes the base of the colour's parameters: 30, 40, or 50 for the
// underline, which has no short forms.
func appendColor(dst []byte, c Color, base int) []byte {
	if rgb, ok := c.RGB(); ok {
		return appendParams(dst, base+8, 2, int(rgb.R), int(rgb.G), int(rgb.B))
	}
	switch n, ok := c.Index(); {
	case !ok:
		return dst
	case n >= 16 || base == 50:
		return appendParams(dst, base+8, 5, int(n))
	case n >= 8:
		return appendParams(dst, base+60+int(n)-8)
	default:
		return appendParams(dst, base+int(n))
	}
}

func appendParams(dst []byte, params ...int) []byte {
	for _, n := range params {
		dst = strconv.AppendInt(append(dst, ';'), int64(n), 10)
	}
	return dst
}

// AppendRow appends what paints cells in another terminal, from its cursor,
// which is in column x (counted from zero) and has the default style. The style
// is the default again afterwards. Control characters in text and links are
// replaced, and a wide character that either end of cells cuts is a blank.
//
// Every cell is painted. To erase the rest of a row instead, see TrimBlanks.
func AppendRow(dst []byte, cells []Cell, x int) []byte {
	var current Style
	previous := ""
	for i, cell := range cells {
		text := cell.Text
		switch {
		case cell.Kind == WideTail && i > 0:
			continue
		case text == "", cell.Kind == Wide && i == len(cells)-1:
			text = " "
		}
		dst = AppendStyleChange(dst, current, cell.Style)
		if needsColumn(previous, text) {
			dst = append(strconv.AppendInt(append(dst, "\x1b["...), int64(x+i+1), 10), 'G')
		}
		dst = appendPrintable(dst, text)
		current, previous = cell.Style, text
	}
	return AppendStyleChange(dst, current, Style{})
}

// TrimBlanks drops the unstyled blanks at the end of cells.
func TrimBlanks(cells []Cell) []Cell {
	for len(cells) > 0 && cells[len(cells)-1].Text == " " && cells[len(cells)-1].Style == (Style{}) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// needsColumn reports whether text could land in the wrong cell if it simply
// followed previous: terminals disagree on the width of a cluster of several
// characters, and two neighbours may read as one cluster.
func needsColumn(previous, text string) bool {
	if previous == "" || len(previous)+len(text) == 2 {
		return false
	}
	return utf8.RuneCountInString(previous) > 1 || graphemes.FromString(previous+text).First() != previous
}

// AppendStyleChange appends the sequences that change from one style and link to another.
func AppendStyleChange(dst []byte, from, to Style) []byte {
	if !(Style{Link: from.Link}).Equal(Style{Link: to.Link}) {
		dst = AppendLink(dst, to.Link)
	}
	if from.Link, to.Link = nil, nil; from != to {
		dst = AppendSGR(dst, to)
	}
	return dst
}

// AppendLink appends the sequence that starts a link, or ends one if link is nil.
func AppendLink(dst []byte, link *Link) []byte {
	if link == nil {
		link = &Link{}
	}
	dst = append(dst, "\x1b]8;"...)
	if link.ID != "" {
		dst = appendPrintable(append(dst, "id="...), link.ID)
	}
	return append(appendPrintable(append(dst, ';'), link.URI), "\x1b\\"...)
}

func appendPrintable(dst []byte, text string) []byte {
	for _, char := range text {
		if unicode.IsControl(char) {
			char = utf8.RuneError
		}
		dst = utf8.AppendRune(dst, char)
	}
	return dst
}
