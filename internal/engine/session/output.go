package session

import (
	"runtime/debug"

	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/shellinteg"
)

// listener receives the terminal's events.
type listener struct{ *Session }

func (s listener) HandleOutput(p []byte) {
	chunks, input := s.Prompt.SplitOutput(p)
	if input != nil {
		s.QueueInput(input)
	}
	for _, chunk := range chunks {
		if chunk.FromPane {
			s.handlePaneOutput(chunk.Data)
		} else if len(chunk.Data) > 0 {
			s.handleScreenOutput(chunk.Data)
		}
	}
}

// handleScreenOutput feeds the emulator up to each shell mark, so that a mark is
// handled with the screen and the transcript exactly at that point.
func (s *Session) handleScreenOutput(p []byte) {
	s.Highlights = nil
	s.Recorder.RecordOutput(p)
	for len(p) > 0 {
		n, event := s.Prompt.Scan(p)
		s.HasExternalTranscript, s.DiscardsReplies = s.Prompt.InPane, s.Prompt.IsQueryObsolete()
		if replies := s.Feed(p[:n]); len(replies) > 0 {
			s.Log.Bytes(trafficlog.Reply, replies)
			s.Prompt.NoteReply()
		}
		if event != shellinteg.None {
			s.handleMark(event)
		}
		p = p[n:]
	}
	state := s.Emulator.State()
	s.Bells.update(state.Bells, s.LastOutputTime().Sub(s.StartTime))
	s.Recorder.UpdateClip(state)
}

func (s listener) HandleExit() {
	s.cancelAttach()
	s.Recorder.FlushBufferedOutput()
	s.Log.Eventf("exited with %d", s.ExitStatus().Code)
	if !s.IsClosed() {
		s.Journal.Exit = new(s.GetMoment())
	}
}

func (s listener) HandlePanic(value any) { s.Log.Eventf("panic: %v\n%s", value, debug.Stack()) }

func (s *Session) handleMark(event shellinteg.Event) {
	if s.Prompt.HandleMark(event, s.Terminal) {
		s.replay.noteCommandEnd(s.Transcript.End())
		if !s.Prompt.InPane && !s.Prompt.StartedInnerShell { // the command that set them is still running
			s.resetInputModes()
		}
	}
	if event == shellinteg.CommandStart {
		s.Settle.NoteCommandStart(s.Terminal)
	}
}

// resetInputModes turns off modes that a command left on and that would garble
// the shell's input, as fish and Ghostty do at a prompt.
func (s *Session) resetInputModes() {
	before, after := s.Prompt.StateBeforeCommand.Modes, s.Prompt.StateAfterCommand.Modes
	var reset string
	if after.Mouse != before.Mouse {
		reset += "\x1b[?9l\x1b[?1000l\x1b[?1002l\x1b[?1003l"
	}
	if after.KittyFlags != before.KittyFlags {
		reset += "\x1b[=0u"
	}
	if after.ModifyOtherKeys != before.ModifyOtherKeys {
		reset += "\x1b[>4;0m"
	}
	if after.ColorSchemeUpdates && !before.ColorSchemeUpdates {
		reset += "\x1b[?2031l"
	}
	if after.InBandResize && !before.InBandResize {
		reset += "\x1b[?2048l"
	}
	if reset != "" {
		s.Emulator.Feed([]byte(reset))
	}
}

// ResizeScreen resizes the emulator, but not the child.
func (s *Session) ResizeScreen(cols, rows int) {
	s.replay.noteSize(s.Transcript.End(), s.Emulator.State())
	s.Prompt.TrackResize(s.Emulator, func() { s.ResizeEmulator(cols, rows) })
	s.Highlights, s.viewTop = nil, nil
	s.Recorder.RecordResize(cols, rows)
	s.Log.Eventf("resized to %dx%d", cols, rows)
}
