package emulator

// Modes are the switches that a program sets and that matter outside the
// emulator, mostly because they decide how input is encoded.
type Modes struct {
	AlternateScreen       bool // 47, 1047, 1049
	AlternateScroll       bool // 1007: there, the wheel sends arrow keys
	ApplicationCursorKeys bool // DECCKM
	ApplicationKeypad     bool // DECKPAM, DECNKM
	BracketedPaste        bool // 2004
	ColorSchemeUpdates    bool // 2031
	FocusEvents           bool // 1004
	InBandResize          bool // 2048
	Insert                bool // IRM
	Newline               bool // LNM: Enter sends CR LF
	Origin                bool // DECOM
	ReverseVideo          bool // DECSCNM
	Wraparound            bool // DECAWM

	Mouse           MouseMode
	MouseEncoding   MouseEncoding
	KittyFlags      uint8 // the top of the showing screen's stack
	ModifyOtherKeys uint8 // xterm's level, 0 to 2
}

// MouseMode says which mouse events the program asked for.
type MouseMode uint8

// Each mouse mode reports all that the one before it does.
const (
	MouseOff    MouseMode = iota
	MousePress            // 9: presses only
	MouseClick            // 1000: presses, releases and the wheel
	MouseDrag             // 1002: motion while a button is down
	MouseMotion           // 1003: all motion
)

// MouseEncoding is the form that mouse reports take.
type MouseEncoding uint8

// The mouse encodings.
const (
	MouseX10       MouseEncoding = iota // one byte a number
	MouseUTF8                           // 1005
	MouseSGR                            // 1006
	MouseURXVT                          // 1015
	MouseSGRPixels                      // 1016
)

// A cell's size in pixels, as reported to programs.
const (
	CellWidth  = 10
	CellHeight = 21
)
