package xterm

import (
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
)

func (w *Window) editPalette() *emulator.Palette {
	w.Palette = new(*w.Palette)
	return w.Palette
}

// SetProfile replaces the profile. Colours that the program has overridden stay.
func (w *Window) SetProfile(profile emulator.Palette) {
	palette := w.editPalette()
	for n, color := range palette.Slots {
		if color == w.profile.Slots[n] {
			palette.Slots[n] = profile.Slots[n]
		}
	}
	for n := range dynamicColorNames {
		if color := getDynamicColor(palette, n); *color == *getDynamicColor(w.profile, n) {
			*color = *getDynamicColor(&profile, n)
		}
	}
	w.profile = &profile
}

// ListChangedColors implements emulator.DrawingState.ChangedColors.
func (w *Window) ListChangedColors() (names []string) {
	for n, name := range dynamicColorNames {
		if *getDynamicColor(w.Palette, n) != *getDynamicColor(w.profile, n) {
			names = append(names, name)
		}
	}
	if w.Palette.Slots != w.profile.Slots {
		names = append(names, "palette")
	}
	return names
}

// ReportColorScheme answers DSR 996, and is the notification of mode 2031.
func (w *Window) ReportColorScheme() {
	if w.profile.IsLight() {
		w.Reply("\x1b[?997;2n")
	} else {
		w.Reply("\x1b[?997;1n")
	}
}

// dynamicColorNames are the colours of OSC 10, 11 and 12.
var dynamicColorNames = [...]string{"foreground", "background", "cursor"}

// The colour table is the palette's slots and then xterm's special colours, for
// bold, underlined, blinking, inverse and italic text. As by default in xterm,
// those are remembered but not painted.
const (
	firstSpecial  = len(emulator.Palette{}.Slots)
	specialColors = 5
)

// findTableEntry returns the colour that number names, counting from first, or nil.
// The palette must be being edited.
func (w *Window) findTableEntry(first int, number string) (n int, color *emulator.RGB) {
	n, err := strconv.Atoi(number)
	switch {
	case err != nil || n < 0 || n >= firstSpecial+specialColors-first:
		return 0, nil
	case first+n < firstSpecial:
		return n, &w.Palette.Slots[n]
	}
	return n, &w.special[first+n-firstSpecial]
}

// handleTableCommand handles OSC 4 and 5: a list of numbers, each followed by a colour or "?".
func (w *Window) handleTableCommand(command string, first int, args, terminator string) {
	w.editPalette()
	for args != "" {
		var number, spec string
		number, args, _ = strings.Cut(args, ";")
		spec, args, _ = strings.Cut(args, ";")
		n, color := w.findTableEntry(first, number)
		if color == nil {
			return
		}
		w.setOrReport(color, command+";"+strconv.Itoa(n), spec, terminator)
	}
}

// handleDynamicColorCommand handles OSC 10+n. Further arguments go to the next colours.
func (w *Window) handleDynamicColorCommand(n int, args, terminator string) {
	palette := w.editPalette()
	for ; n < 3 && args != ""; n++ {
		var spec string
		spec, args, _ = strings.Cut(args, ";")
		w.setOrReport(getDynamicColor(palette, n), strconv.Itoa(10+n), spec, terminator)
	}
}

func getDynamicColor(p *emulator.Palette, n int) *emulator.RGB {
	return [...]*emulator.RGB{&p.Foreground, &p.Background, &p.Cursor}[n]
}

func (w *Window) setOrReport(color *emulator.RGB, name, spec, terminator string) {
	if spec == "?" {
		w.Reply("\x1b]%s;rgb:%04x/%04x/%04x%s", name, int(color.R)*0x101, int(color.G)*0x101, int(color.B)*0x101, terminator)
	} else if parsed, ok := parseColor(spec); ok {
		*color = parsed
	}
}

// resetTable handles OSC 104 and 105. An empty list means all from first on.
func (w *Window) resetTable(first int, list string) {
	palette := w.editPalette()
	if list == "" {
		copy(palette.Slots[first:], w.profile.Slots[first:])
		w.resetSpecial()
	}
	for number := range strings.SplitSeq(list, ";") {
		switch n, color := w.findTableEntry(first, number); {
		case color == nil:
		case first+n < firstSpecial:
			*color = w.profile.Slots[n]
		default:
			*color = w.profile.Foreground
		}
	}
}

func (w *Window) resetSpecial() {
	for i := range w.special {
		w.special[i] = w.profile.Foreground
	}
}

// parseColor reads XParseColor's two hexadecimal forms, with one to four digits
// a channel. In rgb:r/g/b they are scaled; in #rgb they are the high bits.
func parseColor(spec string) (emulator.RGB, bool) {
	var channels []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		channels = strings.SplitN(digits, "/", 4)
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok {
		if n := len(digits) / 3; len(digits)%3 == 0 {
			channels = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
		}
	}
	if len(channels) != 3 {
		return emulator.RGB{}, false
	}
	var rgb [3]uint8
	for i, channel := range channels {
		value, err := strconv.ParseUint(channel, 16, 16)
		if err != nil || len(channel) > 4 {
			return emulator.RGB{}, false
		}
		bits := 4 * len(channel)
		if scaled {
			rgb[i] = uint8(value * 0xffff / (1<<bits - 1) >> 8)
		} else {
			rgb[i] = uint8(value << (16 - bits) >> 8)
		}
	}
	return emulator.RGB{R: rgb[0], G: rgb[1], B: rgb[2]}, true
}
