package diff

import (
	"fmt"
	"image"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// Watcher detects visible change by comparing snapshots on demand, so that the
// goroutine that reads output does no extra work.
type Watcher struct {
	Mask                    *locator.View   // nil for the whole screen
	TextOnly                bool            // changes of style do not count
	Current                 emulator.Screen // the masked screen at the last Update
	FirstChange, LastChange time.Time

	// ScopeError is set while the mask's pane or line is unresolved. Current is then the whole screen.
	ScopeError error

	origin   image.Point     // of Current
	previous emulator.Screen // the masked screen before the last change
}

// Update compares the screen with Current. A change is dated lastOutputTime, which is never too early.
func (w *Watcher) Update(live emulator.Emulator, lastOutputTime time.Time) {
	screen, origin, err := w.Mask.Apply(live.Snapshot())
	if w.origin, w.ScopeError = origin, err; err != nil {
		screen = live.Snapshot()
	}
	if w.Current != nil && Differ(w.Current, screen, w.Mask != nil) && (!w.TextOnly || locator.Text(w.Current, false) != locator.Text(screen, false)) {
		if w.previous, w.LastChange = w.Current, lastOutputTime; w.FirstChange.IsZero() {
			w.FirstChange = lastOutputTime
		}
	}
	w.Current = screen
}

// DescribeLastChange names the cells of the last change, for a timeout's message.
// The hint is nil unless a mask could exclude them.
func (w *Watcher) DescribeLastChange() (string, []protocol.Hint) {
	const maxRows = 3
	if w.previous == nil {
		return "", nil
	}
	var changes []string
	rows := RowPair{masked: w.Mask != nil}
	size := w.Current.State()
	for y := range min(size.Rows, w.previous.State().Rows) {
		if from, to := rows.Read(w.previous, y, w.Current, y).FindChange(0, size.Cols); from < to {
			text := locator.AppendCellText(nil, rows.After[from:to])
			changes = append(changes, fmt.Sprintf("%q at row %d, col %d", text, w.origin.Y+y, w.origin.X+from))
		}
	}
	if len(changes) == 0 {
		return "the screen keeps scrolling", nil
	}
	if len(changes) > maxRows {
		changes = append(changes[:maxRows], fmt.Sprintf("and %d more rows", len(changes)-maxRows))
	}
	return "still changing: " + strings.Join(changes, "; "), protocol.HintMaskChanges.List()
}

// Differ reports whether two screens look different. Rows of unmasked screens are compared by version first.
func Differ(a, b emulator.Screen, masked bool) bool {
	stateA, stateB := a.State(), b.State()
	if stateA.Cols != stateB.Cols || stateA.Rows != stateB.Rows || !masked && stateA.Scrolled != stateB.Scrolled {
		return true
	}
	rows := RowPair{masked: masked}
	for y := range stateA.Rows {
		if !masked && a.Row(y) == b.Row(y) {
			continue
		}
		if from, to := rows.Read(a, y, b, y).FindChange(0, stateA.Cols); from < to {
			return true
		}
	}
	return false
}

// RowPair holds the cells of two rows in reusable buffers.
type RowPair struct {
	Before, After []emulator.Cell
	masked        bool // masked text may appear and disappear, as a blinking cursor does
}

// Read loads one row of each screen, and returns p.
func (p *RowPair) Read(before emulator.Screen, beforeY int, after emulator.Screen, afterY int) *RowPair {
	p.Before, p.After = before.AppendCells(p.Before[:0], beforeY), after.AppendCells(p.After[:0], afterY)
	return p
}

// FindChange narrows the columns [from, to) to the first and last that differ.
func (p *RowPair) FindChange(from, to int) (int, int) {
	isEqual := func(x int) bool {
		return x < len(p.Before) && (p.Before[x].Text == p.After[x].Text && p.Before[x].Equal(p.After[x].Style) ||
			p.masked && (p.Before[x].Text == locator.Placeholder || p.After[x].Text == locator.Placeholder))
	}
	for from < to && isEqual(from) {
		from++
	}
	for from < to && isEqual(to-1) {
		to--
	}
	return from, to
}
