package native

import (
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
)

// parseArea reads a rectangle from four parameters, starting at the first'th. As in
// xterm 398, a corner outside the addressable area is moved to its edge. It
// reports false if the rectangle is empty.
func (t *Terminal) parseArea(first int) (rect, bool) {
	p, bounds := &t.parser, t.getAddressableArea()
	a := rect{
		top:    min(bounds.top+p.arg(first, 1)-1, bounds.bottom),
		left:   min(bounds.left+p.arg(first+1, 1)-1, bounds.right),
		bottom: min(bounds.top+p.arg(first+2, maxSide)-1, bounds.bottom),
		right:  min(bounds.left+p.arg(first+3, maxSide)-1, bounds.right),
	}
	return a, a.top <= a.bottom && a.left <= a.right
}

// eraseArea handles DECERA and DECSERA.
func (t *Terminal) eraseArea(selective bool) {
	a, ok := t.parseArea(0)
	for y := a.top; ok && y <= a.bottom; y++ {
		t.eraseCells(y, a.left, a.right+1, selective && t.protection == protectDEC)
	}
}

// fillArea handles DECFRA, which takes a Latin-1 character. A missing or zero one is a space.
func (t *Terminal) fillArea() {
	char := rune(t.parser.arg(0, ' '))
	if a, ok := t.parseArea(1); ok && (' ' <= char && char <= '~' || 0xa0 <= char && char <= 0xff) {
		t.fillWith(a, t.charsets.translate(char), t.pen)
	}
}

func (t *Terminal) fillWith(a rect, char rune, p pen) {
	cluster := utf8.AppendRune(make([]byte, 0, utf8.UTFMax), char)
	for y := a.top; y <= a.bottom; y++ {
		r := t.edit(y)
		r.claim(a.left, a.right+1, p)
		fill(r.codes[a.left:a.right+1], byte(min(char, '~')))
		for x := a.left; char > '~' && x <= a.right; x++ {
			r.setCluster(x, 1, cluster)
		}
	}
}

// drawAlignmentPattern handles DECALN. As in xterm, it turns attributes off.
func (t *Terminal) drawAlignmentPattern() {
	t.origin, t.style = false, t.style&(fgMask|bgMask|protected)
	t.resetMargins()
	t.moveTo(0, 0)
	t.wipeRows(0, t.rows)
	t.fillWith(t.wholeScreen(), 'E', pen{})
}

// copyArea handles DECCRA. There is one page.
func (t *Terminal) copyArea() {
	from, ok := t.parseArea(0)
	bounds := t.getAddressableArea()
	top, left := min(bounds.top+t.parser.arg(5, 1)-1, bounds.bottom), min(bounds.left+t.parser.arg(6, 1)-1, bounds.right)
	height := min(from.bottom-from.top, bounds.bottom-top) + 1
	width := min(from.right-from.left, bounds.right-left) + 1
	if !ok {
		return
	}
	for i := range height {
		if top > from.top {
			i = height - 1 - i // so that no row is overwritten before it is read
		}
		held := t.scratchRow()
		held.copyFrom(0, t.visible[from.top+i], from.left, from.left+width)
		t.edit(top+i).copyFrom(left, held, 0, width)
	}
}

// restyleArea handles DECCARA, and DECRARA if toggle is set.
func (t *Terminal) restyleArea(toggle bool) {
	a, ok := t.parseArea(0)
	exact := t.extent == 2 // otherwise the cells run from one corner to the other, as text does
	var off, flip style
	for i := 4; i < max(t.parser.count, 5); i++ {
		switch bits, on := parseAreaAttribute(t.parser.arg(i, 0)); {
		case toggle && (on || t.parser.arg(i, 0) == 0):
			flip ^= bits
		case toggle:
		case on:
			off, flip = off|bits, flip|bits
		default:
			off, flip = off|bits, flip&^bits
		}
	}
	for y := a.top; ok && y <= a.bottom; y++ {
		from, to := a.left, a.right+1
		if !exact && y > a.top {
			from = 0
		}
		if !exact && y < a.bottom {
			to = t.cols
		}
		t.edit(y).restyle(from, to, off, flip)
	}
}

// parseAreaAttribute reads one of the SGR parameters that DECCARA and DECRARA know.
func parseAreaAttribute(n int) (bits style, on bool) {
	underline := style(0).withUnderline(emulator.UnderlineSingle)
	switch n {
	case 0:
		return attrStyle(emulator.Bold|emulator.Blink|emulator.Inverse) | underline, false
	case 1, 22:
		bits = attrStyle(emulator.Bold)
	case 4, 24:
		bits = underline
	case 5, 25:
		bits = attrStyle(emulator.Blink)
	case 7, 27:
		bits = attrStyle(emulator.Inverse)
	case 8, 28:
		bits = attrStyle(emulator.Hidden)
	}
	return bits, n < 20
}

// restyle clears the bits off and then inverts the bits flip in the cells in
// [from, to), and in the other half of a wide character among them.
func (r *row) restyle(from, to int, off, flip style) {
	if r.code(from) == codeWideTail {
		from--
	}
	if r.code(to) == codeWideTail {
		to++
	}
	r.extend(to)
	r.useStyles()
	for x := from; x < to; x++ {
		s := r.styles[x]
		if (off|flip)&underlineMask != 0 && s&underlineMask != 0 {
			s = s.withUnderline(emulator.UnderlineSingle)
		}
		r.styles[x] = s&^off ^ flip
	}
}
