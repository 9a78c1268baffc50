package bridge

import (
	"bytes"

	"tuitest.example/tui-test/emulator"
)

// screen is an emulator.Screen whose rows never change.
type screen struct {
	state         emulator.State
	palette       *emulator.Palette
	rows, history []row
}

func (s *screen) getRow(y int) *row {
	if y < 0 {
		return &s.history[len(s.history)+y]
	}
	return &s.rows[y]
}

// State implements emulator.Screen.
func (s *screen) State() emulator.State { return s.state }

// Palette implements emulator.Screen.
func (s *screen) Palette() *emulator.Palette { return s.palette }

// Row implements emulator.Screen.
func (s *screen) Row(y int) emulator.Row { return s.getRow(y).Row }

// AppendText implements emulator.Screen.
func (s *screen) AppendText(dst []byte, y int) []byte {
	r, start := s.getRow(y), len(dst)
	if r.Narrow && !r.Wrapped {
		dst = append(dst, r.line[:min(len(r.line), s.state.Cols)]...)
	} else {
		var buffer [128]emulator.Cell
		for _, cell := range s.AppendCells(buffer[:0], y) {
			if cell.Kind != emulator.Filler {
				dst = append(dst, cell.Text...)
			}
		}
	}
	if r.Wrapped {
		return dst
	}
	return dst[:start+len(bytes.TrimRight(dst[start:], " "))]
}

// AppendCells implements emulator.Screen.
func (s *screen) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	return appendDecodedCells(dst, s.getRow(y).line, s.state.Cols)
}
