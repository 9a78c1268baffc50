package native

import "encoding/binary"

// A cell's code is one byte: the character itself if it is printable ASCII, or
// else one of these.
const (
	codeBlank byte = iota // never drawn in, or erased
	codeTabStart
	codeTabFill
	codeFiller
	codeWideTail

	// codeGlyph marks any other cluster. The low bits hold its size in bytes, less one.
	codeGlyph byte = 0x80
	codeWide  byte = 0x40 | codeGlyph

	maxCluster  = 64 // bytes
	inlineGlyph = 4  // clusters up to this size are held in row.glyphs itself
)

func glyphCode(size, width int) byte { return codeGlyph | byte(width-1)<<6 | byte(size-1) }

func glyphSize(code byte) int { return int(code&^codeWide) + 1 }

// rowFlags records which of a row's planes are in use, and the row's state.
type rowFlags uint8

const (
	hasCodes  rowFlags = 1 << iota // some cell is not printable ASCII
	hasGlyphs                      // some cell is a codeGlyph or a codeFiller
	hasStyles
	hasExtras
	wrapped
	packed // row.line is up to date
)

// rowSlack lets cells be written eight at a time without a bounds check at the row's end.
const rowSlack = wordSize

// row is a row of the live screen. Its cells are split into planes, each
// allocated when first needed, so that plain text costs a byte a cell.
//
// The planes mean something only below used. The other cells are blanks in the
// style tail, which makes clearing a row free.
type row struct {
	codes []byte
	used  int
	tail  style
	flags rowFlags
	cols  int

	id, version uint64

	styles []style
	extras []*extra
	glyphs []uint32 // a cluster's UTF-8, or its offset in long
	long   []byte

	// text is the UTF-8 of the first textCols cells, kept as it was printed so
	// that packing need not encode them again.
	text     []byte
	textCols int

	line *line
}

func (r *row) clear(tail style) { r.used, r.textCols, r.flags, r.tail = 0, 0, 0, tail }

// cacheText takes the text of the next n cells after the used ones.
func (r *row) cacheText(text []byte, n int) {
	if r.textCols == 0 {
		r.text = r.text[:0]
	}
	r.text = append(r.appendUncached(r.text), text...)
	r.textCols = r.used + n
}

// uncache is called before the text changes from column x on.
func (r *row) uncache(x int) {
	if x < r.textCols {
		r.textCols = 0
	}
}

func (r *row) code(x int) byte {
	if x < r.used {
		return r.codes[x]
	}
	return codeBlank
}

func (r *row) style(x int) style {
	switch {
	case x >= r.used:
		return r.tail
	case r.flags&hasStyles != 0:
		return r.styles[x]
	}
	return 0
}

// appendCluster appends the text drawn in column x, if there is any.
func (r *row) appendCluster(dst []byte, x int) []byte {
	switch code := r.code(x); {
	case code < ' ':
		return dst
	case code < codeGlyph:
		return append(dst, code)
	}
	return r.appendGlyph(dst, x)
}

func (r *row) appendGlyph(dst []byte, x int) []byte {
	size, glyph := glyphSize(r.codes[x]), r.glyphs[x]
	if size > inlineGlyph {
		return append(dst, r.long[glyph:][:size]...)
	}
	return binary.LittleEndian.AppendUint32(dst, glyph)[:len(dst)+size]
}

// claim readies the cells in [from, to) to be overwritten, and styles them.
// The caller sets their codes.
func (r *row) claim(from, to int, p pen) {
	if from < r.used {
		if r.flags&hasCodes != 0 {
			r.uncache(from)
			r.cut(from)
			r.cut(to)
		}
	} else if from > r.used || r.codes == nil {
		r.extend(from)
	}
	if p.style != 0 || r.flags&hasStyles != 0 {
		r.useStyles()
		fillStyles(r.styles[from:to], p.style)
	}
	if p.extra != nil || r.flags&hasExtras != 0 {
		r.useExtras()
		fill(r.extras[from:to], p.extra)
	}
	r.used = max(r.used, to)
}

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}

// fillStyles is fill in blocks, of which the last overlaps the others.
func fillStyles(styles []style, s style) {
	const n = 8
	if len(styles) < n {
		fill(styles, s)
		return
	}
	for x := 0; x < len(styles); x += n {
		c := (*[n]style)(styles[min(x, len(styles)-n):])
		c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = s, s, s, s, s, s, s, s
	}
}

// extend brings the cells before column x into the planes.
func (r *row) extend(x int) {
	if r.codes == nil {
		r.codes = make([]byte, r.cols+rowSlack)
	}
	if from := r.used; from < x {
		r.claim(from, x, pen{style: r.tail})
		clear(r.codes[from:x])
		r.flags |= hasCodes
	}
}

// appendStyles styles the n cells after the used ones, and a few more, which is
// quicker than counting exactly.
func (r *row) appendStyles(n int, s style) {
	r.useStyles()
	for x := r.used; x < r.used+n; x += rowSlack {
		c := (*[rowSlack]style)(r.styles[x:])
		c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7] = s, s, s, s, s, s, s, s
	}
}

