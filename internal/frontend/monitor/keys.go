package monitor

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/protocol"
)

// escapeSequenceTimeout is how long the rest of a key's bytes may take to arrive.
const escapeSequenceTimeout = 20 * time.Millisecond

// key is the bytes of one key or report from the console.
type key struct {
	bytes  string
	pasted bool
}

// keyDecoder splits the console's input into keys.
type keyDecoder struct {
	pending string // the start of a key
	pasting bool
}

// decode holds back a last key that may be incomplete, unless this is final.
func (d *keyDecoder) decode(p []byte, final bool) (decoded []key) {
	pieces := keys.TextKeys(d.pending + string(p))
	if d.pending = ""; !final && len(pieces) > 0 && isIncomplete(pieces[len(pieces)-1]) {
		pieces, d.pending = pieces[:len(pieces)-1], pieces[len(pieces)-1]
	}
	for _, piece := range pieces {
		d.pasting = piece == ansi.BracketedPasteStart || d.pasting && piece != ansi.BracketedPasteEnd
		decoded = append(decoded, key{piece, d.pasting})
	}
	return decoded
}

func isIncomplete(piece string) bool {
	if rest, isCSI := strings.CutPrefix(piece, "\x1b["); isCSI {
		return rest == "" || rest[len(rest)-1] < '@'
	}
	return piece == "\x1b" || piece == "\x1bO" || !utf8.FullRuneInString(piece)
}

func (k key) isQuit() bool {
	return !k.pasted && (k.bytes == "q" || k.bytes == "\x1b" || k.bytes == "\x03")
}

// isDetach recognises Ctrl+] in the legacy, modifyOtherKeys and kitty encodings.
func (k key) isDetach() bool {
	const ctrl, locks = 4, 64 | 128
	if k.pasted {
		return false
	}
	params, isCSI := strings.CutPrefix(k.bytes, "\x1b[")
	if params, isKitty := strings.CutSuffix(params, "u"); isCSI && isKitty {
		fields := append(strings.Split(params, ";"), "")
		codes := strings.Split(fields[0], ":") // the key, shifted, and in the base layout
		mods, event, _ := strings.Cut(fields[1], ":")
		n, _ := strconv.Atoi(mods)
		return (codes[0] == "93" || len(codes) == 3 && codes[2] == "93") && (n-1)&^locks == ctrl && event != "3"
	}
	return k.bytes == "\x1d" || k.bytes == "\x1b[27;5;93~"
}

// encodeForProgram returns the bytes that the program gets for a key. A mouse report
// is moved inside the border, and put in the program's encoding.
func (k key) encodeForProgram(f *protocol.Frame, shown protocol.Size) []byte {
	if k.pasted || !strings.HasPrefix(k.bytes, "\x1b[<") {
		return []byte(k.bytes)
	}
	e, ok := keys.DecodeSGRMouse(k.bytes)
	x, y := e.X-1, e.Y-1
	e.X, e.Y = min(max(x, 0), shown.Cols-1), min(max(y, 0), shown.Rows-1)
	// A drag that leaves the screen must still end.
	if !ok || (e.X != x || e.Y != y) && e.Kind != keys.MouseUp && e.Kind != keys.MouseDrag {
		return nil
	}
	e.X, e.Y = e.X+f.Left, e.Y+f.Top
	report, _ := e.Encode(emulator.Modes{ // as in xterm, an event that the encoding cannot represent is dropped
		Mouse: emulator.FindMouseMode(f.Input.Mouse), MouseEncoding: emulator.FindMouseEncoding(f.Input.MouseEncoding),
	})
	return report
}
