package native

// protection is the standard under which cells were last protected. As in
// xterm, one bit marks a cell under either.
type protection uint8

const (
	protectNone protection = iota
	protectDEC             // DECSCA: safe from selective erases
	protectISO             // SPA: safe from plain erases too
)

func (t *Terminal) protect(kind protection, on bool) {
	t.protection = kind
	t.style &^= protected
	if on {
		t.style |= protected
	}
}

func (t *Terminal) skipsProtected(selective bool) bool {
	return t.protection == protectISO || selective && t.protection == protectDEC
}

// eraseCells blanks row y's cells in [from, to). As in xterm, the blanks take
// the current background colour.
func (t *Terminal) eraseCells(y, from, to int, skipProtected bool) {
	r := t.edit(y)
	for x := from; skipProtected && x < min(to, r.used); x++ {
		if r.style(x)&protected != 0 {
			r.erase(from, x, t.getEraseStyle())
			from = x + 1
		}
	}
	r.erase(from, to, t.getEraseStyle())
}

// eraseChars handles ECH, which ignores the margins.
func (t *Terminal) eraseChars(n int) {
	t.eraseCells(t.y, t.x, min(t.x+n, t.cols), t.skipsProtected(false))
	t.wrapPending = false
}

// eraseLine handles EL and DECSEL.
func (t *Terminal) eraseLine(which int, selective bool) {
	from, to := 0, t.cols
	switch which {
	case 0:
		from = t.x
	case 1:
		to = t.x + 1
	case 2:
	default:
		return
	}
	t.eraseCells(t.y, from, to, t.skipsProtected(selective))
	if to == t.cols {
		t.unwrap(t.y)
	}
	t.wrapPending = false
}

// eraseDisplay handles ED and DECSED. As in xterm, what is erased does not go
// to the history.
func (t *Terminal) eraseDisplay(which int, selective bool) {
	from, to := 0, t.rows
	switch which {
	case 0:
		if from = t.y; t.x > 0 {
			t.eraseLine(0, selective)
			from++
		}
	case 1:
		t.eraseLine(1, selective)
		to = t.y
	case 2:
	case 3:
		t.history.clear()
		return
	default:
		return
	}
	t.wrapPending = false
	if !t.skipsProtected(selective) {
		t.wipeRows(from, to)
		return
	}
	for y := from; y < to; y++ {
		t.eraseCells(y, 0, t.cols, true)
		t.unwrap(y)
	}
}
