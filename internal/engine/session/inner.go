package session

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/shellinteg"
)

// attachTimeout bounds a handshake with an inner shell: two round trips and one prompt.
const attachTimeout = 6 * time.Second

// IsInnerShellStarting installs hooks in a shell that the running command has
// started, once it shows a prompt. It reports whether a wait should continue for that.
func (s *Session) IsInnerShellStarting(o *probe.Observation) bool {
	return len(s.input.semaphore) == 0 && s.advanceAttach(o, false) || s.Prompt.IsAttaching()
}

// WaitForInnerShell is called before a command is sent, so that it is tracked if it goes to an inner shell.
func (s *Session) WaitForInnerShell(c *Call) error {
	s.Prompt.PrepareForCommand()
	_, err := s.TryWait(c, NoTimeout, func(o *probe.Observation) bool {
		return !s.Prompt.IsLaunchPending(o) && !s.advanceAttach(o, true)
	})
	return err
}

func (s *Session) advanceAttach(o *probe.Observation, forInput bool) (inProgress bool) {
	status, launcher := s.Prompt.GetInnerStatus(o, forInput, pty.Argv)
	if status == prompt.InnerAtPrompt {
		s.Log.Eventf("installing hooks in an inner shell")
		s.QueueInput(s.Prompt.BeginAttach(s, launcher, o.Now))
		s.attachCount++
		attachCount := s.attachCount
		time.AfterFunc(attachTimeout, func() {
			s.Locked(func() {
				if !s.IsClosed() && s.attachCount == attachCount && s.Prompt.IsAttaching() {
					s.cancelAttach()
					s.Notify()
				}
			})
		})
	}
	return status != prompt.InnerAbsent
}

// cancelAttach shows the output that a handshake withheld.
func (s *Session) cancelAttach() {
	if withheld := s.Prompt.CancelAttach(); len(withheld) > 0 {
		s.handleScreenOutput(withheld)
	}
}

// handlePaneOutput adds a tmux pane's own output to the transcript, in place of tmux's rendering of it.
func (s *Session) handlePaneOutput(p []byte) {
	for len(p) > 0 {
		n, event := s.Prompt.ScanPane(p)
		if s.HasExternalTranscript = s.Prompt.InPane; s.Prompt.InPane {
			s.Transcript.Append(p[:n])
		}
		if event != shellinteg.None {
			s.handleMark(event)
		}
		p = p[n:]
	}
}
