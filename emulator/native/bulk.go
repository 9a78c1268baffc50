package native

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v3/graphemes"
)

// Most output is runs of ordinary text. These paths draw a run at once, with the
// same result as printChar gives a character at a time.

const (
	wordSize = 8
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// findUnprintable sets the high bit of the first byte of word that is not printable
// ASCII, and of none before it.
func findUnprintable(word uint64) uint64 {
	return ((word - ' '*eachByte) | (word + eachByte) | word) & highBits
}

func isPrintable(b byte) bool { return b-' ' <= '~'-' ' }

// countPrintable counts the printable ASCII at the start of p.
func countPrintable(p []byte) int {
	n := 0
	for ; n+wordSize <= len(p); n += wordSize {
		if stop := findUnprintable(binary.LittleEndian.Uint64(p[n:])); stop != 0 {
			return n + bits.TrailingZeros64(stop)/8
		}
	}
	for n < len(p) && isPrintable(p[n]) {
		n++
	}
	return n
}

// copyPrintable copies the printable ASCII at the start of src, in whole words, and counts it. It
// may overwrite the rest of the last word of dst.
func copyPrintable(dst, src []byte) int {
	n, last := 0, min(len(dst), len(src))-wordSize
	for ; n <= last; n += wordSize {
		word := binary.LittleEndian.Uint64(src[n : n+wordSize : n+wordSize])
		binary.LittleEndian.PutUint64(dst[n:n+wordSize:n+wordSize], word)
		if stop := findUnprintable(word); stop != 0 {
			return n + bits.TrailingZeros64(stop)/8
		}
	}
	return n
}

// printLines prints the ASCII at the start of p, and continues with further lines while the fast
// path applies. It returns the count of bytes consumed.
func (t *Terminal) printLines(p []byte) int {
	if t.charsets.active() {
		t.printChar(t.charsets.translate(rune(p[0])))
		return 1
	}
	rest := p
	for simple := t.modes&modeInsert == 0 && t.fullWidth() && t.extra == nil; simple; {
		r, x := t.visible[t.y], t.x
		if t.wrapPending || r.codes == nil || r.flags&hasExtras != 0 {
			break
		}
		var n int
		if x == r.used {
			if n = min(copyPrintable(r.codes[x:], rest), t.cols-x); n == 0 {
				break
			}
			if t.style != 0 || r.flags&hasStyles != 0 {
				r.appendStyles(n, t.style)
			}
			r.used = x + n
		} else {
			if n = countPrintable(rest[:min(len(rest), t.cols-x)]); n == 0 {
				break
			}
			r.claim(x, x+n, t.pen)
			copy(r.codes[x:], rest[:n])
		}
		r.version, r.flags = t.feeds, r.flags&^packed
		if after := rest[n:]; startsWithNewline(after) {
			t.x, t.last, rest = 0, 0, after[2:]
			t.index()
			if n < wordSize {
				rest = t.scrollShortLines(rest)
			}
			continue
		}
		t.advance(n, t.cols-1)
		t.last, rest = classVisible, rest[n:]
		if !t.wrapPending || t.modes&modeAutowrap == 0 || len(rest) == 0 || !isPrintable(rest[0]) {
			return len(p) - len(rest)
		}
		t.wrap()
	}
	if len(rest) < len(p) {
		return len(p) - len(rest)
	}
	// One row at a time, as the next may be able to take the path above.
	n := countPrintable(p[:min(len(p), t.cols)])
	t.drawASCII(p[:n])
	return n
}

func startsWithNewline(p []byte) bool { return len(p) >= 2 && p[0] == '\r' && p[1] == '\n' }

// scrollShortLines prints whole lines of up to a word each, such as numbers, on the empty bottom
// row of the main screen, and returns the rest of p. Scrolling dominates their cost, so the rows
// are used as a ring buffer and rotated once.
func (t *Terminal) scrollShortLines(p []byte) []byte {
	rows := t.visible
	r := rows[len(rows)-1]
	if t.y != len(rows)-1 || t.margins.top != 0 || t.margins.bottom != t.y || t.grid != &t.main ||
		t.style != 0 || t.cols < wordSize || r.used != 0 || r.flags != 0 || r.tail != 0 {
		return p
	}
	turned, at := 0, 0
	for at+wordSize+2 <= len(p) && len(r.codes) >= wordSize {
		line := (*[wordSize + 2]byte)(p[at : at+wordSize+2 : at+wordSize+2])
		word := binary.LittleEndian.Uint64(line[:])
		n := bits.TrailingZeros64(findUnprintable(word)) / 8
		if line[n] != '\r' || line[n+1] != '\n' {
			break
		}
		binary.LittleEndian.PutUint64(r.codes, word)
		r.used, r.version, at = n, t.feeds, at+n+2

		r = rows[turned]
		if turned++; turned == len(rows) {
			turned = 0
		}
		if !t.history.pushShortRow(r) {
			t.history.pushRow(r)
		}
		t.renew(r, 0)
	}
	for range turned {
		t.slide()
	}
	return p[at:]
}

// printUnicode prints the valid text at the start of p that fits in the row. It
// returns the bytes taken, which may be none.
func (t *Terminal) printUnicode(p []byte) int {
	if t.charsets.active() || t.modes&modeInsert != 0 || t.last&classJoining != 0 {
		return 0
	}
	if t.wrapPending {
		if char, size := utf8.DecodeRune(p); t.modes&modeAutowrap == 0 || !cachedClass(char).standsAlone(class(size)) {
			return 0
		}
		t.wrap()
	}
	x, limit := t.x, t.rightLimit()
	r := t.edit(t.y)
	into := r
	if x != r.used {
		into = t.scratchRow() // claim must still see the old cells
	}
	into.extend(0)
	into.useGlyphs()
	var size, width int
	if p[0] == 0xe2 { // as every box drawing character starts
		size, width = decodeBoxes(into.codes[x:limit+2], into.glyphs[x:], p)
	}
	end, last := x+width, classVisible
	for {
		n, width := decodeRun(into.codes[end:limit+2], into.glyphs[end:], p[size:])
		if n == 0 {
			break
		}
		size, end, last = size+n, end+width, classVisible
		if into != r || size == len(p) || p[size] < utf8.RuneSelf {
			break
		}
		n, width = r.joinCluster(p, size, end, limit)
		if n == 0 {
			break
		}
		size, end, last = size+n, end+width, classVisible|classJoining
	}
	if size == 0 {
		return 0
	}
	if into == r {
		r.cacheText(p[:size], end-x)
	}
	r.claim(x, end, t.pen)
	if into != r {
		r.useGlyphs()
		copy(r.codes[x:end], into.codes[x:])
		copy(r.glyphs[x:end], into.glyphs[x:])
	}
	t.advance(end-x, limit)
	t.last = last
	return size
}

// joinCluster consumes the characters that join the one just decoded, which ends at byte size of p
// and before column end. It returns the bytes and columns added, or none if the cluster needs the
// slow path.
func (r *row) joinCluster(p []byte, size, end, limit int) (n, added int) {
	x := end - 1
	if r.codes[x] == codeWideTail {
		x--
	}
	start, width := size-textSize(r.codes[x]), end-x
	text := p[start:min(len(p), start+maxCluster)]
	total, _, _ := graphemes.SplitFunc(text, false)
	if total <= size-start || x+1 >= limit || len(r.long) > r.longLimit()-maxCluster {
		return 0, 0
	}
	for at := size - start; at < total; {
		char, charSize := utf8.DecodeRune(text[at:])
		if char == utf8.RuneError {
			return 0, 0
		}
		if c := classOf(char); width == 1 && widens(text[:at], char, c) {
			width = 2
		}
		at += charSize
	}
	r.setCluster(x, width, text[:total])
	return start + total - size, x + width - end
}

// decodeBoxes is a quicker decodeRun for borders and their padding. It takes only
// the box drawing characters, U+2500 to U+257F, and words of printable ASCII.
func decodeBoxes(codes []byte, glyphs []uint32, p []byte) (size, width int) {
	for size+wordSize <= len(p) && width+1 < len(codes) {
		word := binary.LittleEndian.Uint64(p[size : size+wordSize : size+wordSize])
		if word&0xc0feff == 0x8094e2 {
			codes[width], glyphs[width] = glyphCode(3, 1), uint32(word)
			size, width = size+3, width+1
			continue
		}
		if !isPrintable(byte(word)) || width+wordSize >= len(codes) {
			break
		}
		binary.LittleEndian.PutUint64(codes[width:], word)
		n := bits.TrailingZeros64(findUnprintable(word)) / 8
		size, width = size+n, width+n
	}
	return size, width
}

// decodeRun fills cells from p, all but the last, which is spare. It stops at a
// control, at anything invalid, and at a character that may join another or has
// no class yet.
func decodeRun(codes []byte, glyphs []uint32, p []byte) (size, width int) {
	room := len(codes) - 1
	rest := p
	for len(rest) > utf8.UTFMax && width < room {
		word := binary.LittleEndian.Uint32(rest)
		var c class
		// The size in a class tells a character from an overlong form of it.
		switch {
		case word&0xc0c0f0 == 0x8080e0:
			if c = cachedClass(rune(word&0x0f<<12 | word&0x3f00>>2 | word&0x3f0000>>16)); !c.standsAlone(3) {
				return len(p) - len(rest), width
			}
			rest = rest[3:]
		case isPrintable(byte(word)):
			codes[width], rest = byte(word), rest[1:]
			width++
			continue
		case word&0xc0e0 == 0x80c0:
			if c = cachedClass(rune(word&0x1f<<6 | word&0x3f00>>8)); !c.standsAlone(2) {
				return len(p) - len(rest), width
			}
			rest = rest[2:]
		case word&0xc0c0c0fc == 0x808080f0:
			if c = cachedClass(rune(word&3<<18 | word&0x3f00<<4 | word&0x3f0000>>10 | word&0x3f000000>>24)); !c.standsAlone(4) {
				return len(p) - len(rest), width
			}
			rest = rest[4:]
		default:
			return len(p) - len(rest), width
		}
		codes[width], codes[width+1], glyphs[width] = byte(c&^classEmoji), codeWideTail, word
		width += int(c>>6) - 1
	}
	if width > room { // the last character is wide, and does not fit
		return len(p) - len(rest) - glyphSize(codes[room-1]), room - 1
	}
	return len(p) - len(rest), width
}
