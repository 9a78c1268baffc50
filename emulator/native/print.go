package native

import "unicode/utf8"

// drawASCII draws printable ASCII as it is, whatever the character set.
func (t *Terminal) drawASCII(text []byte) {
	t.last = classVisible
	for len(text) > 0 {
		if t.wrapPending && t.modes&modeAutowrap != 0 {
			t.wrap()
		}
		x, limit := t.x, t.rightLimit()
		n := min(len(text), limit+1-x)
		r := t.claimAtCursor(n, limit)
		copy(r.codes[x:x+n], text)
		text = text[n:]
	}
}

// claimAtCursor claims n cells, which must fit, and moves the cursor past them.
func (t *Terminal) claimAtCursor(n, limit int) *row {
	x := t.x
	if t.modes&modeInsert != 0 && t.inColumns() {
		t.shiftCells(t.y, x, n)
	}
	r := t.edit(t.y)
	r.claim(x, x+n, t.pen)
	t.advance(n, limit)
	return r
}

// advance moves the cursor past n cells just drawn, in a row that ends at limit.
func (t *Terminal) advance(n, limit int) { t.x, t.wrapPending = min(t.x+n, limit), t.x+n > limit }

// wrap goes on to the next row.
func (t *Terminal) wrap() {
	if t.fullWidth() && (t.y < t.rows-1 || t.y == t.margins.bottom) {
		t.edit(t.y).flags |= wrapped
	}
	t.index()
	t.x = t.margins.left
}

// printChar prints any one character.
func (t *Terminal) printChar(char rune) {
	c := classOf(char)
	if (c|t.last)&classJoining == 0 || !t.extendCluster(char, c) {
		// With nothing to join, a character of no width has no cell to go in.
		if c.width() == 0 {
			t.last = 0
			return
		}
		var buffer [utf8.UTFMax]byte
		t.drawCluster(utf8.AppendRune(buffer[:0], char), c.width())
	}
	t.last = c
	if c&classPrefix != 0 {
		t.parser.state = statePrefixed
	}
}

func (t *Terminal) drawCluster(cluster []byte, width int) {
	if len(cluster) == 1 {
		t.drawASCII(cluster)
		return
	}
	if t.wrapPending && t.modes&modeAutowrap != 0 {
		t.wrap()
	}
	if width == 2 && t.x == t.rightLimit() {
		// As in xterm, a wide character that cannot fit or wrap is dropped.
		if !t.canWrapWide() {
			return
		}
		t.leaveFiller()
		t.wrap()
	}
	x := t.x
	t.claimAtCursor(width, t.rightLimit()).setCluster(x, width, cluster)
}

func (t *Terminal) canWrapWide() bool { return t.modes&modeAutowrap != 0 && t.cols > 1 }

func (t *Terminal) leaveFiller() {
	r := t.edit(t.y)
	r.claim(t.x, t.x+1, t.pen)
	r.codes[t.x] = codeBlank
	r.flags |= hasCodes
	if t.fullWidth() {
		r.codes[t.x] = codeFiller
		r.useGlyphs() // the row is no longer a byte a column
	}
}

// findPreviousCell returns the column of the character before the cursor, or -1.
func (t *Terminal) findPreviousCell() int {
	x := t.x
	if !t.wrapPending {
		x--
	}
	r := t.visible[t.y]
	if x > 0 && r.code(x) == codeWideTail {
		x--
	}
	if x < 0 || r.code(x) < ' ' {
		return -1
	}
	return x
}

// extendCluster adds char to the cluster before the cursor, if it belongs
// there. After the cursor has moved only marks of no width do.
func (t *Terminal) extendCluster(char rune, c class) bool {
	x := t.findPreviousCell()
	if x < 0 || t.last == 0 && c&(classMark|classVisible) != classMark {
		return false
	}
	r := t.visible[t.y]
	before := r.appendCluster(t.parser.cluster[:0], x)
	cluster := utf8.AppendRune(before, char)
	if c&classMark == 0 && !isOneCluster(cluster) {
		return false
	}
	switch {
	case len(cluster) > maxCluster:
		return c&classMark != 0
	case r.codes[x] >= codeWide:
		t.edit(t.y).setCluster(x, 2, cluster)
	case !widens(before, char, c):
		t.edit(t.y).setCluster(x, 1, cluster)
	case t.wrapPending && !t.canWrapWide(): // no room to widen, so char is dropped
	default:
		t.x, t.wrapPending = x, false
		if t.modes&modeInsert != 0 {
			t.shiftChars(-1)
		}
		t.drawCluster(cluster, 2)
	}
	return true
}

// repeat handles REP. Whole rows beyond one screenful are left out: they would
// cost much and change only the history.
func (t *Terminal) repeat(n int) {
	x := t.findPreviousCell()
	if t.last == 0 || x < 0 {
		return
	}
	r, width := t.visible[t.y], 1
	if r.codes[x] >= codeWide {
		width = 2
	}
	perRow := (t.margins.right + 1 - t.margins.left) / width
	if screenful := t.cols * (t.rows + 1); n > screenful {
		n = screenful + (n-screenful)%perRow
	}
	cluster := r.appendCluster(t.parser.cluster[:0], x)
	if len(cluster) > 1 {
		for range n {
			t.drawCluster(cluster, width)
		}
		return
	}
	run := t.parser.cluster[:]
	fill(run, cluster[0])
	for ; n > 0; n -= len(run) {
		t.drawASCII(run[:min(n, len(run))])
	}
}
