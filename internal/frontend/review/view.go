package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/frontend/fullscreen"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// Run shows each change until the user accepts, rejects or skips it, or quits.
func Run(ctx context.Context, screen *fullscreen.Screen, changes []*Change) error {
	var events []fullscreen.Event
	for i, change := range changes {
		v := newView(change, fmt.Sprintf("%d/%d", i+1, len(changes)), screen.GetSize())
		for decided := false; !decided; events = events[1:] {
			for len(events) == 0 {
				screen.Draw(v.render(screen.GetSize()), nil)
				select {
				case <-screen.Ready:
					events = screen.ReadEvents()
				case <-ctx.Done():
					return nil
				}
			}
			switch key := events[0].Key; key {
			case "a", "r":
				if err := change.Resolve(map[string]string{"a": Accepted, "r": Rejected}[key]); err != nil {
					return err
				}
				decided = true
			case "s":
				decided = true
			case "q", "Escape", "Ctrl+C":
				return nil
			default:
				v.scroll(events[0], screen.GetSize())
			}
		}
	}
	return nil
}

// gutterCols is the width of a row number, its marker and the border.
const gutterCols = 6

// view shows the stored snapshot beside the candidate.
type view struct {
	header      []string
	grids       [2][][]emulator.Cell
	differences []protocol.Position // the first on each row that differs
	// differenceIndex is the one that `n` last moved to.
	differenceIndex int
	left, top       int
	cols, rows      int // of the larger grid
}

func newView(change *Change, progress string, size protocol.Size) *view {
	v := &view{grids: [2][][]emulator.Cell{parseGrid(change.stored), parseGrid(change.candidate)}}
	for _, grid := range v.grids {
		v.rows = max(v.rows, len(grid))
		for _, row := range grid {
			v.cols = max(v.cols, len(emulator.TrimBlanks(row)))
		}
	}
	for y := range v.rows {
		for x := range max(v.cols, 1) {
			if sameText, sameStyle := v.compareCells(x, y); !sameText || !sameStyle {
				v.differences = append(v.differences, protocol.Position{Column: x, Row: y})
				break
			}
		}
	}
	summary := fmt.Sprintf("differing rows: %d", len(v.differences))
	if change.stored == "" {
		summary = "new snapshot"
	}
	v.header = []string{fullscreen.Style(fullscreen.Bold, progress+"  "+toSingleLine(change.Path)) + "  " + summary}
	// A change of size, title or style may be invisible in the cells, so the diff describes it.
	if firstLine, _, _ := strings.Cut(change.Diff, "\n"); change.stored != "" && !v.hasTextDifference() {
		v.header = append(v.header, toSingleLine(change.Diff))
	} else if change.stored != "" && len(v.grids[0]) != len(v.grids[1]) {
		v.header = append(v.header, toSingleLine(firstLine))
	}
	v.showDifference(size)
	return v
}

func toSingleLine(text string) string {
	return transcript.Printable(strings.Join(strings.Fields(text), " "))
}

// parseGrid treats content that is not a screen, such as a file's snapshot, as plain text.
func parseGrid(content string) [][]emulator.Cell {
	grid, err := snapshot.Cells(content)
	if err == nil || content == "" {
		return grid
	}
	const maxTextCols = 2000
	for line := range strings.Lines(strings.ReplaceAll(content, "\t", "    ")) {
		var row []emulator.Cell
		for line = strings.TrimRight(line, "\r\n"); line != "" && len(row) < maxTextCols; {
			cluster, width := ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
			if line = line[len(cluster):]; width > 1 {
				row = append(row, emulator.Cell{Text: cluster, Kind: emulator.Wide}, emulator.Cell{Kind: emulator.WideTail})
			} else {
				row = append(row, emulator.Cell{Text: cluster})
			}
		}
		grid = append(grid, row)
	}
	return grid
}

func (v *view) getCell(side, x, y int) emulator.Cell {
	if grid := v.grids[side]; y < len(grid) && x < len(grid[y]) {
		return grid[y][x]
	}
	return emulator.Blank()
}

