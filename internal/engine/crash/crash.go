// Package crash decides whether a program crashed, from its exit code and its
// last output. It is deterministic, and does no I/O.
package crash

import (
	"strings"
	"syscall"

	"tuitest.example/tui-test/internal/screen/transcript"
)

// Termination describes how a program ended.
type Termination struct {
	ExitCode        int
	Output          string // text printed between the last input and the exit
	ScreenText      string
	WasFullScreen   bool // at the last input
	EndedFullScreen bool // it did not leave the alternate screen
}

// Report is the analysis of a Termination.
type Report struct {
	Text    string // the panic or traceback through the end of the output, if any
	Cause   string // the line of Text that names the error
	Crashed bool
	// SkippedCleanup means a failing exit on the alternate screen, as after log.Fatal or process.exit(1).
	SkippedCleanup bool
}

// IsAbnormal reports whether the program ended in a way that a test must expect explicitly.
func (r Report) IsAbnormal() bool { return r.Crashed || r.SkippedCleanup }

// Analyze does not treat a non-zero exit code alone as a crash: pickers exit with 1 or 130 when
// cancelled, and Textual exits with 0 after a traceback.
func Analyze(t Termination) (r Report) {
	if start := transcript.FindCrashStart(t.Output); start >= 0 {
		r.Text = t.Output[start:]
		r.Cause = transcript.FindCrashCause(r.Text)
	}
	switch syscall.Signal(t.ExitCode - 128) {
	case syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE:
		r.Crashed = true
	case syscall.SIGINT: // Python prints a traceback for it
	default:
		// A pager erases a traceback as it exits, and a picker leaves only one line of it.
		leftOnScreen := t.WasFullScreen && !strings.HasPrefix(r.Text, r.Cause) && TrimVisibleLines(r.Cause, t.ScreenText) == ""
		r.Crashed = t.ExitCode != 0 && transcript.IsFatal(r.Text) || leftOnScreen
		r.SkippedCleanup = t.ExitCode != 0 && t.EndedFullScreen && !IsSignalCode(t.ExitCode)
	}
	return r
}

// TrimVisibleLines drops the last lines of text while screenText shows them, however they are wrapped.
func TrimVisibleLines(text, screenText string) string {
	visible := strings.Join(strings.Fields(screenText), "")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for len(lines) > 0 && strings.Contains(visible, strings.Join(strings.Fields(lines[len(lines)-1]), "")) {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n")
}

// IsSignalCode reports whether an exit code is how a shell reports a signal.
func IsSignalCode(code int) bool { return 128 < code && code <= 128+64 }

// IsFatalSignalCode reports whether a command's exit code shows that a signal
// killed it. It excludes codes with everyday causes: pickers exit with SIGINT's
// when cancelled, SIGPIPE ends pipelines, and a stopped job is not dead.
func IsFatalSignalCode(code int) bool {
	const lastTerminatingSignal = 15 // the signals that stop a job have higher numbers on every system
	signal := syscall.Signal(code - 128)
	return signal > 0 && signal <= lastTerminatingSignal && signal != syscall.SIGINT && signal != syscall.SIGPIPE
}

// GetSignalName names the signal of an exit code, if it has the same number on every system.
func GetSignalName(code int) string {
	return map[int]string{1: "HUP", 2: "INT", 3: "QUIT", 9: "KILL", 15: "TERM"}[code-128]
}
