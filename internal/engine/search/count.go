package search

import (
	"fmt"
	"slices"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// HasCount is the condition that there are exactly count matches after the
// program has reacted. An earlier screen could have that many by accident.
func (sr *Search) HasCount(o *probe.Observation, count int) (bool, error) {
	s := sr.s
	if sr.Find(); sr.FindError != nil || sr.IsTreeMissing() {
		return false, sr.checkUnsatisfiable(o)
	}
	if !sr.IsForNodes() {
		sr.Matches = slices.DeleteFunc(sr.Matches, func(m protocol.Match) bool {
			return s.Prompt.IsEcho(s, sr.getScreen(), m) || sr.OnlyNew && !sr.wasDrawnSince(s.Settle.Input.ScreenBeforeCall, m)
		})
	}
	if len(sr.Matches) != count {
		return false, nil
	}
	heldBefore := false
	if sr.nodes == nil {
		earlier, _ := sr.query.Find(s.Settle.Input.ScreenBeforeWrite) // with an error there are none
		heldBefore = len(earlier) == count
	}
	isTreeCurrent := sr.nodes == nil || s.IsTreeCurrent(o) || o.DeadlineExpired
	return s.CanTrustState(o, heldBefore, &sr.Result.Warnings) && isTreeCurrent, nil
}

// DescribeCountFailure explains the last run of HasCount.
func (sr *Search) DescribeCountFailure(summary string, count int) session.Failure {
	f := sr.DescribeFailure(summary)
	if sr.FindError == nil && !sr.IsTreeMissing() {
		f.Reason, f.Expected = protocol.ReasonMismatch, fmt.Sprintf("%s, count %d", sr, count)
		f.Actual = fmt.Sprintf("count %d: %s", len(sr.Matches), f.Actual)
	}
	return f
}
