package monitor

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/protocol"
)

// noSessionWidth is the border's width while there is no screen.
const noSessionWidth = 40

// painter draws frames inside a border, and remembers what the console shows so
// as to send only the rows that differ.
type painter struct {
	out           io.Writer
	interactive   bool
	availableSize protocol.Size
	notice        string // in place of the keys, on the lower border

	lines          []string
	cursor         string
	modes          protocol.InputModes
	cursorShapeSet bool // the cursor's shape has been changed
}

// write ignores errors: the console's reader detects a hang-up.
func (p *painter) write(text string) { _, _ = io.WriteString(p.out, text) }

// enter turns wrapping off, so that painting the last cell cannot scroll.
func (p *painter) enter() {
	p.write(ansi.SetModeAltScreenSaveCursor + ansi.ResetModeAutoWrap + ansi.ResetStyle + ansi.HideCursor)
}

func (p *painter) leave() {
	p.write(switchModes(p.modes, protocol.InputModes{}) + p.formatCursorShape("block") +
		ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor)
}

// reset forgets what the console shows, as a resize may have moved it.
func (p *painter) reset(room protocol.Size) { p.availableSize, p.lines = room, nil }

// getVisibleSize returns the size of the part of the screen that is in a frame.
func (p *painter) getVisibleSize(f *protocol.Frame) protocol.Size {
	if f.Size.Cols == 0 {
		return protocol.Size{Cols: min(noSessionWidth, p.availableSize.Cols)}
	}
	return protocol.Size{Cols: min(f.Size.Cols, p.availableSize.Cols), Rows: min(len(f.Lines), p.availableSize.Rows)}
}

func (p *painter) paint(f *protocol.Frame) {
	var b strings.Builder
	lines := p.compose(f)
	if len(lines) != len(p.lines) {
		b.WriteString(ansi.EraseEntireScreen)
		p.lines = make([]string, len(lines))
	}
	for y, line := range lines {
		if line != p.lines[y] {
			b.WriteString(ansi.CursorPosition(1, y+1) + line)
		}
	}
	if p.lines = lines; p.interactive {
		modes := f.Input
		if f.Exited != nil {
			modes = protocol.InputModes{}
		}
		b.WriteString(switchModes(p.modes, modes))
		p.modes = modes
	}
	if cursor := p.formatCursor(f); b.Len() > 0 || cursor != p.cursor {
		p.cursor = cursor
		p.write(ansi.SetModeSynchronizedOutput + ansi.HideCursor + b.String() + cursor + ansi.ResetModeSynchronizedOutput)
	}
}

func (p *painter) compose(f *protocol.Frame) []string {
	shown := p.getVisibleSize(f)
	side := ansi.EraseLineRight + ansi.CursorHorizontalAbsolute(shown.Cols+2) + "│"
	lines := append(make([]string, 0, shown.Rows+2), p.formatBorder("┌", formatHeader(f), "┐", shown.Cols))
	for _, line := range f.Lines[:shown.Rows] {
		lines = append(lines, "│"+line+side)
	}
	return append(lines, p.formatBorder("└", p.formatFooter(f, shown), "┘", shown.Cols))
}

func (p *painter) formatBorder(left, label, right string, width int) string {
	label = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return unicode.ReplacementChar
		}
		return c
	}, label)
	middle := ansi.Truncate("─┤ "+label+" ├", width, "…")
	return ansi.EraseLineRight + left + middle + strings.Repeat("─", width-ansi.StringWidth(middle)) + right
}

func formatHeader(f *protocol.Frame) string {
	state := "live"
	if f.Size.Cols == 0 {
		return "waiting for open or run"
	} else if f.Exited != nil {
		state = fmt.Sprint("exited ", *f.Exited)
	}
	return fmt.Sprintf("%s · %d×%d · %s", f.Program, f.Size.Cols, f.Size.Rows, state)
}

func (p *painter) formatFooter(f *protocol.Frame, shown protocol.Size) string {
	text := "q quit"
	if p.interactive {
		text = "Ctrl+] detach"
	}
	switch {
	case p.notice != "":
		return text + " · " + p.notice
	case shown.Rows > 0 && shown != f.Size:
		return fmt.Sprintf("%s · showing %d×%d", text, shown.Cols, shown.Rows)
	}
	return text
}

func (p *painter) formatCursor(f *protocol.Frame) string {
	if !f.Cursor.Visible || f.Exited != nil {
		return ""
	}
	return ansi.CursorPosition(f.Cursor.X-f.Left+2, f.Cursor.Y-f.Top+2) + p.formatCursorShape(f.Cursor.Shape) + ansi.ShowCursor
}

// formatCursorShape maps a block to the user's default cursor.
func (p *painter) formatCursorShape(name string) string {
	style := map[string]int{"underline": 4, "bar": 6}[name]
	if style == 0 && !p.cursorShapeSet {
		return ""
	}
	p.cursorShapeSet = style != 0
	return ansi.SetCursorStyle(style)
}

// switchModes has the console encode input as the program expects. The mouse is
// always reported in SGR, since positions have to be translated anyway.
func switchModes(from, to protocol.InputModes) string {
	var b strings.Builder
	toggle := func(from, to bool, on, off string) {
		if to && !from {
			b.WriteString(on)
		} else if from && !to {
			b.WriteString(off)
		}
	}
	toggle(from.ApplicationCursorKeys, to.ApplicationCursorKeys, ansi.SetModeCursorKeys, ansi.ResetModeCursorKeys)
	toggle(from.ApplicationKeypad, to.ApplicationKeypad, ansi.KeypadApplicationMode, ansi.KeypadNumericMode)
	toggle(from.BracketedPaste, to.BracketedPaste, ansi.SetModeBracketedPaste, ansi.ResetModeBracketedPaste)
	toggle(from.FocusEvents, to.FocusEvents, ansi.SetModeFocusEvent, ansi.ResetModeFocusEvent)
	toggle(from.Mouse != 0, to.Mouse != 0, ansi.SetModeMouseExtSgr, ansi.ResetModeMouseExtSgr)
	replace := func(from, to int, on, off string) {
		if from != to && from != 0 {
			b.WriteString(off)
		}
		if from != to && to != 0 {
			fmt.Fprintf(&b, on, to)
		}
	}
	replace(from.Mouse, to.Mouse, "\x1b[?%dh", ansi.ResetMode(ansi.DECMode(from.Mouse)))
	replace(int(from.KittyFlags), int(to.KittyFlags), "\x1b[>%du", "\x1b[<u")
	replace(int(from.ModifyOtherKeys), int(to.ModifyOtherKeys), "\x1b[>4;%dm", "\x1b[>4m")
	return b.String()
}
