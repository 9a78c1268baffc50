// Package diff computes a minimal description of the changes between two screens or two semantic
// trees. It keeps no history: callers supply both sides, with their secrets already masked.
package diff

import (
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

const (
	// The cost, in bytes, of describing a run of rows or a move.
	runCost  = 4
	moveCost = 48
	// maxStyleOnlyRows bounds the reported rows that changed only in normally omitted styles. A few
	// indicate a selection, and more indicate a dimmed background.
	maxStyleOnlyRows = 4
)

// rows holds a screen's lines, both as displayed and with every style that the format supports.
type rows struct{ shown, exact []string }

func newRows(s emulator.Screen, format string) (r rows) {
	if format == protocol.FormatPlain || format == protocol.FormatANSI {
		for y := range s.State().Rows {
			line := s.AppendText(nil, y)
			if format == protocol.FormatANSI {
				line = emulator.AppendRow(nil, emulator.TrimBlanks(s.AppendCells(nil, y)), 0)
			}
			r.shown = append(r.shown, strings.TrimRight(string(line), " "))
		}
		return rows{r.shown, r.shown}
	}
	if r.exact, r.shown = locator.StyledRows(s); format == protocol.FormatStyles {
		r.shown = r.exact
	}
	return r
}

// Rows returns the changes from old to now, or the whole of now if that is
// shorter, old is nil, or the size has changed.
func Rows(old, now emulator.Screen, format string) protocol.ScreenDelta {
	if size := now.State(); old == nil || old.State().Cols != size.Cols || old.State().Rows != size.Rows {
		return newRows(now, format).formatAll()
	}
	was, is := old.State(), now.State()
	if by := int(is.Scrolled - was.Scrolled); by > 0 && !was.Modes.AlternateScreen && !is.Modes.AlternateScreen {
		return newRows(now, format).findScrolledRows(newRows(old, format), by)
	}
	return newRows(now, format).formatChanges(newRows(old, format))
}

// findScrolledRows lists every row that scrolled in, even if its text equals the previous text at
// that index, as when a REPL repeats a result.
func (r rows) findScrolledRows(old rows, by int) protocol.ScreenDelta {
	kept := len(r.shown) - by
	if kept <= 0 {
		return r.formatAll()
	}
	blank := make([]string, by)
	old = rows{slices.Concat(old.shown[by:], blank), slices.Concat(old.exact[by:], blank)}
	d := r.findReplacedRows(old, nil)
	for y := kept; y < len(r.shown); y++ {
		if r.shown[y] == "" {
			d.Runs = append(d.Runs, protocol.Rows{First: y, Last: y})
		}
	}
	slices.SortFunc(d.Runs, func(a, b protocol.Rows) int { return a.First - b.First })
	d.Moved = &protocol.RowShift{By: by, Last: kept - 1}
	if whole := r.formatAll(); computeCost(whole) <= computeCost(d) {
		return whole
	}
	return d
}

func (r rows) formatAll() protocol.ScreenDelta {
	blank := make([]string, len(r.shown))
	whole := rows{r.shown, blank}.findReplacedRows(rows{blank, blank}, nil)
	whole.Whole = true
	return whole
}

func (r rows) formatChanges(old rows) protocol.ScreenDelta {
	best := r.findReplacedRows(old, nil)
	if slices.Equal(r.shown, old.shown) {
		return best
	}
	if move := r.findMove(old); move != nil {
		if moved := r.findReplacedRows(old, move); computeCost(moved) < computeCost(best) {
			best = moved
		}
	}
	if whole := r.formatAll(); computeCost(whole) <= computeCost(best) {
		return whole
	}
	return best
}

func computeCost(r protocol.ScreenDelta) (bytes int) {
	if r.Moved != nil {
		bytes = moveCost
	}
	for _, run := range r.Runs {
		bytes += runCost + len(run.Text)
	}
	return bytes
}

// findReplacedRows lists the rows that still differ after a move, which may be nil.
func (r rows) findReplacedRows(old rows, move *protocol.RowShift) protocol.ScreenDelta {
	source := func(y int) int {
		if move != nil && move.First <= y && y <= move.Last {
			return y + move.By
		}
		return y
	}
	var subtle []int
	for y, text := range r.shown {
		if text == old.shown[source(y)] && r.exact[y] != old.exact[source(y)] {
			subtle = append(subtle, y)
		}
	}
	d := protocol.ScreenDelta{Moved: move}
	for y, text := range r.shown {
		if len(subtle) <= maxStyleOnlyRows && slices.Contains(subtle, y) {
			text = r.exact[y]
		} else if text == old.shown[source(y)] {
			continue
		}
		if n := len(d.Runs) - 1; n >= 0 && d.Runs[n].Last == y-1 && d.Runs[n].Text == text {
			d.Runs[n].Last = y
		} else {
			d.Runs = append(d.Runs, protocol.Rows{First: y, Last: y, Text: text})
		}
	}
	return d
}

// findMove finds the shift that matches the most text. It compares text and not row IDs, because
// many programs scroll by repainting every row.
func (r rows) findMove(old rows) (best *protocol.RowShift) {
	rowIndexes := map[string][]int{}
	for y, text := range old.shown {
		if text != "" {
			rowIndexes[text] = append(rowIndexes[text], y)
		}
	}
	moves, saved := map[int]*protocol.RowShift{}, map[int]int{}
	for y, text := range r.shown {
		if text == old.shown[y] {
			continue
		}
		for _, was := range rowIndexes[text] {
			by := was - y
			if moves[by] == nil {
				moves[by] = &protocol.RowShift{By: by, First: y}
			}
			moves[by].Last = y
			if saved[by] += runCost + len(text); best == nil || saved[by] > saved[best.By] {
				best = moves[by]
			}
		}
	}
	if best == nil {
		return nil
	}
	if from, to := best.First+best.By, best.Last+best.By+1; slices.Equal(r.shown[from:to], old.shown[from:to]) {
		return nil // the text has not moved, and was only printed again
	}
	follows := func(y int) bool { // as blank and repeated rows at either end may
		return 0 <= min(y, y+best.By) && max(y, y+best.By) < len(r.shown) && r.shown[y] == old.shown[y+best.By]
	}
	for follows(best.First - 1) {
		best.First--
	}
	for follows(best.Last + 1) {
		best.Last++
	}
	return best
}
