package emulator

import "fmt"

// Color is a cell's colour as the program named it: the default (the zero
// value), a palette index, or true colour.
type Color uint32

const (
	colorIndexed Color = 1 << 24
	colorTrue    Color = 2 << 24
)

// Indexed is palette slot n.
func Indexed(n uint8) Color { return colorIndexed | Color(n) }

// TrueColor is the colour c, whatever the palette.
func TrueColor(c RGB) Color { return colorTrue | Color(c.R)<<16 | Color(c.G)<<8 | Color(c.B) }

// Index returns the palette slot of an indexed colour.
func (c Color) Index() (uint8, bool) { return uint8(c), c&colorIndexed != 0 }

// RGB returns the components of a true colour.
func (c Color) RGB() (RGB, bool) {
	return RGB{uint8(c >> 16), uint8(c >> 8), uint8(c)}, c&colorTrue != 0
}

// RGB is a colour as it is painted.
type RGB struct{ R, G, B uint8 }

// String gives the form #rrggbb.
func (c RGB) String() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Palette says how indexed and default colours are painted.
type Palette struct {
	Foreground, Background, Cursor RGB
	Slots                          [256]RGB
}

// Resolve returns how c is painted, or def if c is the default colour.
func (p *Palette) Resolve(c Color, def RGB) RGB {
	if n, ok := c.Index(); ok {
		return p.Slots[n]
	}
	if rgb, ok := c.RGB(); ok {
		return rgb
	}
	return def
}

// IsLight reports whether the background's luma (ITU-R BT.601) is above one half.
func (p *Palette) IsLight() bool {
	c := p.Background
	return 299*int(c.R)+587*int(c.G)+114*int(c.B) > 1000*255/2
}

// DefaultPalette has the sixteen VGA colours, then xterm's cube and greys.
func DefaultPalette() Palette {
	silver := RGB{0xc0, 0xc0, 0xc0}
	p := Palette{Foreground: silver, Cursor: silver}
	for n := range uint8(8) {
		r, g, b := n&1, n>>1&1, n>>2&1
		p.Slots[n] = RGB{r * 0x80, g * 0x80, b * 0x80}
		p.Slots[n+8] = RGB{r * 0xff, g * 0xff, b * 0xff}
	}
	p.Slots[7], p.Slots[8] = silver, RGB{0x80, 0x80, 0x80}
	levels := [6]uint8{0, 95, 135, 175, 215, 255}
	for n := range 216 {
		p.Slots[16+n] = RGB{levels[n/36], levels[n/6%6], levels[n%6]}
	}
	for n := range uint8(24) {
		grey := 8 + 10*n
		p.Slots[232+n] = RGB{grey, grey, grey}
	}
	return p
}
