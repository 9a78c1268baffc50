// Package debugger is the interface of `test --debug`. It shows a paused test's
// live screen, and lets the user type into it, pick locators and edit the line.
package debugger

import (
	"context"
	"io"
	"strings"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/frontend/fullscreen"
	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/protocol"
)

const refreshInterval = 50 * time.Millisecond

type mode int

const (
	commandMode mode = iota
	editMode
	pickMode
)

// Debugger uses one console for all the pauses of a run.
type Debugger struct {
	Console *monitor.Console
	Output  io.Writer
	// Err is why the console could not be used, after which the run was quit.
	Err error

	events []fullscreen.Event // typed ahead of the next pause
}

// session is the state of one pause.
type session struct {
	*runner.Pause
	screen *fullscreen.Screen
	mode   mode
	status string // an error, or the picked locator
	editor lineEditor

	frame protocol.Frame
	// left and top are the first visible cell, and origin is where it is drawn.
	left, top int
	origin    protocol.Position
	picked    protocol.Position
	locator   string
}

// Pause shows a paused test until the user chooses how it resumes.
func (d *Debugger) Pause(ctx context.Context, pause *runner.Pause) runner.Action {
	s := &session{Pause: pause}
	for {
		if s.screen, d.Err = fullscreen.Open(ctx, d.Console, d.Output); d.Err != nil {
			return runner.Quit
		}
		action, attach := d.runEventLoop(ctx, s)
		if s.screen.Close(); !attach {
			return action
		}
		s.SentInput = true
		if _, err := monitor.Run(ctx, s.Terminal, d.Console, monitor.Options{Interactive: true}); err != nil {
			s.status = err.Error()
		}
	}
}

// runEventLoop returns the user's action, or attach if they want to type into the program.
func (d *Debugger) runEventLoop(ctx context.Context, s *session) (action runner.Action, attach bool) {
	refresh := time.NewTicker(refreshInterval)
	defer refresh.Stop()
	for hasInput := true; ; {
		if changed := s.refreshFrame(ctx); changed || hasInput {
			s.screen.Draw(s.render())
		}
		if hasInput = len(d.events) > 0; !hasInput {
			select {
			case <-s.screen.Ready:
				d.events, hasInput = s.screen.ReadEvents(), true
			case <-refresh.C:
			case <-ctx.Done():
				return runner.Quit, false
			}
		}
		for len(d.events) > 0 {
			event := d.events[0]
			if d.events = d.events[1:]; s.mode == commandMode && event.Key == "t" && s.frame.Size.Cols > 0 {
				return action, true
			}
			if action, done := s.handleEvent(ctx, event); done {
				return action, false
			}
		}
	}
}

// refreshFrame reads the whole screen, which is empty if the session is not open.
func (s *session) refreshFrame(ctx context.Context) (changed bool) {
	frame, _ := client.Call(ctx, s.Terminal, protocol.NextFrame, protocol.FrameArgs{})
	changed, s.frame = frame.Revision != s.frame.Revision, frame
	return changed
}

func (s *session) handleEvent(ctx context.Context, event fullscreen.Event) (action runner.Action, done bool) {
	switch {
	case s.mode == commandMode:
		return s.handleCommand(ctx, event)
	case event.Key == "Escape" || event.Key == "Ctrl+C":
		s.setMode(commandMode)
	case s.mode == pickMode && event.Key == "Enter" && s.locator != "":
		s.startEditing(s.formatPickedLine())
	case s.mode == pickMode:
		s.movePicker(ctx, event)
	case event.Key != "Enter":
		s.editor.handleEvent(event)
	default:
		if err := s.ReplaceLine(ctx, s.editor.getText()); err != nil {
			s.status = err.Error()
			break
		}
		s.setMode(commandMode)
		s.status = "saved"
	}
	return action, false
}

func (s *session) handleCommand(ctx context.Context, event fullscreen.Event) (action runner.Action, done bool) {
	switch event.Key {
	case "q", "Ctrl+C":
		return runner.Quit, true
	case "c", "r", "s":
		if event.Key == "c" && s.Failure != "" {
			return runner.SkipLine, true
		}
		if err := s.Reload(ctx); err != nil {
			s.status = err.Error()
			break
		}
		if event.Key == "s" {
			return runner.StepOver, true
		}
		return runner.Resume, true
	case "e":
		_, source := s.GetStep()
		s.startEditing(source)
	case "p":
		if s.frame.Size.Cols > 0 {
			s.setMode(pickMode)
			s.picked = protocol.Position{Column: s.left, Row: s.top}
			s.movePicker(ctx, fullscreen.Event{})
		}
	default:
		dx, dy := event.GetDirection()
		s.left, s.top = s.left+dx, s.top+dy
	}
	return action, false
}

func (s *session) setMode(m mode) {
	s.mode, s.status = m, ""
	s.screen.SetMouse(m == pickMode)
}

func (s *session) startEditing(text string) {
	if strings.Contains(text, "\n") {
		s.status = "this command has several lines; change it in your editor, then retry"
		return
	}
	s.setMode(editMode)
	s.editor = lineEditor{before: []rune(text)}
}

func (s *session) movePicker(ctx context.Context, event fullscreen.Event) {
	dx, dy := event.GetDirection()
	x, y := s.picked.Column+dx, s.picked.Row+dy
	if event.Key == fullscreen.Click {
		x, y = event.Position.Column-s.origin.Column+s.left, event.Position.Row-s.origin.Row+s.top
	}
	s.picked = protocol.Position{Column: max(min(x, s.frame.Size.Cols-1), 0), Row: max(min(y, s.frame.Size.Rows-1), 0)}
	s.locator, s.status = buildLocator(ctx, s.Terminal, s.frame.Size, s.picked)
}

// formatPickedLine keeps the current line's command if that takes a locator.
func (s *session) formatPickedLine() string {
	_, source := s.GetStep()
	command := protocol.ExpectText.Command()
	if strings.HasPrefix(source, protocol.ClickText.Command()) {
		command = protocol.ClickText.Command()
	}
	if s.Terminal.Session != protocol.DefaultSession {
		command += " --session " + script.Quote(s.Terminal.Session)
	}
	return command + " " + s.locator
}
