package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// GetProgram returns the foreground process and what it is doing.
func (s *Session) GetProgram() protocol.Program {
	childName := filepath.Base(s.Launch.Argv[0])
	if s.HasExited() {
		return protocol.Program{Activity: protocol.Exited, Name: childName, PID: s.Child.PID()}
	}
	scope := probe.Foreground
	if s.Prompt.Phase == shellinteg.AtPrompt && s.Child.ChildInFront() {
		scope = probe.ChildOnly
	}
	job := s.Job(scope)
	return protocol.Program{Activity: s.getActivity(job), Name: cmp.Or(job.Name, childName), PID: cmp.Or(job.PID, s.Child.PID())}
}

// GetChildName returns the shell's or the program's name, masked.
func (s *Session) GetChildName() string {
	if s.Plan.Shell != "" {
		return s.Plan.Shell
	}
	return s.Secrets.Declared.String(filepath.Base(s.Plan.Argv[0]))
}

func (s *Session) getActivity(job pty.Job) protocol.Activity {
	line := s.Line()
	switch {
	case job.State == pty.Stopped:
		return protocol.Stopped
	case s.Prompt.Phase == shellinteg.AtPrompt:
		return protocol.AtPrompt
	case s.Prompt.Phase == shellinteg.AtContinuation:
		return protocol.AtContinuation
	case s.Prompt.HidesProgramState(s, job) && !s.Prompt.ShowsFullScreenProgram(s):
		if prompt.ShowsQuestion(s) {
			return protocol.WaitingForLine
		}
		return protocol.UnknownActivity
	case job.State == pty.Unknown || job.State == pty.Unreadable || !line.Known:
		return protocol.UnknownActivity
	case job.State == pty.Working, job.State == pty.Asleep:
		return protocol.Running
	case line.Raw():
		return protocol.WaitingForKey
	case !line.Echo:
		return protocol.WaitingForPassword
	}
	return protocol.WaitingForLine
}

// isNestedShell reports whether job is an interactive shell other than the session's.
func (s *Session) isNestedShell(job pty.Job) bool {
	switch job.Name {
	case "sh", "ash", "dash", "bash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish", "nu", "elvish", "xonsh", "pwsh":
	default:
		return false
	}
	argv := pty.Argv(job.PID)
	return len(argv) > 0 && !slices.Equal(argv[1:], s.Launch.Argv[1:]) &&
		!slices.ContainsFunc(argv[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}

// FindUntrackedShell returns the name of a foreground shell, or of a relay to
// one, that sends no marks. It returns "" if there is none.
func (s *Session) FindUntrackedShell() string {
	if s.HasExited() || s.Prompt.Phase != shellinteg.Running || s.Prompt.MayAttach(s, pty.Argv) {
		return ""
	}
	job := s.Job(probe.Foreground)
	isMultiplexer := job.Name == "tmux" || job.Name == "tmux: client" || job.Name == "screen"
	if s.Line().Raw() && (isMultiplexer || s.Prompt.IsUntrackable(s, job)) || s.isNestedShell(job) {
		return job.Name
	}
	return ""
}
