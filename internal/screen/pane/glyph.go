package pane

import "strings"

// glyph is what a cell can contribute to a border: a class in the high four
// bits and, for a line, the directions in which it extends in the low four.
type glyph uint8

const (
	armUp glyph = 1 << iota
	armDown
	armLeft
	armRight

	armsVertical   = armUp | armDown
	armsHorizontal = armLeft | armRight
)

const (
	classBlank glyph = iota << 4
	classText
	classLine      // a box-drawing character
	classASCIILine // + - = |
	classThumb     // a block character, which may be part of a scrollbar
	classArrow     // an end of a scrollbar, which may replace a corner
	classASCIIScrollbar

	classMask glyph = 0xf0
)

func (g glyph) class() glyph { return g & classMask }

func (g glyph) hasArms(arms glyph) bool { return g&arms == arms }

// boxDrawingArms has one hexadecimal digit of arms for each of U+2500 to U+257F.
const boxDrawingArms = "cc33cc33cc33aaaa" + "666699995555bbbb" + "bbbb77777777eeee" + "eeeeddddddddffff" +
	"ffffffffffffcc33" + "c3aaa666999555bb" + "b777eeedddfffa65" + "900041824182c3c3"

func classifyASCII(c byte) glyph {
	switch c {
	case ' ':
		return classBlank
	case '-', '=':
		return classASCIILine | armsHorizontal
	case '|':
		return classASCIILine | armsVertical
	case '+':
		return classASCIILine | armsHorizontal | armsVertical
	case '#', '^', 'v':
		return classASCIIScrollbar
	}
	return classText
}

func classifyRune(r rune) glyph {
	switch {
	case r < 0x80:
		return classifyASCII(byte(r))
	case '─' <= r && r <= '╿':
		digit := boxDrawingArms[r-'─']
		return classLine | glyph(digit&0xf+digit>>6*9)
	case '▀' <= r && r <= '▟':
		return classThumb
	}
	switch r {
	case '■', '▮', '◆', '●':
		return classThumb
	case '▲', '▼', '△', '▽', '▴', '▾', '↑', '↓', '◄', '►', '◀', '▶', '←', '→':
		return classArrow
	}
	return classText
}

// IsDrawing reports whether r is a box-drawing or block character.
func IsDrawing(r rune) bool { return '─' <= r && r <= '▟' }

// getBorderKind names the kind of border that has the given corner or line.
func getBorderKind(text string) Border {
	switch {
	case len(text) == 1:
		return ASCII
	case strings.ContainsAny(text, "╭╮╯╰"):
		return Rounded
	case strings.ContainsAny(text, "━┃┅┇┉┋╍╏┏┓┗┛┣┫┳┻╋"):
		return Heavy
	case "═" <= text && text <= "╬":
		return Double
	}
	return Light
}
