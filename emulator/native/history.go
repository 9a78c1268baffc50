package native

import "slices"

// blockLines is how many lines of history are allocated and freed together.
const blockLines = 128

// block holds consecutive lines back to back, with no pointer for each.
type block struct {
	data    []byte
	extras  *[blockLines][]extraRun // nil until a line has some
	headers [blockLines]header
}

// history holds the lines that have left the top of the main screen. Lines are
// only ever added, so a copy of the struct keeps its contents while pinned is set.
type history struct {
	blocks       []*block
	open         *block // the last of blocks
	added        int    // lines in blocks, those past the limit included
	droppedCount int    // the oldest of those, which were past the limit at a resize
	limit        int
	scrolled     int64
	pinned       bool
	spare        *block
}

func (h *history) len() int { return min(h.added-h.droppedCount, h.limit) }

// line fills in l with line y, where -1 is the newest, and returns it. Passing a
// line by value costs more than copying its text.
func (h *history) line(y int, l *line) *line {
	at := uint(h.added + y)
	b, i := h.blocks[at/blockLines], at%blockLines
	l.header, l.data, l.extras = b.headers[i], b.data[:b.headers[i].end], nil
	if i > 0 {
		l.data = l.data[b.headers[i-1].end:]
	}
	if l.flags&hasExtras != 0 {
		l.extras = b.extras[i]
	}
	return l
}

func (h *history) header(y int) *header {
	at := uint(h.added + y)
	return &h.blocks[at/blockLines].headers[at%blockLines]
}

func (h *history) pushRow(r *row) {
	b, i := h.next()
	b.data = r.appendData(b.data)
	// Field by field: building a header to copy costs a tenth of a plain line.
	l := &b.headers[i]
	l.id, l.version, l.end, l.used, l.flags = r.id, r.version, uint32(len(b.data)), uint16(r.used), r.lineFlags()
	if r.flags&hasExtras != 0 {
		b.setExtras(i, r.extraRuns())
	}
}

// pushShortRow is a quicker pushRow for plain text of up to a word. It reports
// false if it cannot take the row.
func (h *history) pushShortRow(r *row) bool {
	b, i := h.open, uint(h.added)%blockLines
	if i == 0 || r.flags != 0 || r.tail != 0 || r.used > wordSize || len(r.codes) < wordSize {
		return false
	}
	n := len(b.data)
	if n+wordSize > cap(b.data) {
		return false
	}
	*(*[wordSize]byte)(b.data[n : n+wordSize]) = [wordSize]byte(r.codes)
	b.data = b.data[:n+r.used]
	b.headers[i] = header{id: r.id, version: r.version, end: uint32(n + r.used), used: uint16(r.used)}
	h.added++
	h.scrolled++
	return true
}

func (h *history) pushLine(l *line, version uint64) {
	b, i := h.next()
	b.data = append(b.data, l.data...)
	b.headers[i] = header{id: l.id, version: version, end: uint32(len(b.data)), used: l.used, flags: l.flags}
	if l.flags&hasExtras != 0 {
		b.setExtras(i, l.extras)
	}
}

func (b *block) setExtras(i uint, extras []extraRun) {
	if b.extras == nil {
		b.extras = new([blockLines][]extraRun)
	}
	b.extras[i] = extras
}

// next allocates space for a line.
func (h *history) next() (*block, uint) {
	i := uint(h.added) % blockLines
	if i == 0 {
		h.openBlock()
	}
	h.added++
	h.scrolled++
	return h.open, i
}

func (h *history) openBlock() {
	h.trim()
	expected := 0
	if h.open != nil {
		expected = len(h.open.data)
	}
	b := h.spare
	if b == nil {
		b = new(block)
	}
	if b.data == nil || expected > 0 && cap(b.data) > 4*expected {
		b.data = make([]byte, 0, expected+expected/8+wordSize)
	}
	b.data, b.extras = b.data[:0], nil
	h.blocks, h.open, h.spare = append(h.blocks, b), b, nil
}

// trim frees the blocks that are wholly past the limit.
func (h *history) trim() {
	for h.added-blockLines >= h.limit {
		if !h.pinned {
			h.spare, h.blocks[0] = h.blocks[0], nil
		}
		h.blocks = h.blocks[1:]
		h.added, h.droppedCount = h.added-blockLines, max(h.droppedCount-blockLines, 0)
	}
}

// rewriteNewest removes at least the newest n lines, and passes each to add, oldest first, to be
// pushed again. A line's memory is reused once add returns. The history must not be pinned.
func (h *history) rewriteNewest(n, limit int, add func(*line)) {
	old := *h
	kept, droppedCount := (old.added-n)/blockLines, old.added-old.len()
	h.blocks, h.open = slices.Clone(old.blocks[:kept]), nil
	h.added, h.droppedCount, h.limit = kept*blockLines, min(droppedCount, kept*blockLines), limit
	if kept > 0 {
		h.open = h.blocks[kept-1]
	}
	from := max(h.added, droppedCount)
	h.scrolled -= int64(old.added - from)
	var l line
	for at := from; at < old.added; at++ {
		add(old.line(at-old.added, &l))
		if (at+1)%blockLines == 0 {
			h.spare = old.blocks[at/blockLines]
		}
	}
}

// pop removes the newest n lines. The history must not be pinned.
func (h *history) pop(n int) {
	h.added -= n
	h.scrolled -= int64(n)
	kept := (h.added + blockLines - 1) / blockLines
	clear(h.blocks[kept:])
	h.blocks, h.open = h.blocks[:kept], nil
	if kept > 0 {
		h.open = h.blocks[kept-1]
		h.open.data = h.open.data[:h.header(-1).end]
	}
}

func (h *history) clear() {
	if !h.pinned && h.open != nil {
		h.spare = h.open
	}
	h.blocks, h.open, h.added, h.droppedCount = nil, nil, 0, 0
}
