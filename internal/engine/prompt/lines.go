package prompt

import (
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
)

// findLineStart finds the first row of the unwrapped line that is lineCount lines above row y's.
func findLineStart(screen emulator.Screen, y, lineCount int) int {
	for top := -screen.State().History; y > top; y-- {
		if !screen.Row(y - 1).Wrapped {
			if lineCount--; lineCount < 0 {
				break
			}
		}
	}
	return y
}

// countLinesToCursor counts the unwrapped lines from row y's down to the cursor's.
func countLinesToCursor(screen emulator.Screen, y int) (count int) {
	state := screen.State()
	for y = max(y, -state.History); y < state.Cursor.Y; y++ {
		if !screen.Row(y).Wrapped {
			count++
		}
	}
	return count
}

// readLineBeforeCursor returns the cursor's row up to the cursor, with its trailing spaces.
func readLineBeforeCursor(screen emulator.Screen) string {
	cursor := screen.State().Cursor
	var text []byte
	for _, cell := range screen.AppendCells(nil, cursor.Y)[:cursor.X] {
		text = append(text, cell.Text...)
	}
	return string(text)
}

func readUnwrappedLine(screen emulator.Screen, y int) string {
	var text []byte
	for y = findLineStart(screen, y, 0); ; y++ {
		if text = screen.AppendText(text, y); !screen.Row(y).Wrapped || y == screen.State().Rows-1 {
			return string(text)
		}
	}
}

// GetLastLine returns the last line of text at or above the cursor.
func GetLastLine(source probe.Source) (line string) {
	screen := source.Screen()
	for y := screen.State().Cursor.Y; y >= 0 && line == ""; y-- {
		line = strings.TrimSpace(readUnwrappedLine(screen, y))
	}
	return line
}

// findLinesEnd finds the last row of the lineCount unwrapped lines that start at row y.
func findLinesEnd(screen emulator.Screen, y, lineCount int) int {
	for ; y < screen.State().Rows-1; y++ {
		if !screen.Row(y).Wrapped {
			if lineCount--; lineCount == 0 {
				break
			}
		}
	}
	return y
}
