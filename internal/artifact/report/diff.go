package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

// Lines of output are compared on a grid of at most this size.
const (
	maxDiffCols = 240
	maxDiffRows = 200
)

// Diff holds the expected screen and the actual screen, in that order.
type Diff struct {
	ScreenSet
	Spans []protocol.Span `json:"spans"` // of the cells that differ
	Notes []string        `json:"notes"` // differences that are not in cells
}

// grid is rows of cells, all of one length.
type grid [][]emulator.Cell

func hasDiff(c *protocol.Comparison) bool {
	return c != nil && (c.Kind == "snapshot" || c.Kind == "lines" || c.Kind == "golden")
}

// buildDiff sets the failure's Diff, if its comparison has one.
func (d *Detail) buildDiff() {
	if d.Failure == nil || d.Failure.Diff != nil || !hasDiff(d.Failure.Comparison) {
		return
	}
	c := d.Failure.Comparison
	if c.Kind != "snapshot" {
		expected, actual := layOutGrids(c.Expected, c.Actual)
		d.Failure.Diff = newDiff(expected, actual, nil)
		return
	}
	expected, _ := snapshot.Cells(c.Expected) // the failure's message reports an invalid file
	actual, _ := snapshot.Cells(c.Actual)
	if len(expected) == 0 || len(actual) == 0 {
		return
	}
	var liveScreen emulator.Screen
	if p, stepIndex, _ := d.findFailedSession(); p != nil && stepIndex >= 0 && p.Steps[stepIndex].afterScreen.Cols > 0 {
		liveScreen = p.Steps[stepIndex].afterScreen.Draw()
	}
	d.Failure.Diff = newDiff(expected, actual, liveScreen)
	d.Failure.Diff.compareMetadata(c)
}

// newDiff draws actual in the styles of liveScreen, unless that is nil: a snapshot may record none.
func newDiff(expected, actual grid, liveScreen emulator.Screen) *Diff {
	d, palette := &Diff{Spans: findDifferingSpans(expected, actual), Notes: []string{}}, emulator.DefaultPalette()
	textOnly := !expected.hasStyles() && !actual.hasStyles()
	hasLiveStyles := liveScreen != nil && actual.copyStyles(liveScreen)
	if hasLiveStyles {
		palette = *liveScreen.Palette()
	}
	for _, g := range []grid{expected, actual} {
		screen := Screen{Cols: len(g[0]), Background: palette.Background.String(), TextOnly: textOnly}
		for _, row := range g {
			screen.Rows = append(screen.Rows, d.addRow(row, &palette))
		}
		d.Screens = append(d.Screens, screen)
	}
	d.Screens[1].TextOnly = textOnly && !hasLiveStyles
	return d
}

func (d *Diff) compareMetadata(c *protocol.Comparison) {
	expected, actual := &d.Screens[0], &d.Screens[1]
	if expected.Cols != actual.Cols || len(expected.Rows) != len(actual.Rows) {
		d.Notes = append(d.Notes, fmt.Sprintf("size: expected %dx%d, actual %dx%d", expected.Cols, len(expected.Rows), actual.Cols, len(actual.Rows)))
	}
	if expected.Title, actual.Title = snapshot.GetTitle(c.Expected), snapshot.GetTitle(c.Actual); expected.Title != actual.Title {
		d.Notes = append(d.Notes, fmt.Sprintf("title: expected %q, actual %q", expected.Title, actual.Title))
	}
	if len(d.Notes) == 0 && len(d.Spans) == 0 {
		d.Notes = append(d.Notes, snapshot.Diff(c.Expected, c.Actual))
	}
}

// findDifferingSpans never splits a wide character of either grid.
func findDifferingSpans(a, b grid) []protocol.Span {
	spans := []protocol.Span{}
	for y := range max(len(a), len(b)) {
		for start, end := 0, 0; start < max(len(a[0]), len(b[0])); start = end {
			differs := false
			for ; end == start || a.getCell(end, y).Kind == emulator.WideTail || b.getCell(end, y).Kind == emulator.WideTail; end++ {
				cellA, cellB := a.getCell(end, y), b.getCell(end, y)
				differs = differs || cellA.Text != cellB.Text || !cellA.Equal(cellB.Style)
			}
			if last := len(spans) - 1; differs && last >= 0 && spans[last].Row == y && spans[last].End == start {
				spans[last].End = end
			} else if differs {
				spans = append(spans, protocol.Span{Row: y, Start: start, End: end})
			}
		}
	}
	return spans
}

// getCell returns a blank outside the grid.
func (g grid) getCell(x, y int) emulator.Cell {
	if y >= len(g) || x >= len(g[y]) {
		return emulator.Blank()
	}
	return g[y][x]
}

func (g grid) hasStyles() bool {
	return slices.ContainsFunc(slices.Concat(g...), func(c emulator.Cell) bool { return c.Style != emulator.Style{} })
}

func readGrid(screen emulator.Screen) (g grid) {
	for y := range screen.State().Rows {
		g = append(g, screen.AppendCells(nil, y))
	}
	return g
}

// copyStyles takes the styles of the rectangle of screen whose text is most like
// g's: a snapshot may be of a region, and may be masked. It reports whether g fits in screen.
func (g grid) copyStyles(screen emulator.Screen) bool {
	live, bestScore := readGrid(screen), -1
	var bestLeft, bestTop int
	for top := 0; top+len(g) <= len(live); top++ {
		for left := 0; left+len(g[0]) <= len(live[0]); left++ {
			score := 0
			for y, row := range g {
				for x := range row {
					if row[x].Text == live[top+y][left+x].Text {
						score++
					}
				}
			}
			if score > bestScore {
				bestScore, bestLeft, bestTop = score, left, top
			}
		}
	}
	for y := 0; y < len(g) && bestScore >= 0; y++ {
		for x := range g[y] {
			g[y][x].Style = live[bestTop+y][bestLeft+x].Style
		}
	}
	return bestScore >= 0
}

// layOutGrids lays two texts out on grids of one size, from just above their first difference.
func layOutGrids(expectedText, actualText string) (expected, actual grid) {
	a, b := strings.Split(expectedText, "\n"), strings.Split(actualText, "\n")
	for len(a) > maxDiffRows/2 && len(b) > maxDiffRows/2 && slices.Equal(a[:10], b[:10]) {
		a, b = a[1:], b[1:]
	}
	config := emulator.Config{Cols: 40, Rows: min(max(len(a), len(b)), maxDiffRows)}
	for _, line := range slices.Concat(a, b) {
		config.Cols = min(max(config.Cols, displaywidth.String(line)+8*strings.Count(line, "\t")), maxDiffCols)
	}
	layOut := func(lines []string) grid {
		term := native.New(config)
		term.Feed([]byte("\x1b[?7l" + strings.Join(lines[:min(len(lines), config.Rows)], "\r\n")))
		return readGrid(term)
	}
	return layOut(a), layOut(b)
}
