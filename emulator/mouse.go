package emulator

import "slices"

var (
	mouseModeNumbers     = [...]int{MousePress: 9, MouseClick: 1000, MouseDrag: 1002, MouseMotion: 1003}
	mouseEncodingNumbers = [...]int{MouseUTF8: 1005, MouseSGR: 1006, MouseURXVT: 1015, MouseSGRPixels: 1016}
)

// FindMouseMode returns the mode that private mode n turns on, or MouseOff.
func FindMouseMode(n int) MouseMode {
	return MouseMode(max(slices.Index(mouseModeNumbers[:], n), 0))
}

// FindMouseEncoding returns the encoding that private mode n turns on, or MouseX10.
func FindMouseEncoding(n int) MouseEncoding {
	return MouseEncoding(max(slices.Index(mouseEncodingNumbers[:], n), 0))
}

// Number is the private mode that turns m on, or 0.
func (m MouseMode) Number() int { return mouseModeNumbers[m] }

// Number is the private mode that turns e on, or 0.
func (e MouseEncoding) Number() int { return mouseEncodingNumbers[e] }
