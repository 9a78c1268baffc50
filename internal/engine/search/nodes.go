package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// nodeSearch is the part of a search that reads the semantic tree: all of it,
// or else the nodes that contain its text.
type nodeSearch struct {
	query        *semantic.Query
	containsText bool

	found []*semantic.Node
	err   error
}

// splitNodeStages removes the stages for nodes from the start of a locator. The
// rest finds text, and is nil if the locator is for the nodes themselves.
func splitNodeStages(l protocol.Locator) (nodes *nodeSearch, text *protocol.Locator, err error) {
	switch {
	case semantic.IsForNodes(&l):
		query, err := semantic.Compile(&l)
		return &nodeSearch{query: query}, nil, protocol.AsUsage(err)
	case l.Parent == nil:
		return nil, &l, nil
	}
	if nodes, l.Parent, err = splitNodeStages(*l.Parent); nodes == nil || nodes.containsText || err != nil {
		return nodes, &l, err
	}
	if l.Text == nil && l.Style == nil && l.Link == nil || l.Direction != "" && l.Direction != "within" || l.Region != nil || l.PaneScope != (protocol.PaneScope{}) || l.Full {
		return nil, nil, protocol.Usagef("after a node comes another node, or text within its own cells: no filter, direction, region or history")
	}
	nodes.containsText = true
	return nodes, &l, nil
}

// restrictToRegions limits the first stage of a locator to some rectangles.
func restrictToRegions(l protocol.Locator, regions []*protocol.Region) protocol.Locator {
	if l.Parent != nil {
		l.Parent = new(restrictToRegions(*l.Parent, regions))
		return l
	}
	union := protocol.Locator{Match: l.Match, Nth: l.Nth}
	for _, region := range regions {
		l.Match, l.Nth, l.Region = "", nil, region
		union.Or = append(union.Or, l)
	}
	return union
}

// IsForNodes reports whether the search selects nodes rather than text.
func (sr *Search) IsForNodes() bool { return sr.nodes != nil && !sr.nodes.containsText }

// IsTreeMissing reports whether the search needs a semantic tree, and the program has none.
func (sr *Search) IsTreeMissing() bool { return sr.nodes != nil && sr.s.Semantic.Tree == nil }

// GetNodes returns the nodes of the last run.
func (sr *Search) GetNodes() []*semantic.Node { return sr.nodes.found }

// PinFirstNode makes later runs select the first node by its ID, if IDs are stable.
func (sr *Search) PinFirstNode() {
	if sr.s.Semantic.Tree.StableIDs {
		sr.nodes.query = sr.nodes.found[0].Query()
	}
}

func (sr *Search) findNodes() {
	ns := sr.nodes
	ns.found, ns.err = ns.query.Find(sr.s.Semantic.Tree)
	if sr.Matches, sr.FindError = nil, ns.err; ns.containsText && ns.err == nil {
		sr.Matches, sr.FindError = sr.findTextInNodes()
		return
	}
	for _, n := range ns.found {
		sr.Matches = append(sr.Matches, sr.newNodeMatch(n))
	}
}

func (sr *Search) findTextInNodes() ([]protocol.Match, error) {
	ns := sr.nodes
	var regions []*protocol.Region
	for _, n := range ns.found {
		regions = append(regions, sr.getNodeRegion(n))
	}
	if regions == nil {
		return nil, nil
	}
	query, err := locator.Compile(restrictToRegions(sr.locator, regions))
	if slices.Contains(regions, nil) {
		err = fmt.Errorf("the program does not say where %s is, so its text cannot be searched", ns.query)
	}
	if ns.err = protocol.AsUsage(err); err != nil {
		return nil, ns.err
	}
	return query.Find(sr.s.Emulator)
}

// getNodeRegion returns the visible cells of a node, or nil if they are unknown.
func (sr *Search) getNodeRegion(n *semantic.Node) *protocol.Region {
	b, size := n.Bounds, sr.s.Emulator.State()
	if b == nil {
		return nil
	}
	x, y := max(b.X, 0), max(b.Y, 0)
	if r := (protocol.Region{X: x, Y: y, W: min(b.X+b.W, size.Cols) - x, H: min(b.Y+b.H, size.Rows) - y}); r.W > 0 && r.H > 0 {
		return &r
	}
	return nil
}

func (sr *Search) newNodeMatch(n *semantic.Node) protocol.Match {
	node := n.Masked(sr.s.Secrets.Declared.String)
	m := protocol.Match{Node: &node, Spans: []protocol.Span{}, Text: node.Name}
	if r := sr.getNodeRegion(n); r != nil {
		m.Start, m.End = protocol.Position{Column: r.X, Row: r.Y}, protocol.Position{Column: r.X + r.W, Row: r.Y + r.H - 1}
		for y := range r.H {
			m.Spans = append(m.Spans, protocol.Span{Row: r.Y + y, Start: r.X, End: r.X + r.W})
		}
	}
	return m
}

