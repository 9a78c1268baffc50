package scene

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
)

// Overlay is what a demo adds to the terminal's own contents.
type Overlay struct {
	// Title replaces the whole text of the title bar, unless it is empty.
	Title string
	// KeyRow adds a row below the screen, which shows Keys.
	KeyRow  bool
	Keys    []string
	Pointer Pointer
}

// Pointer is the mouse pointer, over a cell.
type Pointer struct {
	Visible, Pressed bool
	X, Y             int
}

// LayOutText returns the cells of text in the style of template, truncated to maxCols columns.
func LayOutText(text string, maxCols int, template Cell) []Cell {
	if maxCols < 2 {
		return nil
	}
	var cells []Cell
	cell := template
	clusters := displaywidth.StringGraphemes(displaywidth.TruncateString(text, maxCols, "…"))
	for clusters.Next() {
		cell.Text, cell.Wide = strings.TrimSpace(clusters.Value()), clusters.Width() == 2
		if clusters.Width() > 0 {
			cells = append(cells, cell)
		}
		if cell.Wide {
			cells = append(cells, template)
		}
	}
	return cells
}

// layOutKeys returns a row with a rounded label for each of the last keys that fit, centred.
func (s *Scene) layOutKeys(keys []string, foreground emulator.RGB) []Cell {
	const leftCap, rightCap = "\ue0b6", "\ue0b4" // Powerline's half circles
	var row []Cell
	for _, key := range slices.Backward(keys) {
		label := slices.Concat(
			[]Cell{{Text: leftCap, Pen: Pen{Fg: foreground}, Bg: s.Background}},
			LayOutText(key, s.Cols-3, Cell{Pen: Pen{Fg: s.Background, Bold: true}, Bg: foreground}),
			[]Cell{{Text: rightCap, Pen: Pen{Fg: foreground}, Bg: s.Background}, s.Blank()},
		)
		if len(row)+len(label) > s.Cols {
			break
		}
		row = append(label, row...)
	}
	return s.trimRow(append(slices.Repeat([]Cell{s.Blank()}, (s.Cols-len(row)+1)/2), row...))
}
