package semantic

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// Tree is one revision of a program's widgets. It never changes once published.
// A nil Tree has no nodes.
type Tree struct {
	Nodes []*Node // depth first
	// Screen is the frame that the tree describes, or nil if the program does not mark its frames.
	Screen emulator.Screen

	// StableIDs means that a node keeps its ref from one tree to the next.
	StableIDs bool

	revision  uint64 // the program's own revision number
	hasStates bool
	hits      []hitRun
	hitsKnown bool
}

// Node is one widget.
type Node struct {
	protocol.Node
	Recipes   []Recipe
	Sensitive bool // its value is a secret

	id     string
	end    int  // the index just past its descendants
	centre rect // an empty rectangle, in half cells
	clip   *rect
}

// Is reports whether the node is in a state.
func (n *Node) Is(state string) bool { return slices.Contains(n.States, state) }

// Masked returns the node with its secrets hidden.
func (n *Node) Masked(hide func(string) string) protocol.Node {
	node := n.Node
	node.Name, node.Description, node.TestID = hide(n.Name), hide(n.Description), hide(n.TestID)
	if n.Value != nil {
		node.Value = new(hide(*n.Value))
	}
	return node
}

// ListNodes returns the nodes that are displayed, or all of them, with their secrets hidden.
func (t *Tree) ListNodes(all bool, hide func(string) string) []protocol.Node {
	if t == nil {
		return nil
	}
	return List(t.Nodes, all, hide)
}

// List is ListNodes for some of a tree's nodes.
func List(nodes []*Node, all bool, hide func(string) string) []protocol.Node {
	listed := []protocol.Node{}
	for _, n := range nodes {
		if all || !n.Is("hidden") {
			listed = append(listed, n.Masked(hide))
		}
	}
	return listed
}

// EstimateSize estimates the memory that the tree holds.
func (t *Tree) EstimateSize() (size int) {
	if t == nil {
		return 0
	}
	for _, n := range t.Nodes {
		if size += 400 + len(n.Name); n.Value != nil {
			size += len(*n.Value)
		}
	}
	return size + 64*len(t.hits)
}

// GetSubtrees returns some nodes, which are in the tree's order, with their descendants.
func (t *Tree) GetSubtrees(tops []*Node) (nodes []*Node) {
	end := 0
	for i, n := range t.Nodes {
		if len(tops) > 0 && tops[0] == n {
			tops, end = tops[1:], max(end, n.end)
		}
		if i < end {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// parseTree rejects the whole tree if any part is invalid. Its refs end in epoch.
func parseTree(data jsontext.Value, session string, epoch uint64) (*Tree, error) {
	var s snapshot
	switch err := protocol.Unmarshal(data, &s); {
	case err != nil:
		return nil, newMalformedError("%v", err)
	case s.SessionID != session:
		return nil, newMalformedError("a tree belongs to another session")
	case s.Revision == 0:
		return nil, newMalformedError("a tree has no revision")
	case len(s.Nodes) > maxNodes:
		return nil, newLimitError("a tree has more than %d nodes", maxNodes)
	}
	children, ids := map[string][]*wireNode{}, map[string]bool{}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.ID == "" || ids[n.ID] || n.Role == "" {
			return nil, newMalformedError("the node %q is there twice, or has no id or role", n.ID)
		}
		ids[n.ID], children[n.ParentID] = true, append(children[n.ParentID], n)
	}
	t := &Tree{revision: s.Revision}
	onScreen := s.CoordinateSpace.isKnown() && s.CoordinateSpace.Value == "viewport-cells"
	var add func(parent string, depth int) error
	add = func(parent string, depth int) error {
		for _, wire := range children[parent] {
			if depth >= maxDepth {
				return newLimitError("a tree is more than %d nodes deep", maxDepth)
			}
			n := newNode(wire, onScreen)
			n.Depth, n.Ref, t.Nodes = depth, fmt.Sprint(wire.ID, "@", epoch), append(t.Nodes, n)
			if err := add(wire.ID, depth+1); err != nil {
				return err
			}
			n.end = len(t.Nodes)
		}
		return nil
	}
	if err := add("", 0); err != nil {
		return nil, err
	}
	if len(t.Nodes) != len(s.Nodes) {
		return nil, newMalformedError("a node's parent is missing, or is its own descendant")
	}
	if onScreen {
		t.hits, t.hitsKnown = s.getHitRuns()
	}
	return t, nil
}

func newNode(w *wireNode, onScreen bool) *Node {
	n := &Node{id: w.ID, Recipes: w.Recipes, Node: protocol.Node{
		Description: w.Description, Name: w.Name, Role: w.Role, States: getStates(w.State), TestID: w.TestID,
	}}
	if n.Sensitive = w.Value.Sensitivity == "sensitive" || w.Value.Status == "withheld"; w.Value.isKnown() && !n.Sensitive {
		n.Value = new(w.Value.Value)
	}
	g := &w.Geometry
	gone := g.Displayed.isKnown() && !g.Displayed.Value || g.Visible.Status == "absent" || g.Visible.isKnown() && g.Visible.Value.isEmpty()
	if gone && !n.Is("hidden") {
		n.States = append(n.States, "hidden")
	}
	if n.Is("hidden") || !onScreen {
		return n
	}
	if g.Visible.isKnown() {
		n.clip = new(g.Visible.Value)
	}
	for _, place := range []*observation[rect]{&g.Visible, &g.Intended} {
		if r := place.Value; place.isKnown() && !r.isEmpty() {
			n.centre = rect{Row: 2*r.Row + r.Height - 1, Column: 2*r.Column + r.Width - 1}
			if n.Bounds == nil {
				n.Bounds = &protocol.Region{X: r.Column, Y: r.Row, W: r.Width, H: r.Height}
			}
		}
	}
	return n
}

// getStates names the node's states. Two also have a name for false, which differs from not applicable.
func getStates(state map[string]any) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(state)) {
		switch value := state[key]; {
		case value == true:
			words = append(words, key)
		case value == false && key == "checked":
			words = append(words, "unchecked")
		case value == false && key == "expanded":
			words = append(words, "collapsed")
		case value != false && value != nil:
			words = append(words, fmt.Sprint(key, "=", value))
		}
	}
	return words
}
