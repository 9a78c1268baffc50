package runner

import (
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// failedCommandError is an exec whose non-zero exit code was not acknowledged.
type failedCommandError struct {
	session    string
	exitCode   int
	startIndex int // in Attempt.stepStarts
}

func (e *failedCommandError) Error() string {
	return fmt.Sprintf("the command exited with code %d; if that is correct, add `expect exit-code %[1]d` after it", e.exitCode)
}

// Unwrap classifies the error as an assertion failure.
func (e *failedCommandError) Unwrap() error {
	return protocol.Errorf(protocol.KindAssertion, "%s", e.Error()).WithReason(protocol.ReasonMismatch)
}

// checkFailedCommands fails a request that would replace an unacknowledged exit code.
func (a *Attempt) checkFailedCommands(req *protocol.Request) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, command := range a.failedCommands {
		if command.session == req.Session && startsWork(req.Op) && req.Op != protocol.Resize.Spec {
			return command
		}
	}
	return nil
}

func (a *Attempt) acknowledgeExitCode(session string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.failedCommands = slices.DeleteFunc(a.failedCommands, func(command *failedCommandError) bool { return command.session == session })
}

// checkResult examines a call that the engine completed.
func (a *Attempt) checkResult(req *protocol.Request, result any) error {
	if req.Op == protocol.ExpectExitCode.Spec {
		a.acknowledgeExitCode(req.Session)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if result, ok := result.(*protocol.ExecResult); ok {
		if result.ExitCode == nil && result.Warning != "" { // the shell rejected the line
			return protocol.Errorf(protocol.KindAssertion, "%s", result.Warning)
		}
		if result.ExitCode != nil && *result.ExitCode != 0 {
			a.failedCommands = append(a.failedCommands, &failedCommandError{req.Session, *result.ExitCode, len(a.stepStarts) - 1})
			return nil // its warning only repeats the code
		}
	}
	if reporter, ok := result.(protocol.WarningReporter); ok {
		for warning := range strings.Lines(reporter.GetWarning()) {
			location := a.run.FormatLocation(a.stepStarts[len(a.stepStarts)-1].Location)
			a.warnings = append(a.warnings, location+": "+a.buildSecretStore().MaskText(strings.TrimSpace(warning)))
		}
	}
	return nil
}
