package native

// cursor is what DECSC saves.
type cursor struct {
	x, y int
	// wrapPending means that a character was just printed in the last column.
	wrapPending bool
	origin      bool // DECOM
	pen
	charsets charsets
}

// getAddressableArea returns the area that positions are relative to and clamped to.
func (t *Terminal) getAddressableArea() rect {
	if t.origin {
		return t.margins
	}
	return t.wholeScreen()
}

// getPosition returns the cursor's zero-based position within the addressable area.
func (t *Terminal) getPosition() (x, y int) {
	area := t.getAddressableArea()
	return t.x - area.left, t.y - area.top
}

// moveTo handles CUP and the related sequences.
func (t *Terminal) moveTo(x, y int) {
	area := t.getAddressableArea()
	t.x = clamp(area.left+x, area.left, area.right)
	t.y = clamp(area.top+y, area.top, area.bottom)
	t.wrapPending = false
}

// A margin stops the cursor unless the cursor is already past it.

func (t *Terminal) leftLimit() int {
	if t.x < t.margins.left {
		return 0
	}
	return t.margins.left
}

func (t *Terminal) rightLimit() int {
	if t.x > t.margins.right {
		return t.cols - 1
	}
	return t.margins.right
}

func (t *Terminal) moveUp(n int) {
	limit := t.margins.top
	if t.y < limit {
		limit = 0
	}
	t.y, t.wrapPending = max(t.y-n, limit), false
}

func (t *Terminal) moveDown(n int) {
	limit := t.margins.bottom
	if t.y > limit {
		limit = t.rows - 1
	}
	t.y, t.wrapPending = min(t.y+n, limit), false
}

func (t *Terminal) moveRight(n int) {
	t.x, t.wrapPending = min(t.x+n, t.rightLimit()), false
}

// moveLeft handles CUB and BS. Reverse wrap crosses any row's start, and goes
// from the top margin to the bottom one, as mode 45 did until xterm 383.
func (t *Terminal) moveLeft(n int) {
	left, pending := t.leftLimit(), t.wrapPending
	t.wrapPending = false
	if t.modes&modeAutowrap == 0 || t.modes&(modeReverseWrap|modeReverseWrapAll) == 0 {
		t.x = max(t.x-n, left)
		return
	}
	if pending {
		n--
	}
	if t.x -= n; t.x >= left {
		return
	}
	width := t.margins.right - left + 1
	rowsUp := (left - t.x + width - 1) / width
	t.x += rowsUp * width
	top, bottom := t.margins.top, t.margins.bottom
	if t.y < top {
		top, bottom = 0, t.rows-1
	}
	if t.y -= rowsUp; t.y < top {
		t.y = bottom - (top-t.y-1)%(bottom-top+1)
	}
}

func (t *Terminal) carriageReturn() {
	t.x, t.wrapPending = t.leftLimit(), false
}

// restoreCursor handles DECRC. As in xterm, a pending wrap comes back too. A
// link is not part of what DECSC saves.
func (t *Terminal) restoreCursor() {
	link := t.extras().link
	t.cursor = t.saved
	t.setExtras(t.extras().underlineColor, link)
	t.moveTo(t.getPosition())
	t.wrapPending = t.saved.wrapPending
}
