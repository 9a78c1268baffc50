package health

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	maxReportBytes = 256 << 10
	maxCauseBytes  = 200
)

func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	getFramePattern       = compileLazily(`([^\s"'(│]+\.(?:py|go|rs|[cm]?[jt]sx?|java|rb|c|cc|cpp))(?:", line |:)(\d+)`)
	getLibraryPathPattern = compileLazily(`-packages/|/lib/python|node_modules/|^node:|@v\d|(^|/)runtime/|/\.cargo/|^/rustc/`)
	getErrorTypePattern   = compileLazily(`[A-Z][A-Za-z]*(?:Error|Exception)\b`)
	getVariablePattern    = compileLazily(`'.*'|".*"|-?(0x[0-9a-f]+|\d+)`)
	// Rich wraps and truncates a traceback to the terminal's width, and Ink has its own error screen.
	getRichEndPattern    = compileLazily(`(?:[─╰]╯|╭╰)([A-Z][A-Za-z]*(?:Error|Exception))`)
	getInkErrorPattern   = compileLazily(`(?s)\bERROR +([^\n]+)\n\n.*\n *- ?[^\n]*\.[cm]?[jt]sx?:\d+:\d+`)
	getFinalFramePattern = compileLazily(`\.[cm]?[jt]sx?:\d+:\d+\)$`)
)

func wasKilled(s *session.Session) bool {
	if status := s.ExitStatus(); status != nil && status.Signal != "" {
		return true
	}
	return s.Plan.Shell != "" && crash.IsSignalCode(*s.GetExitCodeSinceInput())
}

// findFatalCrash also reads output from before the last input, which may have arrived while the program was exiting.
func findFatalCrash(s *session.Session) *protocol.Defect {
	code := *s.GetExitCodeSinceInput()
	output := s.Secrets.Stored.String(s.GetStreamText(s.Transcript.End(), maxReportBytes))
	report := s.AnalyzeCrash()
	if !report.Crashed && s.Plan.Shell == "" {
		report = crash.Analyze(crash.Termination{ExitCode: code, Output: output, ScreenText: locator.Text(s.Emulator, false), WasFullScreen: true})
	}
	switch {
	case strings.HasPrefix(report.Cause, "KeyboardInterrupt"):
		return nil
	case report.Crashed && report.Cause == "":
		return newDefect(protocol.DefectCrash, "the program crashed with exit code "+cmp.Or(s.DescribeExit(), "of a fatal signal"))
	case report.Crashed:
		return describeCrash(s, report.Cause, report.Text)
	case wasKilled(s) || s.Plan.Shell != "":
		return nil
	}
	finalText := locator.Text(s.Secrets.Stored.Moderate().Screen(s.Emulator), true)
	if match := getInkErrorPattern().FindStringSubmatch(finalText); match != nil {
		return describeCrash(s, match[1], match[0])
	}
	unwrappedText := removeWhitespace(finalText)
	if match := getRichEndPattern().FindStringSubmatch(unwrappedText); match != nil {
		return describeCrash(s, match[1], "")
	}
	if getFinalFramePattern().MatchString(unwrappedText) { // its cause is not readable at this width
		return &protocol.Defect{Kind: protocol.DefectCrash, Summary: "the program crashed: it exited after printing a JavaScript stack trace"}
	}
	return nil
}

func removeWhitespace(text string) string { return strings.Join(strings.Fields(text), "") }

// findLiveTraceback finds a traceback that the program has survived. In line mode,
// only that of a thread counts, because an interpreter's prompt prints the others by design.
func findLiveTraceback(s *session.Session, screenText string) *protocol.Defect {
	start := transcript.FindCrashStart(screenText)
	if start < 0 {
		return nil
	}
	report := screenText[start:]
	if !s.Emulator.State().Modes.AlternateScreen && !strings.HasPrefix(report, "Exception in thread ") && !strings.HasPrefix(report, "thread '") {
		return nil
	}
	return describeCrash(s, transcript.FindCrashCause(report), report)
}

func describeCrash(s *session.Session, cause, report string) *protocol.Defect {
	return &protocol.Defect{
		Kind: protocol.DefectCrash, Summary: "the program crashed: " + s.Excerpt(strings.TrimSpace(cause), maxCauseBytes), Location: findCrashLocation(report),
		Cause: cmp.Or(getErrorTypePattern().FindString(cause), getVariablePattern().ReplaceAllString(removeWhitespace(cause), "_")),
	}
}

// findCrashLocation returns the innermost frame that is not in a library, or "".
func findCrashLocation(report string) string {
	frames := getFramePattern().FindAllStringSubmatch(report, -1)
	if strings.Contains(report, "most recent call last") {
		slices.Reverse(frames)
	}
	for _, frame := range frames {
		if !getLibraryPathPattern().MatchString(frame[1]) {
			return path.Base(frame[1]) + ":" + frame[2]
		}
	}
	return ""
}
