package scene

import (
	"math"

	"tuitest.example/tui-test/emulator"
)

// Mix interpolates from a to b by fraction.
func Mix(a, b emulator.RGB, fraction float64) emulator.RGB {
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-fraction) + float64(b)*fraction + 0.5) }
	return emulator.RGB{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B)}
}

// GetContrastingColor returns black or white, whichever shows better on c.
func GetContrastingColor(c emulator.RGB) emulator.RGB {
	if luma := 0.299*float64(c.R) + 0.587*float64(c.G) + 0.114*float64(c.B); luma > 128 {
		return emulator.RGB{}
	}
	return emulator.RGB{R: 0xff, G: 0xff, B: 0xff}
}

// minContrast is the WCAG contrast ratio of xterm's blue on black.
const minContrast = 2.2

// getLegibleColor returns xterm's red or blue in place of the default palette's,
// which are too dark to read on a dark background. The palette itself keeps the
// VGA values, because assertions match against them.
func getLegibleColor(color emulator.Color, resolved, background emulator.RGB) emulator.RGB {
	var replacement emulator.RGB
	switch {
	case color == emulator.Indexed(1) && resolved == emulator.RGB{R: 0x80}:
		replacement = emulator.RGB{R: 0xcd}
	case color == emulator.Indexed(4) && resolved == emulator.RGB{B: 0x80}:
		replacement = emulator.RGB{B: 0xee}
	default:
		return resolved
	}
	if ratio := GetContrastRatio(resolved, background); ratio < min(minContrast, GetContrastRatio(replacement, background)) {
		return replacement
	}
	return resolved
}

// GetContrastRatio returns the WCAG 2 contrast ratio of two colours, from 1 to 21.
func GetContrastRatio(a, b emulator.RGB) float64 {
	first, second := getLuminance(a)+0.05, getLuminance(b)+0.05
	return max(first, second) / min(first, second)
}

func getLuminance(c emulator.RGB) float64 {
	linearize := func(channel uint8) float64 {
		value := float64(channel) / 0xff
		if value <= 0.04045 {
			return value / 12.92
		}
		return math.Pow((value+0.055)/1.055, 2.4)
	}
	return 0.2126*linearize(c.R) + 0.7152*linearize(c.G) + 0.0722*linearize(c.B)
}
