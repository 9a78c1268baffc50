// Package handler has the engine's handlers for ptywright's script steps and cassettes.
package handler

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/ptywright/golden"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// reactionTimeout bounds the wait before a step that reads the screen only once.
const reactionTimeout = 2 * time.Second

func waitForReaction(s *session.Session, c *session.Call) error {
	_, err := s.TryWait(c, reactionTimeout, s.HasReacted)
	return err
}

// Capture handles protocol.ScriptCapture.
func Capture(s *session.Session, c *session.Call, args *protocol.Capture) (protocol.CaptureResult, error) {
	format, err := golden.NewFormat(*args)
	if err == nil {
		err = waitForReaction(s, c)
	}
	if err != nil {
		return protocol.CaptureResult{}, err
	}
	return format.Take(golden.Terminal(s.Secrets.Declared.Moderate().Screen(s.Emulator)))
}

// WaitForText handles protocol.ScriptText.
func WaitForText(s *session.Session, c *session.Call, args *protocol.ScriptTextArgs) (result protocol.AssertionResult, err error) {
	pattern, err := jstext.CompilePattern(args.Text, args.Regex)
	if err == nil && args.Once {
		c.Timeout, err = 0, waitForReaction(s, c)
	}
	if err != nil {
		return result, err
	}
	isShown := func(screen emulator.Screen) (bool, error) {
		return pattern.Matches(golden.Text(golden.Terminal(screen), args.Scope))
	}
	err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		if found, err := isShown(s.Emulator); !found {
			return false, err
		}
		isOld, err := isShown(s.Settle.Input.ScreenBeforeWrite)
		return !isOld || s.CanTrustScreen(o, &result.Warnings), err
	})
	return result, s.Explain(c, err, func() session.Failure {
		if args.Once {
			return session.Failure{Reason: protocol.ReasonNoMatch, Summary: pattern.String() + " is not on the screen"}
		}
		return session.Failure{Summary: session.DescribeUnmetState(c, err, pattern.String(), "visible")}
	})
}

// WaitForStableText handles protocol.ScriptStable. Unlike `wait idle`, it ignores styles.
func WaitForStableText(s *session.Session, c *session.Call, args *protocol.ScriptStableArgs) error {
	duration := protocol.Millis(args.Quiet)
	detector := settle.NewTextIdleDetector(time.Now(), duration)
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) { return s.HasExited() || s.IsIdle(o, detector), nil })
	return s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetState(c, err, "the text", "still for "+session.FormatDuration(duration))}
	})
}
