package inspect

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

// GetText handles protocol.GetText.
func GetText(s *session.Session, c *session.Call, args *protocol.TextArgs) (protocol.Text, error) {
	if err := waitForFirstPaint(s, c); err != nil {
		return protocol.Text{}, err
	}
	text, err := locator.Read(s.GetView(args.Full), *args, s.Plan.StatedStyles)
	return protocol.Text{Text: text}, s.ExplainScope(c, err)
}

// GetPanes handles protocol.GetPanes.
func GetPanes(s *session.Session, c *session.Call, _ *protocol.None) (protocol.PaneList, error) {
	err := waitForFirstPaint(s, c)
	return protocol.PaneList{Value: locator.ListPanes(s.GetView(false), s.Plan.StatedStyles)}, err
}

// waitForFirstPaint lets a program that has just been started, and has had no input,
// draw its first screen. It returns at once if a line-mode program has printed anything.
func waitForFirstPaint(s *session.Session, c *session.Call) error {
	remaining := settle.BusyTimeout - time.Since(s.StartTime)
	if remaining <= 0 || s.Plan.Shell != "" || s.Settle.Input.WriteCount > 0 {
		return nil
	}
	_, err := s.TryWait(c, remaining, func(o *probe.Observation) bool {
		if locator.Text(s.Emulator, false) == "" {
			return s.HasReacted(o)
		}
		return !o.Line().Raw() || s.HasStoppedDrawing(o)
	})
	return err
}

// GetCells handles protocol.GetCells.
func GetCells(s *session.Session, _ *session.Call, args *protocol.CellsArgs) (protocol.Cells, error) {
	screen := s.GetView(false)
	size := screen.State()
	right, bottom := min(args.X+args.W, size.Cols), min(args.Y+args.H, size.Rows)
	cells := make([]protocol.Cell, 0, max(right-args.X, 0)*max(bottom-args.Y, 0))
	var row []emulator.Cell
	for y := args.Y; y < bottom; y++ {
		row = screen.AppendCells(row[:0], y)
		for x := args.X; x < right; x++ {
			cells = append(cells, convertCell(s, row[x], x, y))
		}
	}
	return protocol.Cells{Cells: cells}, nil
}

func convertCell(s *session.Session, c emulator.Cell, x, y int) protocol.Cell {
	has := func(attr emulator.Attr) bool { return c.Attrs&attr != 0 }
	cell := protocol.Cell{
		Char: c.Text, X: x, Y: y,
		Fg: snapshot.ColorValue(c.Fg), Bg: snapshot.ColorValue(c.Bg), UnderlineColor: snapshot.ColorValue(c.UnderlineColor),
		Blink: has(emulator.Blink), Bold: has(emulator.Bold), Dim: has(emulator.Dim), Inverse: has(emulator.Inverse),
		Invisible: has(emulator.Hidden), Italic: has(emulator.Italic), Strike: has(emulator.Strike),
		Underline: c.Underline != emulator.UnderlineNone, UnderlineStyle: c.Underline.String(),
	}
	if c.Link != nil {
		cell.Link, cell.LinkID = s.Secrets.Declared.URI(c.Link.URI), s.Secrets.Declared.String(c.Link.ID)
	}
	return cell
}

// GetCellRuns handles protocol.GetCellRuns.
func GetCellRuns(s *session.Session, c *session.Call, args *protocol.CellsArgs) (protocol.CellRuns, error) {
	all, err := GetCells(s, c, args)
	runs := []protocol.CellRun{}
	chars := make([]string, len(all.Cells))
	start := 0
	for i, cell := range all.Cells {
		chars[i] = cell.Char
		first := all.Cells[start]
		if cell.X, cell.Char = first.X, first.Char; i == 0 || cell != first {
			start = i
			runs = append(runs, protocol.CellRun{First: all.Cells[i]})
		}
		runs[len(runs)-1].Chars = chars[start : i+1]
	}
	return protocol.CellRuns{Runs: runs}, err
}
