package native

import (
	"encoding/binary"
	"slices"

	"tuitest.example/tui-test/emulator"
)

// line is a packed row. For unstyled ASCII, data is the text. Otherwise it is:
//
//	the size of the text (4 bytes), and the text as UTF-8
//	the cells' codes, if hasCodes
//	runs of styles, if hasStyles: an end column (2 bytes) and a style (8 bytes)
//
// The last run is the style of the cells past used.
type line struct {
	header
	data   []byte
	extras []extraRun
	shared bool // a snapshot holds it
}

type header struct {
	id, version uint64
	end         uint32 // in a history block, where the line's data ends
	used        uint16
	flags       rowFlags
}

type extraRun struct {
	end   int
	extra *extra
}

const (
	textSizeBytes = 4
	styleRunBytes = 10
	notPlain      = hasCodes | hasStyles
)

func (r *row) header() header {
	return header{id: r.id, version: r.version, used: uint16(r.used), flags: r.lineFlags()}
}

func (r *row) lineFlags() rowFlags {
	if r.tail != 0 {
		return r.flags&^packed | hasStyles
	}
	return r.flags &^ packed
}

// pack returns the row as a line, which is kept until the row changes. Its
// memory is then used again, unless a snapshot or an open frame may hold it.
func (t *Terminal) pack(r *row) *line {
	if r.flags&packed == 0 {
		if r.line == nil || r.line.shared || t.frame != nil {
			r.line = new(line)
		}
		t.packing = r.appendData(t.packing[:0])
		*r.line = line{header: r.header(), data: append(r.line.data[:0], t.packing...), extras: r.extraRuns()}
		r.flags |= packed
	}
	return r.line
}

func (r *row) appendData(dst []byte) []byte {
	codes := r.codes[:r.used]
	if r.flags&notPlain == 0 && r.tail == 0 {
		return append(dst, codes...)
	}
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	if r.flags&hasCodes != 0 {
		dst = r.appendText(dst)
		binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-textSizeBytes))
	} else {
		binary.LittleEndian.PutUint32(dst[start:], uint32(len(codes)))
	}
	dst = append(dst, codes...)
	if r.flags&hasStyles == 0 && r.tail == 0 {
		return dst
	}
	var current style
	if r.flags&hasStyles != 0 {
		dst, current = appendStyleRuns(dst, r.styles[:r.used])
	}
	if current != r.tail {
		dst = appendStyleRun(dst, r.used, current)
	}
	return appendStyleRun(dst, maxSide, r.tail)
}

func appendStyleRun(dst []byte, end int, s style) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(dst, uint16(end)), uint64(s))
}

// appendStyleRuns appends all but the last run, whose style it returns. It
// writes for every cell and then advances or not: a branch there would be
// mispredicted at every word of coloured text.
func appendStyleRuns(dst []byte, styles []style) (_ []byte, current style) {
	n := len(dst)
	dst = slices.Grow(dst, styleRunBytes*len(styles))
	for x, s := range styles {
		run := (*[styleRunBytes]byte)(dst[n : n+styleRunBytes : n+styleRunBytes])
		binary.LittleEndian.PutUint16(run[:], uint16(x))
		binary.LittleEndian.PutUint64(run[2:], uint64(current))
		step := 0
		if s != current {
			step = styleRunBytes
		}
		n, current = n+step, s
	}
	return dst[:n], current
}

func (r *row) appendText(dst []byte) []byte {
	if r.textCols > 0 {
		dst = append(dst, r.text...)
	}
	return r.appendUncached(dst)
}

// appendUncached appends the text of the cells from textCols on.
func (r *row) appendUncached(dst []byte) []byte {
	for x := r.textCols; x < r.used; x++ {
		switch code := r.codes[x]; {
		case code >= codeGlyph:
			dst = r.appendGlyph(dst, x)
		case code >= ' ':
			n := countPrintable(r.codes[x:r.used])
			dst = append(dst, r.codes[x:x+n]...)
			x += n - 1
		case code != codeWideTail && code != codeFiller:
			dst = append(dst, ' ')
		}
	}
	return dst
}

func (r *row) extraRuns() []extraRun {
	if r.flags&hasExtras == 0 {
		return nil
	}
	var runs []extraRun
	for x, e := range r.extras[:r.used] {
		if x+1 == r.used || r.extras[x+1] != e {
			runs = append(runs, extraRun{x + 1, e})
		}
	}
	return runs
}

