package native

import (
	"strings"

	"tuitest.example/tui-test/emulator"
)

func newFedTerminal(cols, rows int, output string) *Terminal {
	term := New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 10_000, Palette: emulator.DefaultPalette()})
	term.Feed([]byte(output))
	return term
}

// getRowTexts returns the rows from the given one down.
func getRowTexts(s emulator.Screen, from int) (rows []string) {
	for y := from; y < s.State().Rows; y++ {
		rows = append(rows, string(s.AppendText(nil, y)))
	}
	return rows
}

// trimRows joins rows without their trailing blanks or the empty rows at the end.
func trimRows(rows []string, separator string) string {
	for y := range rows {
		rows[y] = strings.TrimRight(rows[y], " ")
	}
	return strings.TrimRight(strings.Join(rows, separator), separator)
}
