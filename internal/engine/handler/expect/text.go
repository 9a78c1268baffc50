// Package expect handles the assertions.
package expect

import (
	"errors"
	"fmt"
	"strconv"

	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/search"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/protocol"
)

// Text handles protocol.ExpectText and protocol.WaitText.
func Text(s *session.Session, c *session.Call, args *protocol.ExpectTextArgs) (protocol.AssertionResult, error) {
	if args.Stream {
		return expectStream(s, c, args)
	}
	target, err := search.New(s, c, &args.Query, false)
	if err != nil {
		return protocol.AssertionResult{}, err
	}
	target.OnlyNew = args.New
	condition := target.IsPresent
	if count := args.Count; count != nil && (args.Nth != nil || args.Match != "" && args.Match != "any") {
		return target.Result, protocol.OptionError("%s cannot be used with %s or %s", "count", "nth", "match")
	} else if count != nil && *count > 0 {
		return expectCount(s, c, target, *count)
	}
	isAbsence := args.Not || args.Count != nil
	if isAbsence {
		var shutdown crash.ShutdownWatcher
		condition = func(o *probe.Observation) (bool, error) {
			shuttingDown := s.IsShuttingDown(o, &shutdown)
			absent, err := target.IsAbsent(o)
			return absent && !shuttingDown, err
		}
	}
	err = s.WaitUntil(c, c.Timeout, condition)
	if err == nil && isAbsence {
		if err := checkNoCrash(s, c, target.String()); err != nil {
			return target.Result, err
		}
		return target.Result, checkHistoryIsComplete(s, c, target, "is absent from")
	}
	return target.Result, s.Explain(c, err, func() session.Failure {
		f := target.DescribeFailure(session.DescribeUnmetState(c, err, target.String(), describeVisibility(isAbsence)))
		switch {
		case f.Reason == protocol.ReasonNoTree || f.Reason == protocol.ReasonStaleRef || target.FindError != nil:
		case isAbsence:
			f.Reason, f.Expected = protocol.ReasonUnexpectedMatch, "no "+f.Expected
		case errors.Is(err, terminal.ErrExited):
			f.Reason = protocol.ReasonSessionExited
		}
		return f
	})
}

func expectCount(s *session.Session, c *session.Call, target *search.Search, count int) (protocol.AssertionResult, error) {
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) { return target.HasCount(o, count) })
	if err == nil {
		return target.Result, checkHistoryIsComplete(s, c, target, "has that count in")
	}
	return target.Result, s.Explain(c, err, func() session.Failure {
		return target.DescribeCountFailure(session.DescribeUnmetState(c, err, "the count of "+target.String(), strconv.Itoa(count)), count)
	})
}

// checkHistoryIsComplete fails an absence or a count that the dropped rows could contradict.
func checkHistoryIsComplete(s *session.Session, c *session.Call, target *search.Search, predicate string) error {
	droppedRows := s.CountDroppedRows()
	if droppedRows == 0 || !target.IncludesHistory() {
		return nil
	}
	return s.Fail(c, session.Failure{
		Reason: protocol.ReasonOutputDropped, Hints: protocol.HintRaiseScrollback.List(strconv.Itoa(s.Plan.GetScrollback())),
		Summary: fmt.Sprintf("%s %s the history, but its oldest %d rows were dropped", target, predicate, droppedRows),
	})
}

func describeVisibility(hidden bool) string {
	if hidden {
		return "hidden"
	}
	return "visible"
}

// checkNoCrash fails an assertion that subject is absent, if the program has crashed.
func checkNoCrash(s *session.Session, c *session.Call, subject string) error {
	if !s.HasUnexpectedCrash() {
		return nil
	}
	return s.Fail(c, session.Failure{
		Reason: protocol.ReasonSessionExited, Summary: subject + " is absent, but the program crashed", Hints: protocol.HintExpectExit.List(),
	})
}