func (v *view) compareCells(x, y int) (sameText, sameStyle bool) {
	stored, candidate := v.getCell(0, x, y), v.getCell(1, x, y)
	return stored.Text == candidate.Text, stored.Equal(candidate.Style)
}

func (v *view) hasTextDifference() bool {
	for _, difference := range v.differences {
		for x := difference.Column; x < v.cols; x++ {
			if sameText, _ := v.compareCells(x, difference.Row); !sameText {
				return true
			}
		}
	}
	return false
}

// getPaneSize returns the cells that each side has, after the gutter, the divider, the titles and the help.
func (v *view) getPaneSize(size protocol.Size) (cols, rows int) {
	const dividerCols, titleAndHelpRows = 1, 2
	return max((size.Cols-gutterCols-dividerCols)/2, 1), max(size.Rows-len(v.header)-titleAndHelpRows, 1)
}

func (v *view) showDifference(size protocol.Size) {
	if len(v.differences) == 0 {
		return
	}
	cols, rows := v.getPaneSize(size)
	target := v.differences[v.differenceIndex%len(v.differences)]
	if v.left, v.top = 0, 0; target.Column >= cols*3/4 {
		v.left = target.Column - cols/4
	}
	if target.Row >= rows*3/4 {
		v.top = target.Row - rows/4
	}
}

func (v *view) scroll(event fullscreen.Event, size protocol.Size) {
	const horizontalStep = 8
	_, rows := v.getPaneSize(size)
	switch event.Key {
	case "n":
		v.differenceIndex++
		v.showDifference(size)
	case "PageDown":
		v.top += rows
	case "PageUp":
		v.top -= rows
	default:
		dx, dy := event.GetDirection()
		v.left, v.top = v.left+dx*horizontalStep, v.top+dy
	}
}

func (v *view) render(size protocol.Size) []string {
	cols, rows := v.getPaneSize(size)
	v.left, v.top = max(min(v.left, v.cols-cols), 0), max(min(v.top, v.rows-rows), 0)
	formatTitle := func(color, title string) string {
		if v.cols > cols {
			title += fmt.Sprintf(", columns %d-%d of %d", v.left, v.left+cols-1, v.cols)
		}
		title = ansi.Truncate(" "+title+" ", cols, "…")
		return fullscreen.Style(color, title) + strings.Repeat("─", cols-ansi.StringWidth(title))
	}
	lines := append(append([]string{}, v.header...), "─────┬"+formatTitle(fullscreen.Red, "stored")+"┬"+formatTitle(fullscreen.Green, "new"))
	for y := v.top; y < v.top+rows; y++ {
		if y >= v.rows {
			lines = append(lines, "")
			continue
		}
		gutter := fullscreen.Style(fullscreen.Dim, fmt.Sprintf("%3d  ", y))
		if slices.ContainsFunc(v.differences, func(p protocol.Position) bool { return p.Row == y }) {
			gutter = fullscreen.Style(fullscreen.Yellow, fmt.Sprintf("%3d *", y))
		}
		lines = append(lines, gutter+"│"+v.renderRow(0, y, cols, gutterCols)+"│"+v.renderRow(1, y, cols, gutterCols+cols+1))
	}
	return append(lines, fullscreen.FormatKeyHelp("a", "accept", "r", "reject", "s", "skip", "n", "next difference", "arrows", "scroll", "q", "quit"))
}

// renderRow highlights differing text. A cell that differs only in style keeps its style.
func (v *view) renderRow(side, y, cols, screenColumn int) string {
	highlight := emulator.Style{Fg: emulator.Indexed(15), Bg: emulator.Indexed([]uint8{1, 2}[side])}
	cells := make([]emulator.Cell, cols)
	for i := range cells {
		cells[i] = v.getCell(side, v.left+i, y)
		cells[i].Link = nil
		if sameText, _ := v.compareCells(v.left+i, y); !sameText && v.grids[0] != nil {
			cells[i].Style = highlight
		}
	}
	return string(emulator.AppendRow(nil, cells, screenColumn))
}
