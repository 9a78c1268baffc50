package expect

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// Progress handles protocol.ExpectProgress.
func Progress(s *session.Session, c *session.Call, args *protocol.ProgressArgs) (protocol.AssertionResult, error) {
	expected := args.State
	if args.Percent != nil {
		expected = strings.TrimSpace(fmt.Sprintf("%s at %d%%", args.State, *args.Percent))
	}
	if expected == "" {
		return protocol.AssertionResult{}, protocol.OptionError("expect progress needs PERCENT or %s", "state")
	}
	return expectProperty(s, c, property{"the progress indicator", expected, func(screen emulator.Screen) (bool, string) {
		progress := screen.State().Progress
		actual := "its state is " + progress.State.String()
		hasPercent := progress.State != emulator.ProgressNone && progress.State != emulator.ProgressIndeterminate
		if hasPercent {
			actual += fmt.Sprintf(", at %d%%", progress.Percent)
		}
		matchesPercent := args.Percent == nil || hasPercent && progress.Percent == *args.Percent
		return matchesPercent && (args.State == "" || args.State == progress.State.String()), actual
	}})
}
