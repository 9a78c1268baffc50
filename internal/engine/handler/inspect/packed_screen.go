package inspect

import (
	"cmp"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// GetPackedScreen handles protocol.GetPackedScreen.
func GetPackedScreen(s *session.Session, _ *session.Call, args *protocol.PackedScreenArgs) (protocol.PackedScreen, error) {
	screen := s.GetView(args.Full)
	state, firstRow := screen.State(), 0
	if args.Full {
		firstRow = -state.History
	}
	var text strings.Builder
	text.Grow((state.Rows - firstRow) * (state.Cols + 1))
	var cells []emulator.Cell
	for y := firstRow; y < state.Rows; y++ {
		if y > firstRow {
			text.WriteByte('\n')
		}
		cells = screen.AppendCells(cells[:0], y)
		for _, cell := range cells {
			if cell.Kind != emulator.WideTail {
				text.WriteString(cmp.Or(cell.Text, " "))
			}
		}
	}
	return protocol.PackedScreen{Cols: state.Cols, Rows: state.Rows - firstRow, Text: text.String()}, nil
}