// areNodesPresent accepts at once a node that appeared since the last input, and
// any other after the program has reacted to that input.
func (sr *Search) areNodesPresent(o *probe.Observation) bool {
	s, ns := sr.s, sr.nodes
	earlier, _ := ns.query.Find(s.GetTreeAtInput())
	isNew := func(n *semantic.Node) bool {
		return !slices.ContainsFunc(earlier, func(old *semantic.Node) bool { return old.Ref == n.Ref })
	}
	if slices.ContainsFunc(ns.found[:min(len(ns.found), 8)], isNew) && s.Semantic.Tree.StableIDs {
		return true
	}
	return !sr.OnlyNew && s.CanTrustScreen(o, &sr.Result.Warnings) && (s.IsTreeCurrent(o) || o.DeadlineExpired)
}

// checkUnsatisfiable returns an error if more time cannot make the nodes appear.
func (sr *Search) checkUnsatisfiable(o *probe.Observation) error {
	s, ns := sr.s, sr.nodes
	switch {
	case errors.Is(sr.FindError, textmatch.ErrSearchTimeout):
		return terminal.ErrTimedOut
	case ns == nil:
		return nil
	case s.Semantic.Tree == nil && s.IsReady(), ns.query.FindStaleRef(s.Semantic.Tree) != "" && s.HasReacted(o):
		return terminal.ErrTimedOut
	}
	return ns.getUsageError()
}

// areNodesAbsent never passes without a tree, as nothing is known then.
func (sr *Search) areNodesAbsent(o *probe.Observation) (bool, error) {
	s := sr.s
	if s.Semantic.Tree == nil || len(sr.Matches) > 0 || sr.FindError != nil {
		return false, sr.nodes.getUsageError()
	}
	return s.CanTrustAbsence(o, &sr.Result.Warnings) && (s.IsTreeCurrent(o) || o.DeadlineExpired), nil
}

// getUsageError returns the error of a query that this program's tree can never answer.
func (ns *nodeSearch) getUsageError() error {
	if usageError, ok := errors.AsType[*protocol.Error](ns.err); ok {
		return usageError
	}
	return nil
}

// describeNodeFailure explains the last run, unless its nodes were found and its text was not.
func (sr *Search) describeNodeFailure(summary string) (f session.Failure, ok bool) {
	ns, tree := sr.nodes, sr.s.Semantic.Tree
	if ns == nil {
		return f, false
	}
	if tree == nil {
		return DescribeMissingTree(sr.s), true
	}
	f = session.Failure{Summary: summary, Expected: sr.String(), Reason: protocol.ReasonNoMatch}
	ambiguous, _ := errors.AsType[*semantic.AmbiguousError](ns.err)
	switch staleRef := ns.query.FindStaleRef(tree); {
	case ambiguous != nil:
		f.Summary, f.Hints = ns.query.String()+" is ambiguous: "+ambiguous.Error(), protocol.HintSelectNode.List()
		f.Reason, f.Body = protocol.ReasonAmbiguous, sr.listCandidates(ambiguous.Nodes)
	case ns.err != nil:
		f.Summary = ns.err.Error()
	case staleRef != "":
		f.Summary = "the ref " + staleRef + " is stale: no node of the tree has it now; take a new one from the tree"
		f.Reason, f.Expected, f.Body = protocol.ReasonStaleRef, "", sr.listCandidates(ns.query.FindSimilar(tree))
	case len(ns.found) == 0:
		f.Actual, f.Body = "no match", sr.listCandidates(ns.query.FindSimilar(tree))
	case ns.containsText:
		return f, false
	default:
		f.Actual = ns.found[0].Masked(sr.s.Secrets.Stored.String).String()
	}
	return f, true
}

func (sr *Search) listCandidates(nodes []*semantic.Node) string {
	const maxListed = 10
	lines := []string{"candidates:"}
	for _, n := range nodes[:min(len(nodes), maxListed)] {
		lines = append(lines, "  "+n.Masked(sr.s.Secrets.Stored.String).String())
	}
	if len(nodes) > maxListed {
		lines = append(lines, fmt.Sprintf("  and %d more", len(nodes)-maxListed))
	}
	return strings.Join(lines, "\n")
}

// DescribeMissingTree explains why a session has no semantic tree.
func DescribeMissingTree(s *session.Session) session.Failure {
	reason := "only a program with a Termwright probe has one, such as `python -m termwright_probe -- python app.py`; otherwise look for text"
	if channel := s.Semantic.Channel; channel != nil && channel.Ended != nil {
		reason = "its side channel was closed: " + channel.Ended.Error()
	}
	return session.Failure{Reason: protocol.ReasonNoTree, Summary: "the program has no semantic tree; " + reason}
}

// WaitForNodes waits until args select some nodes, or with unique exactly one.
func WaitForNodes(s *session.Session, c *session.Call, args *protocol.NodeArgs, unique bool) (*Search, error) {
	if !args.Given() && (args.Locator == nil || !semantic.IsForNodes(args.Locator)) {
		return nil, protocol.OptionError(c.Op.Command()+" needs a node of the tree: give %s, %s, %s or %s", "role", "name", "ref", "test-id")
	}
	sr, err := New(s, c, args.Query(), unique)
	if err != nil {
		return nil, err
	}
	err = s.WaitUntil(c, c.Timeout, sr.IsPresent)
	return sr, s.Explain(c, err, func() session.Failure {
		return sr.DescribeFailure(session.DescribeUnmetState(c, err, sr.String(), "visible"))
	})
}
