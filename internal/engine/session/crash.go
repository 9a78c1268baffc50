package session

import (
	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/transcript"
)

const (
	maxLostOutputLines = 40
	maxCrashBytes      = 64 << 10
	maxCrashCauseBytes = 400
)

// GetExitCodeSinceInput returns the exit code of the program that received the
// last input, once it has ended: the child, or a command that was already running.
func (s *Session) GetExitCodeSinceInput() *int {
	if s.HasExited() {
		return s.ExitCode()
	}
	in := &s.Settle.Input
	if finished := s.Prompt.FinishedOutput; finished != nil && s.Prompt.ProgramStartTime.Before(in.Time) && finished.To > in.OutputStart.Offset {
		return s.Prompt.Exit
	}
	return nil
}

// AnalyzeCrash analyzes the end of the program that received the last input. The report is masked.
func (s *Session) AnalyzeCrash() crash.Report {
	code, start := s.GetExitCodeSinceInput(), s.Settle.Input.OutputStart
	if code == nil {
		return crash.Report{}
	}
	end := s.Transcript.End()
	if !s.HasExited() {
		end = s.Prompt.FinishedOutput.To
	}
	return crash.Analyze(crash.Termination{
		ExitCode: *code, Output: s.Secrets.Stored.String(s.GetStreamText(end, min(end-start.Offset, maxCrashBytes))),
		ScreenText: locator.Text(s.Emulator, false), WasFullScreen: start.Start.Alternate, EndedFullScreen: s.hasEndedFullScreen(),
	})
}

// hasEndedFullScreen reports whether the exited program, or else the last command, entered the alternate screen and did not leave it.
func (s *Session) hasEndedFullScreen() bool {
	if s.HasExited() {
		return s.Plan.Shell == "" && s.Emulator.State().Modes.AlternateScreen
	}
	return s.Prompt.StateAfterCommand.Modes.AlternateScreen && !s.Prompt.StateBeforeCommand.Modes.AlternateScreen
}

// HasUnexpectedCrash reports whether the program has crashed, and no call has waited for its end.
func (s *Session) HasUnexpectedCrash() bool {
	return s.AnalyzeCrash().IsAbnormal() && !s.isExitAcknowledged(s.strict.awaited)
}

// IsShuttingDown reports whether a full-screen program is exiting, and may still report a crash.
func (s *Session) IsShuttingDown(o *probe.Observation, watcher *crash.ShutdownWatcher) bool {
	in := &s.Settle.Input
	return s.GetExitCodeSinceInput() == nil && !s.Prompt.IsAtPrompt() && watcher.IsShuttingDown(o, in.ScreenBeforeCall.State().Modes, in.Time)
}

// getLostOutput returns an exited child's crash report, or else its last lines,
// without the lines that the screen still shows.
func (s *Session) getLostOutput(report crash.Report) string {
	if !s.HasExited() {
		return ""
	}
	screenText := locator.Text(s.Emulator, false)
	lost := crash.TrimVisibleLines(report.Text, screenText)
	if report.Text == "" && !s.hasEndedFullScreen() { // a full-screen program's earlier output is only its old frames
		lost = transcript.Tail(crash.TrimVisibleLines(s.GetStreamText(s.Transcript.End(), maxCrashBytes), screenText), maxLostOutputLines)
	}
	return s.Excerpt(lost, FailureOutputBytes)
}
