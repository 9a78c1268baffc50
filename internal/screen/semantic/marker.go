package semantic

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
)

// A program ends each frame with ESC ] 8487 ; twm ; REVISION ; MAC and BEL or ST.
const (
	markerStart = "\x1b]8487;twm;"
	maxMarker   = len(markerStart) + 16 + len(";") + 22
)

// markerScanner finds markers in a stream that is split anywhere.
type markerScanner struct{ held []byte }

// next consumes p up to the end of the next marker, and returns the text after markerStart.
// Without a marker it consumes all of p.
func (s *markerScanner) next(p []byte) (n int, body []byte) {
	for n < len(p) {
		if len(s.held) == 0 {
			i := bytes.IndexByte(p[n:], '\x1b')
			if i < 0 {
				break
			}
			n += i
		}
		b, at := p[n], len(s.held)
		n++
		switch {
		case at > len(markerStart) && (b == '\a' || b == '\x1b'):
			body, s.held = s.held[len(markerStart):], s.held[:0]
			return n, body
		case b == '\x1b':
			s.held = append(s.held[:0], b)
		case at < len(markerStart) && b != markerStart[at], at >= maxMarker:
			s.held = s.held[:0]
		default:
			s.held = append(s.held, b)
		}
	}
	return len(p), nil
}

func computeMarkerMAC(token, session string, revision uint64) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(session + ":" + strconv.FormatUint(revision, 10)))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:16])
}

// verifyMarker returns a marker's revision, or 0 if the program did not write it.
func verifyMarker(body []byte, token, session string) uint64 {
	number, mac, _ := bytes.Cut(body, []byte(";"))
	revision, err := strconv.ParseUint(string(number), 10, 64)
	if err != nil || !hmac.Equal(mac, []byte(computeMarkerMAC(token, session, revision))) {
		return 0
	}
	return revision
}
