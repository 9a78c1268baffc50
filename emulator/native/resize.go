package native

// Resize implements emulator.Emulator. It shows an open frame as it is.
func (t *Terminal) Resize(cols, rows int) {
	t.feeds++
	cols, rows = clampSide(cols), clampSide(rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	t.closeFrame()
	oldCols := t.cols
	t.cols, t.rows = cols, rows
	t.reflowMain(oldCols)
	if t.alternate.visible != nil {
		t.cropAlternate()
	}
	t.resetMargins()
	t.growTabs()
	t.last = 0
	if t.modes&modeInBandResize != 0 {
		t.window.ReportSize(cols, rows)
	}
}

// cropAlternate cuts or pads the alternate screen, keeping the cursor's row. Its
// program will redraw it.
func (t *Terminal) cropAlternate() {
	old, cursors := t.alternate.visible, []*cursor{&t.alternate.saved}
	if t.grid == &t.alternate {
		dropped := max(t.y+1-t.rows, 0)
		old, t.y = old[dropped:], t.y-dropped
		cursors = append(cursors, &t.cursor)
	}
	rows := t.newRows()
	for y, r := range old[:min(len(old), t.rows)] {
		rows[y].id = r.id
		rows[y].copyFrom(0, r, 0, min(r.cols, t.cols))
	}
	t.alternate.setRows(rows)
	for _, c := range cursors {
		c.x, c.y, c.wrapPending = min(c.x, t.cols-1), min(c.y, t.rows-1), false
	}
}

// reflowMain rewraps the history and the main screen as one text, then takes the
// screen back off its end.
func (t *Terminal) reflowMain(oldCols int) {
	h, oldRows, live := &t.history, t.main.visible, t.mainCursor()
	end := len(oldRows)
	for end > live.y+1 && oldRows[end-1].used == 0 {
		end--
	}
	cursors := []*cursor{live, {}} // the second follows the screen's top row
	if live != &t.main.saved {
		cursors = append(cursors, &t.main.saved)
	}

	limit, start := h.limit, int(h.scrolled)-h.len()
	w := rewrapper{t: t, in: row{cols: oldCols}, out: row{cols: t.cols}}
	h.rewriteNewest(w.countLinesToRewrap(), limit+t.rows, func(l *line) { w.add(l, nil) })
	moved := make([]cursor, len(cursors))
	for y, r := range oldRows[:end] {
		var here []*cursor
		for i, c := range cursors {
			if min(c.y, end-1) == y {
				moved[i] = *c
				here = append(here, &moved[i])
			}
		}
		w.add(t.pack(r), here)
	}
	w.finish()

	// A full screen stays full. Otherwise its top row stays, if everything still fits.
	total := int(h.scrolled)
	first := max(total-t.rows, start)
	if end < len(oldRows) {
		first = max(first, moved[1].y)
	}
	rows := t.newRows()
	for y := range total - first {
		h.line(first+y-total, new(line)).unpack(&rows[y])
	}
	t.main.setRows(rows)
	h.pop(total - first)
	h.limit = limit
	h.trim()
	for i, c := range cursors {
		*c = moved[i]
		c.y = clamp(c.y-first, 0, t.rows-1)
	}
}

// rewrapper adds lines of another width to the terminal's history.
type rewrapper struct {
	t       *Terminal
	in, out row
	open    bool // out holds the start of a row
}

// fits reports whether a line that starts a row is the same row at the new width.
func (w *rewrapper) fits(l *header) bool {
	return l.flags&wrapped == 0 && int(l.used) < min(w.in.cols, w.out.cols)
}

// countLinesToRewrap counts the history's lines from the first that must be rewrapped. Earlier
// lines are unchanged.
func (w *rewrapper) countLinesToRewrap() int {
	if w.in.cols == w.out.cols {
		return 0
	}
	h := &w.t.history
	n := h.len()
	for ; n > 0 && w.fits(h.header(-n)); n-- {
		h.header(-n).version = w.t.feeds
	}
	return n
}

// add takes the next line, and moves the cursors that are in it. Their rows then
// count as history.scrolled does.
func (w *rewrapper) add(l *line, cursors []*cursor) {
	switch h := &w.t.history; {
	case w.in.cols == w.out.cols:
		for _, c := range cursors {
			c.y = int(h.scrolled)
		}
		h.pushLine(l, l.version)
	case len(cursors) == 0 && !w.open && w.fits(&l.header):
		h.pushLine(l, w.t.feeds)
	case len(cursors) == 0 && w.isPlain(l):
		w.addText(l)
	default:
		w.addCells(l, cursors)
	}
}

// isPlain reports whether the line, and the row that it goes on, are just ASCII text.
func (w *rewrapper) isPlain(l *line) bool {
	return (l.flags == 0 || l.flags == wrapped && int(l.used) == w.in.cols) && (!w.open || w.out.flags == 0)
}

// addText is a quicker addCells for a plain line.
func (w *rewrapper) addText(l *line) {
	out := &w.out
	w.begin(l.id)
	out.extend(0)
	for text := l.data; ; w.wrap() {
		n := copy(out.codes[out.used:out.cols], text)
		if out.used, text = out.used+n, text[n:]; len(text) == 0 {
			break
		}
	}
	if l.flags&wrapped == 0 {
		w.finish()
	}
}

func (w *rewrapper) addCells(l *line, cursors []*cursor) {
	in, out, continues := &w.in, &w.out, l.flags&wrapped != 0
	l.unpack(in)
	if continues {
		in.extend(in.cols)
	}
	if in.code(in.cols-1) == codeFiller {
		in.used--
	}
	for !continues && in.used > 0 && in.codes[in.used-1] == codeBlank && in.style(in.used-1) == in.tail {
		in.used--
	}
	w.begin(l.id)
	for from := 0; ; {
		at := out.used
		to := min(in.used, from+out.cols-at)
		split := to > from && in.code(to) == codeWideTail && out.cols > 1
		if split {
			to--
		}
		out.copyFrom(at, in, from, to)
		cursors = w.moveCursors(cursors, from, to, at)
		if from = to; from == in.used {
			break
		}
		if split {
			out.claim(out.used, out.cols, pen{style: in.style(to)})
			out.codes[out.cols-1] = codeFiller
			out.useGlyphs()
		}
		w.wrap()
	}
	if !continues {
		out.tail = in.tail
		w.finish()
	}
}

// moveCursors moves the cursors among the cells in [from, to), which have been copied to column
// at, and returns the others.
func (w *rewrapper) moveCursors(cursors []*cursor, from, to, at int) (others []*cursor) {
	for _, c := range cursors {
		x := c.x
		if c.wrapPending {
			x++
		}
		if x >= to && to < w.in.used {
			others = append(others, c)
			continue
		}
		x += at - from
		c.x, c.y = min(x, w.out.cols-1), int(w.t.history.scrolled)
		c.wrapPending = x >= w.out.cols && w.out.used == w.out.cols
	}
	return others
}

func (w *rewrapper) begin(id uint64) {
	if !w.open {
		w.t.renew(&w.out, 0)
		w.out.id, w.open = id, true
	}
}

func (w *rewrapper) wrap() {
	w.out.flags |= wrapped
	w.t.history.pushRow(&w.out)
	w.t.renew(&w.out, 0)
}

func (w *rewrapper) finish() {
	if w.open {
		w.t.history.pushRow(&w.out)
		w.open = false
	}
}
