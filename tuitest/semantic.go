package tuitest

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

type (
	// Node is a widget of the semantic tree, which a program with a Termwright probe has.
	Node = protocol.Node
	// NodeQuery picks nodes by role, name, ref, test id or state.
	NodeQuery = protocol.NodeQuery
)

// Tree waits for the program's semantic tree, and lists it depth first.
func (t *Terminal) Tree(ctx context.Context, opts ...Option) ([]Node, error) {
	result, err := Call(ctx, t, protocol.GetTree, protocol.TreeArgs{}, opts...)
	return result.Nodes, err
}

// GetByRole finds nodes with a role, whose name contains name in any case.
func (t *Terminal) GetByRole(role, name string) Locator {
	return t.GetByNode(NodeQuery{Role: role, Name: name})
}

// GetByNode finds the nodes that match every field of a query.
func (t *Terminal) GetByNode(q NodeQuery) Locator {
	return Locator{t: t}.next(protocol.Locator{Node: &q}, nil)
}

// GetByRole is [Terminal.GetByRole] among each node's descendants.
func (l Locator) GetByRole(role, name string) Locator {
	return l.GetByNode(NodeQuery{Role: role, Name: name})
}

// GetByNode is [Terminal.GetByNode] among each node's descendants.
func (l Locator) GetByNode(q NodeQuery) Locator {
	return l.next(protocol.Locator{Parent: &l.stage, Node: &q}, nil)
}

// Fill focuses the one text box that matches, and replaces its text. It takes [Secret].
func (l Locator) Fill(ctx context.Context, text string, opts ...Option) error {
	_, err := locate(ctx, l, protocol.Fill, protocol.FillArgs{Text: text, Locator: &l.stage}, opts...)
	return err
}

// Check ensures that the one checkbox or radio button that matches is checked.
func (l Locator) Check(ctx context.Context, opts ...Option) error {
	_, err := locate(ctx, l, protocol.CheckNode, protocol.NodeArgs{Locator: &l.stage}, opts...)
	return err
}

// Uncheck ensures that the one checkbox that matches is not checked.
func (l Locator) Uncheck(ctx context.Context, opts ...Option) error {
	_, err := locate(ctx, l, protocol.UncheckNode, protocol.NodeArgs{Locator: &l.stage}, opts...)
	return err
}