func (l *line) sections() (text, codes, styleRuns []byte) {
	if l.flags&notPlain == 0 {
		return l.data, l.data, nil
	}
	size := binary.LittleEndian.Uint32(l.data)
	text, rest := l.data[textSizeBytes:][:size], l.data[textSizeBytes+size:]
	if l.flags&hasCodes == 0 {
		return text, text, rest
	}
	return text, rest[:l.used], rest[l.used:]
}

func (h header) describe() emulator.Row {
	return emulator.Row{ID: h.id, Version: h.version, Wrapped: h.flags&wrapped != 0, Narrow: h.flags&hasGlyphs == 0}
}

func (l *line) appendText(dst []byte, cols int) []byte {
	text, _, _ := l.sections()
	if l.flags&wrapped != 0 {
		return l.appendPadding(append(dst, text...), cols)
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return append(dst, text...)
}

func (l *line) appendPadding(dst []byte, cols int) []byte {
	for range cols - int(l.used) {
		dst = append(dst, ' ')
	}
	return dst
}

func (l *line) appendTabbedText(dst []byte, cols int) []byte {
	text, codes, _ := l.sections()
	if l.flags&hasCodes == 0 {
		dst = append(dst, text...)
		codes = nil
	}
	for l.flags&wrapped == 0 && len(codes) > 0 && codes[len(codes)-1] == codeBlank {
		codes = codes[:len(codes)-1]
	}
	for _, code := range codes {
		size := textSize(code)
		if code == codeTabStart {
			dst = append(dst, '\t')
		} else if code != codeTabFill {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	if l.flags&wrapped != 0 {
		return l.appendPadding(dst, cols)
	}
	return dst
}

// textSize is how many bytes of a line's text belong to a cell.
func textSize(code byte) int {
	switch {
	case code >= codeGlyph:
		return glyphSize(code)
	case code == codeWideTail, code == codeFiller:
		return 0
	}
	return 1
}

// penReader gives a line's pens from left to right.
type penReader struct {
	styles []byte
	extras []extraRun
}

// at returns the pen of column x, and the column where it next may change.
func (r *penReader) at(x int) (p pen, end int) {
	end = maxSide
	for ; len(r.styles) > 0; r.styles = r.styles[styleRunBytes:] {
		if end = int(binary.LittleEndian.Uint16(r.styles)); x < end {
			p.style = style(binary.LittleEndian.Uint64(r.styles[2:]))
			break
		}
	}
	for ; len(r.extras) > 0; r.extras = r.extras[1:] {
		if run := r.extras[0]; x < run.end {
			p.extra, end = run.extra, min(end, run.end)
			break
		}
	}
	return p, end
}

func (l *line) appendCells(dst []emulator.Cell, cols int) []emulator.Cell {
	packedText, codes, styleRuns := l.sections()
	text, pens := string(packedText), penReader{styleRuns, l.extras}
	dst = slices.Grow(dst, cols)
	for x := 0; x < cols; {
		p, end := pens.at(x)
		blank := emulator.Cell{Text: " ", Style: p.unpack()}
		for ; x < min(end, cols); x++ {
			cell := blank
			if x < len(codes) {
				cell.Kind = cellKind(codes[x])
				if size := textSize(codes[x]); cell.Kind != emulator.Filler {
					cell.Text, text = text[:size], text[size:]
				}
			}
			dst = append(dst, cell)
		}
	}
	return dst
}

func cellKind(code byte) emulator.CellKind {
	switch {
	case code >= codeWide:
		return emulator.Wide
	case code >= ' ':
		return emulator.Single
	}
	return [...]emulator.CellKind{
		codeTabStart: emulator.TabStart, codeTabFill: emulator.TabFill,
		codeFiller: emulator.Filler, codeWideTail: emulator.WideTail,
	}[code]
}

// unpack makes r a copy of the line, which must fit.
func (l *line) unpack(r *row) {
	text, codes, styleRuns := l.sections()
	pens := penReader{styleRuns, l.extras}
	r.clear(0)
	r.id, r.version = l.id, l.version
	for r.used < len(codes) {
		p, end := pens.at(r.used)
		r.claim(r.used, min(end, len(codes)), p)
	}
	tail, _ := pens.at(r.used)
	r.tail = tail.style
	r.flags |= l.flags & (hasCodes | wrapped)
	copy(r.codes, codes)
	if l.flags&hasGlyphs != 0 {
		r.useGlyphs()
		for x, code := range codes {
			if !isLong(code) && len(text) >= inlineGlyph {
				r.glyphs[x] = binary.LittleEndian.Uint32(text)
			} else if code >= codeGlyph {
				r.setCluster(x, 1, text[:glyphSize(code)])
				r.codes[x] = code
			}
			text = text[textSize(code):]
		}
	}
}
