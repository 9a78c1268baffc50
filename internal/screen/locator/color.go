package locator

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
)

// Color is a colour as a user names it: the default, a palette slot or RGB.
type Color emulator.Color

var colorNames = [16]string{
	"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white",
	"bright_black", "bright_red", "bright_green", "bright_yellow",
	"bright_blue", "bright_magenta", "bright_cyan", "bright_white",
}

// ColorNames lists the names of the first sixteen palette slots, in order.
func ColorNames() []string { return slices.Clone(colorNames[:]) }

// ParseColor reads default, a name such as bright_red, a slot from 0 to 255,
// #rrggbb or r,g,b.
func ParseColor(text string) (Color, error) {
	s := strings.ToLower(strings.TrimSpace(text))
	if s == "default" {
		return 0, nil
	}
	if n, err := strconv.ParseUint(s, 10, 8); err == nil {
		return Color(emulator.Indexed(uint8(n))), nil
	}
	name := s
	if rest, ok := strings.CutPrefix(s, "bright"); ok {
		name = "bright_" + strings.TrimLeft(rest, "_- ")
	}
	if n := slices.Index(colorNames[:], name); n >= 0 {
		return Color(emulator.Indexed(uint8(n))), nil
	}
	if c, ok := parseChannels(s); ok && len(c) == 3 {
		return Color(emulator.TrueColor(emulator.RGB{R: c[0], G: c[1], B: c[2]})), nil
	}
	return 0, fmt.Errorf("color must be default, a name such as red or bright_red, 0-255, #rrggbb or r,g,b; got %q", text)
}

func parseChannels(s string) (channels []byte, ok bool) {
	if digits, isHex := strings.CutPrefix(s, "#"); isHex {
		channels, err := hex.DecodeString(digits)
		return channels, err == nil
	}
	for part := range strings.SplitSeq(s, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(part), 10, 8)
		if err != nil {
			return nil, false
		}
		channels = append(channels, byte(n))
	}
	return channels, true
}

// Resolve returns how c is painted. It reports false for the default colour.
func (c Color) Resolve(p *emulator.Palette) (emulator.RGB, bool) {
	return p.Resolve(emulator.Color(c), emulator.RGB{}), c != 0
}

// String returns a form that ParseColor reads back.
func (c Color) String() string {
	if n, ok := emulator.Color(c).Index(); ok {
		if int(n) < len(colorNames) {
			return colorNames[n]
		}
		return strconv.Itoa(int(n))
	}
	if rgb, ok := emulator.Color(c).RGB(); ok {
		return rgb.String()
	}
	return "default"
}

// matches compares c with a cell's colour; def is how the default is painted.
// RGB is compared as painted, and a slot by number.
func (c Color) matches(cell emulator.Color, p *emulator.Palette, def emulator.RGB) bool {
	if expected, ok := emulator.Color(c).RGB(); ok {
		return p.Resolve(cell, def) == expected
	}
	if rgb, ok := cell.RGB(); ok {
		cell = emulator.Indexed(findNearestSlot(rgb))
	}
	return cell == emulator.Color(c)
}

// findNearestSlot quantises to xterm's colour cube and grey ramp.
func findNearestSlot(c emulator.RGB) uint8 {
	if c.R == c.G && c.G == c.B {
		switch {
		case c.R < 8:
			return 16
		case c.R > 248:
			return 231
		}
		return 232 + uint8((int(c.R)-8)*24/247)
	}
	level := func(v uint8) uint8 {
		switch {
		case v < 48:
			return 0
		case v < 115:
			return 1
		}
		return (v - 35) / 40
	}
	return 16 + 36*level(c.R) + 6*level(c.G) + level(c.B)
}
