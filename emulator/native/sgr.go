package native

import (
	"math/bits"

	"tuitest.example/tui-test/emulator"
)

// selectRendition handles SGR.
func (t *Terminal) selectRendition() {
	p := &t.parser
	params := p.params[:max(p.count, 1)]
	for i := 0; i < len(params); i++ {
		n := params[i]
		subs := 0
		if p.colons != 0 {
			subs = min(bits.TrailingZeros64(^(p.colons >> (i + 1))), len(params)-i-1)
		}
		switch {
		case n == 38 || n == 48 || n == 58:
			args := params[i+1:]
			if subs > 0 {
				args = args[:subs]
			}
			color, used, ok := parseExtendedColor(args, subs > 0)
			if ok {
				t.setColor(n, color)
			}
			subs = max(subs, used)
		case subs == 0:
			t.setRendition(n)
		case n == 4 && params[i+1] <= uint16(emulator.UnderlineDashed):
			t.style = t.style.withUnderline(emulator.Underline(params[i+1]))
		}
		i += subs
	}
}

// parseExtendedColor reads what follows SGR 38, 48 or 58: "5;n", "2;r;g;b", or with
// colons also "2:space:r:g:b".
func parseExtendedColor(args []uint16, colons bool) (color emulator.Color, used int, ok bool) {
	switch {
	case len(args) >= 2 && args[0] == 5:
		return emulator.Indexed(uint8(args[1])), 2, args[1] <= 255
	case len(args) >= 4 && args[0] == 2:
		if colons && len(args) > 4 {
			args = args[1:]
		}
		r, g, b := args[1], args[2], args[3]
		return emulator.TrueColor(emulator.RGB{R: uint8(r), G: uint8(g), B: uint8(b)}), 4, r|g|b <= 255
	}
	return 0, len(args), false
}

func (p *pen) setColor(which uint16, color emulator.Color) {
	switch which {
	case 38:
		p.style = p.style.withFg(color)
	case 48:
		p.style = p.style.withBg(color)
	default:
		p.setExtras(color, p.extras().link)
	}
}

// rendition is the effect of an SGR parameter: bits to clear, then bits to set.
type rendition struct{ off, on style }

var attributeRenditions = [...]rendition{
	0:  {off: ^protected},
	1:  {on: style(emulator.Bold) << attrShift},
	2:  {on: style(emulator.Dim) << attrShift},
	3:  {on: style(emulator.Italic) << attrShift},
	4:  {underlineMask, style(emulator.UnderlineSingle) << underlineShift},
	5:  {on: style(emulator.Blink) << attrShift},
	6:  {on: style(emulator.Blink) << attrShift},
	7:  {on: style(emulator.Inverse) << attrShift},
	8:  {on: style(emulator.Hidden) << attrShift},
	9:  {on: style(emulator.Strike) << attrShift},
	21: {underlineMask, style(emulator.UnderlineDouble) << underlineShift},
	22: {off: style(emulator.Bold|emulator.Dim) << attrShift},
	23: {off: style(emulator.Italic) << attrShift},
	24: {off: underlineMask},
	25: {off: style(emulator.Blink) << attrShift},
	27: {off: style(emulator.Inverse) << attrShift},
	28: {off: style(emulator.Hidden) << attrShift},
	29: {off: style(emulator.Strike) << attrShift},
	39: {off: fgMask},
	49: {off: bgMask},
	53: {on: style(emulator.Overline) << attrShift},
	55: {off: style(emulator.Overline) << attrShift},
}

func (p *pen) setRendition(n uint16) {
	switch {
	case n-30 < 8:
		p.style = p.style.withFg(emulator.Indexed(uint8(n - 30)))
	case n-40 < 8:
		p.style = p.style.withBg(emulator.Indexed(uint8(n - 40)))
	case n-90 < 8:
		p.style = p.style.withFg(emulator.Indexed(uint8(n - 90 + 8)))
	case n-100 < 8:
		p.style = p.style.withBg(emulator.Indexed(uint8(n - 100 + 8)))
	case int(n) < len(attributeRenditions):
		p.style = p.style&^attributeRenditions[n].off | attributeRenditions[n].on
	}
	if p.extra != nil && (n == 0 || n == 59) {
		p.setExtras(0, p.extra.link)
	}
}
