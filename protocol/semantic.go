package protocol

import (
	"fmt"
	"strings"
)

// Operations on the semantic tree that an instrumented program publishes.
var (
	GetTree = declare[TreeArgs, Tree](Spec{Name: "tree", Group: GroupInspect, Timeout: TimeoutText, ReadOnly: true,
		Help: "Print the program's semantic tree: roles, names, states and refs"})
	GetProgramLog = declareGetter[None, []LogRecord]("program-log", "The latest log records that the program sent with its tree")

	Fill = declare[FillArgs, InputResult](Spec{Name: "fill", Group: GroupInput, Timeout: TimeoutText,
		Help: "Focus a text box of the semantic tree, and replace its text"})
	CheckNode = declare[NodeArgs, InputResult](Spec{Name: "check", Group: GroupInput, Timeout: TimeoutText,
		Help: "Check a checkbox or radio button of the semantic tree"})
	UncheckNode = declare[NodeArgs, InputResult](Spec{Name: "uncheck", Group: GroupInput, Timeout: TimeoutText,
		Help: "Uncheck a checkbox of the semantic tree"})
)

// Reasons that concern the tree.
const (
	ReasonNoTree   Reason = "no_semantic_tree"
	ReasonStaleRef Reason = "stale_ref"
)

// NodeQuery selects nodes of the semantic tree. A node must match every field that is set.
type NodeQuery struct {
	Role   string   `json:"role,omitempty" min:"1" help:"a node of the semantic tree with this role, such as button"`
	Name   string   `json:"name,omitempty" min:"1" help:"a node whose name contains this text, ignoring case, or matches /regex/"`
	Exact  bool     `json:"exact,omitempty" requires:"name" help:"--name must match the whole name, with its case"`
	Ref    string   `json:"ref,omitempty" min:"1" help:"the node with this ref, as tree prints it"`
	TestID string   `json:"test_id,omitempty" min:"1" help:"a node with this test id"`
	State  []string `json:"state,omitempty" help:"a node in this state, such as focused, checked or unchecked"`
}

// Given reports whether any field is set.
func (q *NodeQuery) Given() bool { return q.Role+q.Name+q.Ref+q.TestID != "" || len(q.State) > 0 }

// NodeArgs selects one node to act on.
type NodeArgs struct {
	NodeQuery
	Nth     *int     `json:"nth" help:"select one match, counting from 0"`
	Locator *Locator `json:"locator" flag:"-" help:"a chained locator, instead of all the above"`
	Wait
}

// Query converts the selection to the form that other operations take.
func (a *NodeArgs) Query() *Query {
	return &Query{NodeQuery: a.NodeQuery, Nth: a.Nth, Locator: a.Locator}
}

// FillArgs is a text box and its new text.
type FillArgs struct {
	Text string `json:"text" arg:"optional" help:"the text"`
	TextSource
	NodeArgs
}

// TextArgs implements TextProvider.
func (a *FillArgs) TextArgs() (*string, *TextSource) { return &a.Text, &a.TextSource }

// TreeArgs selects the subtrees to return: by default, all visible nodes.
type TreeArgs struct {
	NodeArgs
	All bool `json:"all" help:"include hidden nodes"`
}

// Tree lists nodes depth first.
type Tree struct {
	Nodes []Node `json:"nodes"`
}

// FormatText implements TextFormatter.
func (t Tree) FormatText() string {
	lines := make([]string, len(t.Nodes))
	for i, n := range t.Nodes {
		if lines[i] = strings.Repeat("  ", n.Depth) + n.String(); n.Bounds != nil {
			lines[i] += fmt.Sprintf(" at=%d,%d,%d,%d", n.Bounds.X, n.Bounds.Y, n.Bounds.W, n.Bounds.H)
		}
	}
	return strings.Join(lines, "\n")
}

// Node is a widget, as its program describes it.
type Node struct {
	Bounds      *Region  `json:"bounds,omitempty"` // absent if hidden, or the program cannot tell
	Depth       int      `json:"depth"`
	Description string   `json:"description,omitempty"`
	Name        string   `json:"name"`
	Ref         string   `json:"ref"`
	Role        string   `json:"role"`
	States      []string `json:"states,omitempty"`
	TestID      string   `json:"test_id,omitempty"`
	Value       *string  `json:"value,omitempty"` // absent if it has none, or it is sensitive
}

// String formats the node as one line, without its bounds.
func (n Node) String() string {
	const maxRunes = 120
	quote := func(text string) string {
		if runes := []rune(text); len(runes) > maxRunes {
			text = string(runes[:maxRunes]) + "…"
		}
		return fmt.Sprintf("%q", text)
	}
	words := []string{n.Role}
	if n.TestID != "" {
		words[0] += "#" + n.TestID
	}
	if n.Name != "" && n.Name != n.TestID {
		words = append(words, quote(n.Name))
	}
	if n.Value != nil {
		words = append(words, "value="+quote(*n.Value))
	}
	return strings.Join(append(append(words, n.States...), "ref="+n.Ref), " ")
}

// LogRecord is a line of a program's own log.
type LogRecord struct {
	Attrs   map[string]any `json:"attrs,omitempty"`
	Level   string         `json:"level"`
	Logger  string         `json:"logger,omitempty"`
	Message string         `json:"message"`
}
