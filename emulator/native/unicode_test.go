package native

import "testing"

// Rule GB9c of Unicode 18. U+1CF5 is a linker that is not a combining mark.
func TestLinkerJoinsTheFollowingConsonant(t *testing.T) {
	for _, cluster := range []string{"a\u094d\u0924", "\u1cf5\u0915"} {
		if actual := newFedTerminal(10, 1, cluster).AppendCells(nil, 0)[0].Text; actual != cluster {
			t.Errorf("the first cell holds %+q, expected %+q", actual, cluster)
		}
	}
}
