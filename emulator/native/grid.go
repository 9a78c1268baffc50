package native

import (
	"slices"

	"tuitest.example/tui-test/emulator/internal/xterm"
)

// grid is the main or the alternate screen, with its per-screen state.
type grid struct {
	// visible is a window that slides along store, so that scrolling the whole
	// screen moves no rows.
	visible, store []*row

	saved cursor
	kitty xterm.KittyStack
}

// rect is an area of the screen, its four edges included.
type rect struct{ top, left, bottom, right int }

func (g *grid) setRows(rows []row) {
	g.store = make([]*row, 2*len(rows)+32)
	g.visible = g.store[:len(rows)]
	for y := range rows {
		g.visible[y] = &rows[y]
	}
}

// slide moves the top row to the bottom.
func (g *grid) slide() {
	n := len(g.visible)
	if cap(g.visible) == n {
		g.visible = g.store[:copy(g.store, g.visible)]
	}
	g.visible = g.visible[:n+1]
	g.visible[n] = g.visible[0]
	g.visible = g.visible[1:]
}

// rotate moves the first n rows to the end.
func rotate(rows []*row, n int) {
	switch last := len(rows) - 1; n {
	case 1:
		first := rows[0]
		copy(rows, rows[1:])
		rows[last] = first
	case last:
		final := rows[last]
		copy(rows[1:], rows)
		rows[0] = final
	default:
		slices.Reverse(rows[:n])
		slices.Reverse(rows[n:])
		slices.Reverse(rows)
	}
}

func (t *Terminal) newRows() []row {
	rows := make([]row, t.rows)
	for y := range rows {
		rows[y].cols = t.cols
		t.renew(&rows[y], 0)
	}
	return rows
}

// renew turns r into a new, blank row.
func (t *Terminal) renew(r *row, s style) {
	t.lastID++
	r.id, r.version = t.lastID, t.feeds
	r.clear(s)
}

// edit returns row y for changing.
func (t *Terminal) edit(y int) *row {
	r := t.visible[y]
	r.version = t.feeds
	r.flags &^= packed
	return r
}

// unwrap ends the line at row y, because its continuation was removed. Row -1 is the newest in the history.
func (t *Terminal) unwrap(y int) {
	if y >= 0 {
		if t.visible[y].flags&wrapped != 0 {
			t.edit(y).flags &^= wrapped
		}
	} else if t.grid == &t.main && t.history.len() > 0 {
		if h := t.history.header(-1); h.flags&wrapped != 0 {
			h.flags, h.version = h.flags&^wrapped, t.feeds
		}
	}
}

// wipeRows replaces the rows in [from, to) with new ones.
func (t *Terminal) wipeRows(from, to int) {
	if from < to {
		t.unwrap(from - 1)
	}
	for _, r := range t.visible[from:to] {
		t.renew(r, t.getEraseStyle())
	}
}

// showAlternate switches screens. The cursor stays where it is.
func (t *Terminal) showAlternate(on bool) {
	t.grid = &t.main
	if on {
		t.grid = &t.alternate
		if t.visible == nil {
			t.setRows(t.newRows())
		}
	}
}

func (t *Terminal) wholeScreen() rect { return rect{0, 0, t.rows - 1, t.cols - 1} }

func (t *Terminal) resetMargins() { t.margins = t.wholeScreen() }

func (t *Terminal) fullWidth() bool { return t.margins.left == 0 && t.margins.right == t.cols-1 }

func (t *Terminal) inColumns() bool { return t.margins.left <= t.x && t.x <= t.margins.right }

func (t *Terminal) inMargins() bool {
	return t.inColumns() && t.margins.top <= t.y && t.y <= t.margins.bottom
}

// setTopAndBottom handles DECSTBM, whose rows count from one.
func (t *Terminal) setTopAndBottom(top, bottom int) {
	if bottom = min(bottom, t.rows); top < bottom {
		t.margins.top, t.margins.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}

// setLeftAndRight handles DECSLRM, whose columns count from one.
func (t *Terminal) setLeftAndRight(left, right int) {
	if right = min(right, t.cols); left < right {
		t.margins.left, t.margins.right = left-1, right-1
		t.moveTo(0, 0)
	}
}