func (r *row) useStyles() {
	if r.flags&hasStyles == 0 {
		r.styles = blankPlane(r.styles, r.used, r.cols+rowSlack)
		r.flags |= hasStyles
	}
}

func (r *row) useExtras() {
	if r.flags&hasExtras == 0 {
		r.extras = blankPlane(r.extras, r.used, r.cols)
		r.flags |= hasExtras
	}
}

func (r *row) useGlyphs() {
	if r.flags&hasGlyphs == 0 {
		r.glyphs, r.long = blankPlane(r.glyphs, 0, r.cols), r.long[:0]
		r.flags |= hasGlyphs | hasCodes
	}
}

func blankPlane[T any](plane []T, used, cols int) []T {
	if plane == nil {
		return make([]T, cols)
	}
	clear(plane[:used])
	return plane
}

// cut blanks the wide character or tab, if any, that lies across the left edge
// of column x.
func (r *row) cut(x int) {
	if x < r.used && (r.codes[x] == codeWideTail || r.codes[x] == codeTabFill) {
		r.dissolve(x)
	}
}

func (r *row) dissolve(x int) {
	from, to := x, x+1
	for from > 0 && r.codes[from] == r.codes[x] {
		from--
	}
	for to < r.used && r.codes[to] == r.codes[x] {
		to++
	}
	clear(r.codes[from:to])
}

// setCluster stores a cluster in cells that have been claimed.
func (r *row) setCluster(x, width int, cluster []byte) {
	r.uncache(x)
	r.useGlyphs()
	if len(cluster) <= inlineGlyph {
		var glyph [inlineGlyph]byte
		copy(glyph[:], cluster)
		r.glyphs[x] = binary.LittleEndian.Uint32(glyph[:])
	} else {
		r.codes[x] = codeBlank
		if len(r.long) > r.longLimit() {
			r.compactLong()
		}
		r.glyphs[x] = uint32(len(r.long))
		r.long = append(r.long, cluster...)
	}
	r.codes[x] = glyphCode(len(cluster), width)
	if width == 2 {
		r.codes[x+1] = codeWideTail
	}
}

func isLong(code byte) bool { return code >= codeGlyph && glyphSize(code) > inlineGlyph }

func (r *row) longLimit() int { return 2 * maxCluster * r.cols }

// compactLong drops the long clusters that have been overwritten.
func (r *row) compactLong() {
	var kept []byte
	for x, code := range r.codes[:r.used] {
		if isLong(code) {
			offset := len(kept)
			kept = r.appendCluster(kept, x)
			r.glyphs[x] = uint32(offset)
		}
	}
	r.long = kept
}

// erase blanks the cells in [from, to).
func (r *row) erase(from, to int, s style) {
	switch {
	case from >= to, from >= r.used && s == r.tail:
	case from == 0 && to == r.cols:
		r.used, r.textCols, r.tail = 0, 0, s
		r.flags &= wrapped
	case to == r.cols, to >= r.used && s == r.tail:
		r.extend(from)
		r.uncache(from)
		r.cut(from)
		r.used, r.tail = from, s
	default:
		r.claim(from, to, pen{style: s})
		clear(r.codes[from:to])
		r.flags |= hasCodes
	}
}

// copyFrom overwrites the cells from column at with another row's cells in
// [from, to). A wide character that either end cuts through arrives as a blank.
func (r *row) copyFrom(at int, src *row, from, to int) {
	n := max(min(to, src.used)-from, 0)
	if n > 0 {
		r.claim(at, at+n, pen{})
		r.flags |= src.flags & hasCodes
		if src.flags&hasStyles != 0 {
			r.useStyles()
			copy(r.styles[at:], src.styles[from:from+n])
		}
		if src.flags&hasExtras != 0 {
			r.useExtras()
			copy(r.extras[at:], src.extras[from:from+n])
		}
		r.copyText(at, src, from, n)
	}
	r.erase(at+n, at+to-from, src.tail)
}

func (r *row) copyText(at int, src *row, from, n int) {
	codes := r.codes[at : at+n]
	if src.flags&hasGlyphs != 0 {
		r.useGlyphs()
		copy(r.glyphs[at:], src.glyphs[from:from+n])
	}
	if src.flags&hasGlyphs != 0 && len(src.long) > 0 {
		clear(codes) // so that compactLong skips them
		for i, code := range src.codes[from : from+n] {
			if isLong(code) {
				r.setCluster(at+i, 1, src.long[src.glyphs[from+i]:][:glyphSize(code)])
			}
		}
	}
	copy(codes, src.codes[from:])
	for i := 0; i < n && (codes[i] == codeWideTail || codes[i] == codeTabFill); i++ {
		codes[i] = codeBlank
	}
	if last := codes[n-1]; last >= codeWide || last == codeFiller && at+n < r.cols {
		codes[n-1] = codeBlank
	}
}
