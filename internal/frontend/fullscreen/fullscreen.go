// Package fullscreen is the terminal layer of the interactive tools: it draws
// whole frames on the alternate screen, and decodes keys and clicks.
package fullscreen

import (
	"context"
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/protocol"
)

// Screen is a console in raw mode, on its alternate screen.
type Screen struct {
	// Ready receives a value when ReadEvents has events to return.
	Ready chan struct{}

	console *monitor.Console
	output  io.Writer
	restore func()

	mu        sync.Mutex
	undecoded string
	events    []Event
}

// Open takes over a console, whose output is output, until Close.
func Open(ctx context.Context, console *monitor.Console, output io.Writer) (s *Screen, err error) {
	s = &Screen{Ready: make(chan struct{}, 1), console: console, output: output}
	if s.restore, err = console.ForwardInput(ctx, inputWriter{s}, func(protocol.Size) { s.addInput("") }); err != nil {
		return nil, err
	}
	s.write(ansi.SetModeAltScreenSaveCursor + ansi.ResetModeAutoWrap + ansi.HideCursor)
	return s, nil
}

// Close restores the console.
func (s *Screen) Close() {
	s.SetMouse(false)
	s.write(ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor)
	s.restore()
}

// write ignores errors: a console that has hung up also sends SIGHUP.
func (s *Screen) write(text string) { _, _ = io.WriteString(s.output, text) }

// GetSize returns the console's current size.
func (s *Screen) GetSize() protocol.Size { return s.console.Size() }

// SetMouse enables click reports, which prevent the user from selecting text.
func (s *Screen) SetMouse(enabled bool) {
	if enabled {
		s.write(ansi.SetModeMouseNormal + ansi.SetModeMouseExtSgr)
	} else {
		s.write(ansi.ResetModeMouseNormal + ansi.ResetModeMouseExtSgr)
	}
}

// Draw replaces the screen with lines, which may contain styles. The cursor is hidden if it is nil.
func (s *Screen) Draw(lines []string, cursor *protocol.Position) {
	var frame strings.Builder
	frame.WriteString(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
	size := s.GetSize()
	for y := range size.Rows {
		frame.WriteString(ansi.CursorPosition(1, y+1) + ansi.ResetStyle + ansi.EraseLineRight)
		if y < len(lines) {
			frame.WriteString(ansi.Truncate(lines[y], size.Cols, "…"))
		}
	}
	if cursor != nil {
		frame.WriteString(ansi.CursorPosition(cursor.Column+1, cursor.Row+1) + ansi.ShowCursor)
	}
	s.write(frame.String() + ansi.ResetStyle + ansi.ResetModeSynchronizedOutput)
}

// ReadEvents returns the pending events. After a resize there may be none.
func (s *Screen) ReadEvents() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events = nil
	return events
}

func (s *Screen) addInput(input string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.events, s.undecoded = appendEvents(s.events, s.undecoded+input)
	select {
	case s.Ready <- struct{}{}:
	default:
	}
}

type inputWriter struct{ screen *Screen }

func (w inputWriter) Write(input []byte) (int, error) {
	w.screen.addInput(string(input))
	return len(input), nil
}

// SGR parameters for Style.
const (
	Bold   = "1"
	Dim    = "2"
	Red    = "31"
	Green  = "32"
	Yellow = "33"
)

// Style returns text with an SGR parameter applied.
func Style(parameter, text string) string { return "\x1b[" + parameter + "m" + text + ansi.ResetStyle }

// FormatKeyHelp returns a line for pairs of a key and its action.
func FormatKeyHelp(pairs ...string) string {
	var items []string
	for i := 0; i+1 < len(pairs); i += 2 {
		items = append(items, Style(Bold, pairs[i])+" "+pairs[i+1])
	}
	return strings.Join(items, "  ")
}
