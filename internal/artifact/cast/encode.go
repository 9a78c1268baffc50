package cast

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"time"

	simd "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding/unicode"

	"tuitest.example/tui-test/internal/sys/utf8x"
)

// encoder turns events into lines. Every byte that a program prints passes
// through here, and encoding/json would take longer than the emulator does.
type encoder struct {
	out      []byte
	partial  []byte        // the start of a character that the next output completes
	relative bool          // write each time as the interval since lastTime, as v3 does
	lastTime time.Duration // of the last event written
}

func (e *encoder) appendEvent(timestamp time.Duration, code byte, data []byte) {
	if code == codeOutput {
		if len(e.partial) > 0 {
			data = append(e.partial, data...)
		}
		complete, suffix := utf8x.CutIncompleteSuffix(data)
		if data, e.partial = complete, slices.Clone(suffix); len(data) == 0 {
			return
		}
	}
	seconds := timestamp.Seconds()
	if e.relative {
		seconds = (timestamp - e.lastTime).Seconds()
	}
	e.lastTime = timestamp
	e.out = append(e.out, '[')
	e.out = strconv.AppendFloat(e.out, seconds, 'f', 6, 64)
	e.out = append(e.out, ',', '"', code, '"', ',', '"')
	e.out = append(appendEscaped(e.out, data), '"', ']', '\n')
}

// appendRepaint appends the events that replace missing output. screen is a
// size, a space, and the sequences that draw it.
func (e *encoder) appendRepaint(timestamp time.Duration, label string, screen []byte) {
	size, drawing, _ := bytes.Cut(screen, []byte(" "))
	e.partial = nil
	e.appendEvent(timestamp, codeMarker, []byte(label))
	e.appendEvent(timestamp, codeResize, size)
	e.appendEvent(timestamp, codeOutput, append([]byte("\x18"), drawing...)) // CAN aborts a truncated sequence
}

// appendEscaped appends p as the inside of a JSON string, eight bytes at a step.
func appendEscaped(out, p []byte) []byte {
	if !simd.Valid(p) {
		// This produces as many U+FFFD as the emulator does, so columns are preserved. It cannot fail.
		p, _ = unicode.UTF8.NewDecoder().Bytes(p)
	}
	const longest = len(`\u001b`)
	n := len(out)
	out = slices.Grow(out, longest*len(p)+8)
	out = out[:cap(out)]
	for len(p) > 0 {
		if len(p) >= 8 {
			word := binary.LittleEndian.Uint64(p)
			binary.LittleEndian.PutUint64(out[n:], word)
			special := findSpecialBytes(word)
			if special == 0 {
				n, p = n+8, p[8:]
				continue
			}
			plain := bits.TrailingZeros64(special) / 8
			n, p = n+plain, p[plain:]
		}
		switch c := p[0]; {
		case c == '\n':
			out[n], out[n+1], n = '\\', 'n', n+2
		case c == '\r':
			out[n], out[n+1], n = '\\', 'r', n+2
		case c < ' ':
			binary.LittleEndian.PutUint32(out[n:], '\\'|'u'<<8|'0'<<16|'0'<<24)
			out[n+4], out[n+5], n = '0'+c>>4, "0123456789abcdef"[c&15], n+longest
		case c == '"' || c == '\\':
			out[n], out[n+1], n = '\\', c, n+2
		default:
			out[n], n = c, n+1
		}
		p = p[1:]
	}
	return out[:n]
}

// findSpecialBytes sets the top bit of the first byte that is a control, a quote or
// a backslash, and of no byte before it.
func findSpecialBytes(w uint64) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	return ((w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) &^ w & tops
}
