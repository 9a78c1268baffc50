package native

// index handles IND and a line feed. As in xterm, nothing scrolls while the
// cursor is outside the left and right margins.
func (t *Terminal) index() {
	if t.y != t.margins.bottom || !t.inColumns() {
		t.moveDown(1)
		return
	}
	t.wrapPending = false
	if t.margins != t.wholeScreen() {
		t.scrollUp(1)
		return
	}
	top := t.visible[0]
	if t.grid == &t.main {
		t.history.pushRow(top)
	}
	t.renew(top, t.getEraseStyle())
	t.slide()
}

// reverseIndex handles RI.
func (t *Terminal) reverseIndex() {
	if t.y == t.margins.top && t.inColumns() {
		t.shiftDown(t.margins.top, 1)
	}
	t.moveUp(1)
}

// scrollUp handles SU. As in xterm, rows reach the history from any region that
// starts at the top of the main screen.
func (t *Terminal) scrollUp(n int) {
	if t.margins.top > 0 || t.grid != &t.main || !t.fullWidth() {
		t.shiftUp(t.margins.top, n)
		return
	}
	rows := t.visible[:t.margins.bottom+1]
	n = min(n, len(rows))
	for _, r := range rows[:n] {
		t.history.pushRow(r)
		t.renew(r, t.getEraseStyle())
	}
	rotate(rows, n)
}

// shiftUp deletes n rows of the scrolling region at row top.
func (t *Terminal) shiftUp(top, n int) {
	end := t.margins.bottom + 1
	n = min(n, end-top)
	if t.fullWidth() {
		t.wipeRows(top, top+n)
		rotate(t.visible[top:end], n)
		return
	}
	for y := top; y < end; y++ {
		t.moveBetweenMargins(y, y+n, y+n < end)
	}
}

// shiftDown inserts n blank rows in the scrolling region at row top.
func (t *Terminal) shiftDown(top, n int) {
	end := t.margins.bottom + 1
	n = min(n, end-top)
	if t.fullWidth() {
		t.wipeRows(end-n, end)
		t.unwrap(top - 1)
		rotate(t.visible[top:end], end-top-n)
		return
	}
	for y := end - 1; y >= top; y-- {
		t.moveBetweenMargins(y, y-n, y-n >= top)
	}
}

// moveBetweenMargins fills row y between the side margins from row source, or
// with blanks if that row is outside the region.
func (t *Terminal) moveBetweenMargins(y, source int, inside bool) {
	left, end := t.margins.left, t.margins.right+1
	if inside {
		t.edit(y).copyFrom(left, t.visible[source], left, end)
	} else {
		t.edit(y).erase(left, end, t.getEraseStyle())
	}
}

// insertLines handles IL. As in xterm, the cursor goes to the left margin.
func (t *Terminal) insertLines(n int) {
	if t.inMargins() {
		t.shiftDown(t.y, n)
		t.carriageReturn()
	}
}

// deleteLines handles DL. As in xterm, the cursor goes to the left margin.
func (t *Terminal) deleteLines(n int) {
	if t.inMargins() {
		t.shiftUp(t.y, n)
		t.carriageReturn()
	}
}

// shiftCells moves row y's cells from column x to the right margin by n
// columns, leftwards if n is negative. Blanks fill the gap.
func (t *Terminal) shiftCells(y, x, n int) {
	r, end := t.edit(y), t.margins.right+1
	gap := min(max(n, -n), end-x)
	kept := end - x - gap
	from, to, gapAt := x, x+gap, x
	if n < 0 {
		from, to, gapAt = x+gap, x, x+kept
	}
	held := t.scratchRow()
	held.copyFrom(0, r, from, from+kept)
	r.erase(x, end, held.tail)
	r.copyFrom(to, held, 0, kept)
	r.erase(gapAt, gapAt+gap, t.getEraseStyle())
}

func (t *Terminal) scratchRow() *row {
	if t.scratch.cols != t.cols {
		t.scratch = row{cols: t.cols}
	}
	t.scratch.clear(0)
	return &t.scratch
}

// shiftChars handles ICH, and DCH if n is negative.
func (t *Terminal) shiftChars(n int) {
	if t.inColumns() {
		t.wrapPending = false
		t.shiftCells(t.y, t.x, n)
	}
}

// shiftColumns inserts n columns in the scrolling region at column x, or deletes
// them if n is negative: DECIC, DECDC, SL and SR.
func (t *Terminal) shiftColumns(x, n int) {
	if t.inMargins() {
		for y := t.margins.top; y <= t.margins.bottom; y++ {
			t.shiftCells(y, x, n)
		}
	}
}

// backIndex handles DECBI.
func (t *Terminal) backIndex() {
	if t.x == t.margins.left {
		t.shiftColumns(t.x, 1)
	} else {
		t.x, t.wrapPending = max(t.x-1, 0), false
	}
}

// forwardIndex handles DECFI.
func (t *Terminal) forwardIndex() {
	if t.x == t.margins.right {
		t.shiftColumns(t.margins.left, -1)
	} else {
		t.moveRight(1)
	}
}
