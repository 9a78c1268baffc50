package semantic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

const (
	roles = "application region dialog alert status list listitem menu menuitem button checkbox radio tab textbox " +
		"heading text progressbar separator scrollbar table row cell generic"
	states = "busy checked unchecked collapsed disabled expanded focused hidden modal multiline multiselectable " +
		"offscreen readonly required selected"
	maxStages = 64
)

// Query is a chain of locators for nodes, each among the descendants of the one before.
type Query struct {
	protocol.NodeQuery
	parent  *Query
	pattern *textmatch.Pattern
	match   string
	nth     *int
}

// AmbiguousError is the error of a stage that must select one node, and found several.
type AmbiguousError struct{ Nodes []*Node }

func (a *AmbiguousError) Error() string { return fmt.Sprintf("%d nodes match", len(a.Nodes)) }

// IsForNodes reports whether a locator's last stage finds nodes, or only selects among some.
func IsForNodes(l *protocol.Locator) bool {
	return l.Node != nil || l.Parent != nil && !usesCellFilters(l) && IsForNodes(l.Parent)
}

func usesCellFilters(l *protocol.Locator) bool {
	return l.Text != nil || l.Style != nil || l.Link != nil || l.Region != nil || l.PaneScope != (protocol.PaneScope{}) || l.Word || l.Regex || l.Full || l.Direction != "" && l.Direction != "within" ||
		l.After != nil || l.Before != nil || l.Has != nil || l.HasNot != nil || len(l.And)+len(l.Or) > 0
}

// Compile checks a locator whose every stage is for nodes.
func Compile(l *protocol.Locator) (*Query, error) { return compile(l, maxStages) }

func compile(l *protocol.Locator, room int) (q *Query, err error) {
	switch {
	case room == 0:
		return nil, fmt.Errorf("a locator has more than %d stages", maxStages)
	case !IsForNodes(l) || usesCellFilters(l):
		return nil, errors.New("a node can be looked for only within other nodes; to match its text or style, look for text within it")
	case l.Node != nil && !l.Node.Given():
		return nil, errors.New("nothing to look for: give a role, name, ref, test id or state")
	case l.Nth != nil && *l.Nth < 0, !slices.Contains([]string{"", "any", "unique", "first", "last"}, l.Match):
		return nil, errors.New("select a node with nth from 0, or match any, unique, first or last")
	}
	q = &Query{NodeQuery: *cmp.Or(l.Node, &protocol.NodeQuery{}), match: l.Match, nth: l.Nth}
	q.Ref = strings.TrimPrefix(strings.TrimPrefix(q.Ref, "ref="), "semantic:")
	for _, state := range q.State {
		if !isWord(states, state) && !strings.Contains(state, "=") {
			return nil, fmt.Errorf("no node is ever '%s'; the states are: %s", state, states)
		}
	}
	if expr, ok := textmatch.ParseSlashed(q.Name); ok && !q.Exact {
		if q.pattern, err = textmatch.Compile(expr, true); err != nil {
			return nil, err
		}
	}
	if l.Parent != nil {
		q.parent, err = compile(l.Parent, room-1)
	}
	return q, err
}

func isWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// String describes the query for a message: button 'Save' within dialog.
func (q *Query) String() string {
	if !q.Given() {
		return q.parent.String()
	}
	words := slices.Clone(q.State)
	if words = append(words, q.Role); q.Role == "" {
		words[len(words)-1] = "node"
	}
	if q.TestID != "" {
		words[len(words)-1] += "#" + q.TestID
	}
	if q.Name != "" {
		words = append(words, "'"+q.Name+"'")
	}
	if q.Ref != "" {
		words = append(words, "ref="+q.Ref)
	}
	if q.parent != nil {
		words = append(words, "within", q.parent.String())
	}
	return strings.Join(words, " ")
}

// Find returns the nodes that match. Hidden ones do only if a state asks for them.
func (q *Query) Find(t *Tree) (found []*Node, err error) {
	if t == nil {
		return nil, nil
	}
	if len(q.State) > 0 && !t.hasStates {
		return nil, protocol.Usagef("the program does not report the states of its nodes")
	}
	if q.Role != "" && !isWord(roles, q.Role) && !slices.ContainsFunc(t.Nodes, func(n *Node) bool { return n.Role == q.Role }) {
		return nil, protocol.Usagef("there is no role '%s'; the roles are: %s", q.Role, roles)
	}
	var parents []*Node
	end := len(t.Nodes)
	if q.parent != nil {
		if parents, err = q.parent.Find(t); err != nil {
			return nil, err
		}
		if end = 0; !q.Given() {
			return q.choose(parents)
		}
	}
	includesHidden := slices.Contains(q.State, "hidden") || slices.Contains(q.State, "offscreen")
	for i, n := range t.Nodes {
		if i < end && q.matches(n) && (includesHidden || !n.Is("hidden")) {
			found = append(found, n)
		}
		if len(parents) > 0 && parents[0] == n {
			parents, end = parents[1:], max(end, n.end)
		}
	}
	return q.choose(found)
}

func (q *Query) matches(n *Node) bool {
	differs := func(expected, have string) bool { return expected != "" && expected != have }
	name := strings.TrimSpace(n.Name)
	switch {
	case differs(q.Role, n.Role), differs(q.Ref, n.Ref), differs(q.TestID, n.TestID):
		return false
	case slices.ContainsFunc(q.State, func(state string) bool { return !n.Is(state) }):
		return false
	case q.pattern != nil:
		return q.pattern.MatchString(name)
	case q.Exact:
		return name == strings.TrimSpace(q.Name)
	}
	return strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(q.Name)))
}

func (q *Query) choose(found []*Node) ([]*Node, error) {
	switch n := len(found); {
	case q.nth != nil:
		return found[min(*q.nth, n):][:min(max(n-*q.nth, 0), 1)], nil
	case n < 2:
	case q.match == "first":
		return found[:1], nil
	case q.match == "last":
		return found[n-1:], nil
	case q.match == "unique":
		return nil, &AmbiguousError{found}
	}
	return found, nil
}

// FindStaleRef returns a ref of the query that no node of the tree has, or "".
func (q *Query) FindStaleRef(t *Tree) string {
	for ; q != nil && t != nil; q = q.parent {
		if q.Ref != "" && !slices.ContainsFunc(t.Nodes, func(n *Node) bool { return n.Ref == q.Ref }) {
			return q.Ref
		}
	}
	return ""
}

// FindSimilar returns the nodes to suggest after a miss: those that match in any state or
// position, or else those with the query's role, or else all with a name.
func (q *Query) FindSimilar(t *Tree) (near []*Node) {
	loose := *q
	loose.State = nil
	for _, like := range []func(*Node) bool{
		loose.matches,
		func(n *Node) bool { return n.Role == q.Role && !n.Is("hidden") },
		func(n *Node) bool { return n.Name != "" && !n.Is("hidden") },
	} {
		if near = slices.DeleteFunc(slices.Clone(t.Nodes), func(n *Node) bool { return !like(n) }); len(near) > 0 {
			break
		}
	}
	return near
}

// Query returns a query that selects only this node, even after its properties change.
func (n *Node) Query() *Query {
	return &Query{NodeQuery: protocol.NodeQuery{Role: n.Role, Ref: n.Ref}}
}
