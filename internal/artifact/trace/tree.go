package trace

import "tuitest.example/tui-test/protocol"

// TreeAt returns the semantic tree at a moment, or nil. Trees are kept with the
// steps, so between two of them it is the earlier one's.
func (t *Trace) TreeAt(m Moment) (nodes []protocol.Node) {
	if t.trees != nil {
		return m.tree
	}
	if m.storedScreen != nil {
		return t.Screens[*m.storedScreen].Tree
	}
	for _, step := range t.Steps {
		if step.EndMS <= m.TimeMS {
			nodes = t.Screens[step.After].Tree
		} else if step.StartMS <= m.TimeMS {
			nodes = t.Screens[step.Before].Tree
		}
	}
	return nodes
}
