package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/protocol"
)

// exitAcknowledgement identifies the end of a program that some call has expected.
type exitAcknowledgement struct {
	commandCount uint64
	childExited  bool
}

// strictState records which exits of its program a test has expected.
type strictState struct {
	awaited      *exitAcknowledgement // a call waited for this end
	codeAsserted *exitAcknowledgement // `expect exit-code` accepted its code
	warned       *exitAcknowledgement // a warning has named its code
	signals      *sentSignals
}

// sentSignals are the signals and interrupt keys that were sent to one command.
type sentSignals struct {
	commandCount uint64
	names        []string
	lastTime     time.Time
}

func (s *Session) getCurrentExit() exitAcknowledgement {
	return exitAcknowledgement{s.Prompt.Commands, s.HasExited()}
}

// AcknowledgeExit is called when a call has waited for the end of the command or the child.
func (s *Session) AcknowledgeExit() { s.strict.awaited = new(s.getCurrentExit()) }

// NoteSignalSent is called when the caller has sent a signal, or a key that stands for one.
func (s *Session) NoteSignalSent(name string) {
	if sent := s.strict.signals; sent == nil || sent.commandCount != s.Prompt.Commands {
		s.strict.signals = &sentSignals{commandCount: s.Prompt.Commands}
	}
	sent := s.strict.signals
	if sent.lastTime = time.Now(); !slices.Contains(sent.names, name) {
		sent.names = append(sent.names, name)
	}
}

func (s *Session) isExitAcknowledged(by *exitAcknowledgement) bool {
	return by != nil && *by == s.getCurrentExit()
}

// isCausedByCaller reports whether an exit code is that of a signal that the caller
// sent, or follows one directly: a program may pass it on as another signal.
func (s *Session) isCausedByCaller(code int) bool {
	sent := s.strict.signals
	return sent != nil && sent.commandCount == s.Prompt.Commands && crash.IsSignalCode(code) &&
		(!sent.lastTime.Before(s.Settle.Input.Time) || slices.Contains(sent.names, crash.GetSignalName(code)))
}

// FindUnexpectedExitCode returns a failing exit code that no call has asserted or caused, or nil.
func (s *Session) FindUnexpectedExitCode() *int {
	code := s.GetExitCode()
	if code == nil || *code == 0 || s.isExitAcknowledged(s.strict.codeAsserted) || s.isCausedByCaller(*code) && !s.AnalyzeCrash().Crashed {
		return nil
	}
	return code
}

// CheckUnexpectedDeath fails a strict session whose child, or last command, has
// died of a signal or a crash that no call expected.
func (s *Session) CheckUnexpectedDeath(c *Call) error {
	code := s.GetExitCode()
	if !s.Plan.Strict || code == nil || s.isExitAcknowledged(s.strict.awaited) {
		return nil
	}
	subject, killed := "the command", crash.IsFatalSignalCode(*code)
	if status := s.ExitStatus(); status != nil {
		subject, killed = "the program", status.Signal != ""
	}
	s.AcknowledgeExit() // each exit is checked once
	if (!killed || s.isCausedByCaller(*code)) && !s.analyzeLastExit(*code).IsAbnormal() {
		return nil
	}
	return s.Fail(c, Failure{
		Reason: protocol.ReasonSessionExited, Hints: protocol.HintExpectExit.List(),
		Summary: fmt.Sprintf("%s died with exit code %s, and the test did not expect that", subject, cmp.Or(s.DescribeExit(), fmt.Sprint(*code))),
	})
}

// WarnOfUncheckedExit adds a warning, once, if the program exited with a failing
// code that no call asserted. Signals and crashes are left to CheckUnexpectedDeath.
func (s *Session) WarnOfUncheckedExit(c *Call, warnings *protocol.Warnings) {
	code := s.FindUnexpectedExitCode()
	if code == nil || s.Plan.Shell != "" || !s.HasExited() || s.isExitAcknowledged(s.strict.warned) || crash.IsSignalCode(*code) || s.AnalyzeCrash().IsAbnormal() {
		return
	}
	s.strict.warned = new(s.getCurrentExit())
	warnings.AddWarning(fmt.Sprintf("the program exited with code %d, and the test did not check that; %s", *code, c.FormatHint(protocol.HintCheckExitCode, fmt.Sprint(*code))))
}

// analyzeLastExit also covers a command that the last input started.
func (s *Session) analyzeLastExit(code int) crash.Report {
	output := s.Prompt.FinishedOutput
	if s.GetExitCodeSinceInput() != nil || output == nil || code == 0 {
		return s.AnalyzeCrash()
	}
	return crash.Analyze(crash.Termination{
		ExitCode: code, Output: s.GetStreamText(output.To, min(output.To-output.From.Offset, maxCrashBytes)), EndedFullScreen: s.hasEndedFullScreen(),
	})
}
