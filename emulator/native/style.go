package native

import "tuitest.example/tui-test/emulator"

// style packs all that cells commonly carry. Zero is the default.
type style uint64

const (
	colorBits      = 26
	bgShift        = colorBits
	attrShift      = 2 * colorBits
	underlineShift = attrShift + 8

	fgMask        style = 1<<colorBits - 1
	bgMask              = fgMask << bgShift
	underlineMask style = 7 << underlineShift
	protected     style = 1 << 63
)

func attrStyle(a emulator.Attr) style { return style(a) << attrShift }

func (s style) withFg(c emulator.Color) style { return s&^fgMask | style(c) }

func (s style) withBg(c emulator.Color) style { return s&^bgMask | style(c)<<bgShift }

func (s style) withUnderline(u emulator.Underline) style {
	return s&^underlineMask | style(u)<<underlineShift
}

// extra is the rare part of a cell's style. It never changes once made.
type extra struct {
	underlineColor emulator.Color
	link           *emulator.Link
}

// pen is all that a printed character takes from the terminal.
type pen struct {
	style style
	extra *extra // nil when it would be zero
}

func (p *pen) extras() extra {
	if p.extra == nil {
		return extra{}
	}
	return *p.extra
}

func (p *pen) setExtras(underlineColor emulator.Color, link *emulator.Link) {
	switch (extra{underlineColor, link}) {
	case p.extras():
	case extra{}:
		p.extra = nil
	default:
		p.extra = &extra{underlineColor, link}
	}
}

// getEraseStyle returns the style of erased cells: the background colour alone.
func (p *pen) getEraseStyle() style { return p.style & bgMask }

func (p *pen) unpack() emulator.Style {
	e := p.extras()
	return emulator.Style{
		Fg:             emulator.Color(p.style & fgMask),
		Bg:             emulator.Color(p.style & bgMask >> bgShift),
		Attrs:          emulator.Attr(p.style >> attrShift),
		Underline:      emulator.Underline(p.style & underlineMask >> underlineShift),
		UnderlineColor: e.underlineColor,
		Link:           e.link,
	}
}
