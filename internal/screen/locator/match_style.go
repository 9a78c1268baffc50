package locator

import "tuitest.example/tui-test/protocol"

// expandMatchStyle returns an equivalent of l that has no MatchStyle. On a stage
// without text, Style would find runs, so the filter becomes a stage of its own.
func expandMatchStyle(l *protocol.Locator) *protocol.Locator {
	if l == nil || l.MatchStyle == nil {
		return l
	}
	inner := *l
	if inner.MatchStyle = nil; l.Text != nil && l.Style == nil {
		inner.Style = l.MatchStyle
		return &inner
	}
	inner.Match, inner.Nth = "", nil
	return &protocol.Locator{Parent: &inner, Style: l.MatchStyle, Match: l.Match, Nth: l.Nth}
}
