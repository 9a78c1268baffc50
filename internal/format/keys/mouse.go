package keys

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
)

// MouseKind is what the mouse did.
type MouseKind uint8

// MouseDrag is motion with a button held, and MouseMove motion without.
const (
	MouseDown MouseKind = iota
	MouseUp
	MouseMove
	MouseDrag
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Mouse is one mouse event. X and Y are in cells, counting from zero.
type Mouse struct {
	Kind             MouseKind
	X, Y             int
	Button           int
	Alt, Ctrl, Shift bool
}

// The parts of a report's button code, from "Mouse Tracking" in xterm's ctlseqs.
const (
	noButton    = 3
	mouseShift  = 4
	mouseAlt    = 8
	mouseCtrl   = 16
	mouseMotion = 32
	mouseWheel  = 64

	printable = 32 // added to a number to make it a character
)

// ParseButton reads left, middle, right, or a raw button code. The default is left.
func ParseButton(name string) (int, error) {
	switch strings.ToLower(name) {
	case "", "left":
		return 0, nil
	case "middle":
		return 1, nil
	case "right":
		return 2, nil
	}
	n, err := strconv.ParseUint(name, 10, 8)
	if err != nil {
		return 0, fmt.Errorf("invalid mouse button %q; use left, middle, right or 0-255", name)
	}
	return int(n), nil
}

// Encode returns the report for the event, or nil if the program's mouse mode
// leaves it out. It fails if the program's encoding cannot hold the event.
func (e Mouse) Encode(m emulator.Modes) ([]byte, error) {
	if e.X < 0 || e.Y < 0 {
		return nil, fmt.Errorf("mouse position %d,%d is off the screen; columns and rows count from 0", e.X, e.Y)
	}
	if e.IsArrowKey(m) {
		return Key{code: 1, final: 'A' + byte(e.Kind-WheelUp)}.Encode(Press, m), nil
	}
	if m.Mouse < e.getMinimumMode() {
		return nil, nil
	}
	code, x, y := e.getButtonCode(m), e.X+1, e.Y+1
	switch m.MouseEncoding {
	case emulator.MouseSGRPixels:
		x = e.X*emulator.CellWidth + emulator.CellWidth/2
		y = e.Y*emulator.CellHeight + emulator.CellHeight/2
		fallthrough
	case emulator.MouseSGR:
		final := 'M'
		if e.Kind == MouseUp {
			final = 'm'
		}
		return fmt.Appendf(nil, csi+"<%d;%d;%d%c", code, x, y, final), nil
	case emulator.MouseURXVT:
		return fmt.Appendf(nil, csi+"%d;%d;%dM", printable+code, x, y), nil
	}
	limit, put := 0xff-printable, func(b []byte, c rune) []byte { return append(b, byte(c)) }
	if m.MouseEncoding == emulator.MouseUTF8 {
		limit, put = 0x7ff-printable, utf8.AppendRune
	}
	if e.X >= limit || e.Y >= limit || code > limit {
		return nil, fmt.Errorf("cannot report button %d at %d,%d: the program's mouse encoding holds only numbers below %d; use a smaller terminal",
			e.Button, e.X, e.Y, limit)
	}
	report := []byte(csi + "M")
	for _, n := range [...]int{code, x, y} {
		report = put(report, rune(printable+n))
	}
	return report, nil
}

// IsArrowKey reports whether alternate scroll mode turns the event into Up or Down.
func (e Mouse) IsArrowKey(m emulator.Modes) bool {
	return (e.Kind == WheelUp || e.Kind == WheelDown) && m.AlternateScroll && m.AlternateScreen && m.Mouse == emulator.MouseOff
}

func (e Mouse) getMinimumMode() emulator.MouseMode {
	switch e.Kind {
	case MouseDown:
		return emulator.MousePress
	case MouseDrag:
		return emulator.MouseDrag
	case MouseMove:
		return emulator.MouseMotion
	}
	return emulator.MouseClick
}

func (e Mouse) getButtonCode(m emulator.Modes) int {
	code := e.Button
	switch {
	case m.Mouse == emulator.MousePress:
		return code // this mode has no modifiers
	case e.Kind >= WheelUp:
		code = mouseWheel + int(e.Kind-WheelUp)
	case e.Kind == MouseMove:
		code = mouseMotion | noButton
	case e.Kind == MouseDrag:
		code |= mouseMotion
	case e.Kind == MouseUp && m.MouseEncoding != emulator.MouseSGR && m.MouseEncoding != emulator.MouseSGRPixels:
		code = noButton // only SGR identifies the released button
	}
	if e.Shift {
		code |= mouseShift
	}
	if e.Alt {
		code |= mouseAlt
	}
	if e.Ctrl {
		code |= mouseCtrl
	}
	return code
}

// DecodeSGRMouse is the inverse of Encode for the SGR encoding.
func DecodeSGRMouse(report string) (e Mouse, ok bool) {
	var code int
	var final rune
	if _, err := fmt.Sscanf(report, "\x1b[<%d;%d;%d%c", &code, &e.X, &e.Y, &final); err != nil || code < 0 {
		return e, false
	}
	e.X, e.Y, e.Button = e.X-1, e.Y-1, code&^(mouseShift|mouseAlt|mouseCtrl|mouseMotion)
	e.Shift, e.Alt, e.Ctrl = code&mouseShift != 0, code&mouseAlt != 0, code&mouseCtrl != 0
	switch {
	case final == 'm':
		e.Kind = MouseUp
	case e.Button&^noButton == mouseWheel:
		e.Kind = WheelUp + MouseKind(e.Button-mouseWheel)
	case code&mouseMotion != 0 && e.Button == noButton:
		e.Kind = MouseMove
	case code&mouseMotion != 0:
		e.Kind = MouseDrag
	}
	return e, true
}
