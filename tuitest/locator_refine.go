package tuitest

import (
	"cmp"
	"context"

	"tuitest.example/tui-test/protocol"
)

// AfterAnchor limits a text search to what follows the single match of anchor.
func AfterAnchor(anchor Locator) Option { return With("after", anchor.stage) }

// BeforeAnchor limits a text search to what precedes the single match of anchor.
func BeforeAnchor(anchor Locator) Option { return With("before", anchor.stage) }

// WithStyle keeps the matches that are wholly in a style, before one is selected.
// It replaces an earlier WithStyle.
func (l Locator) WithStyle(style Style) Locator {
	l.err, l.stage.MatchStyle = cmp.Or(l.err, l.rejectComposition()), &style
	return l
}

// RelativeTo searches within each match of parent, or [After] or [Before] it, in
// place of any earlier parent.
func (l Locator) RelativeTo(parent Locator, opts ...Option) Locator {
	l.err = cmp.Or(l.err, l.rejectComposition())
	l.stage.Parent, l.stage.Direction = &parent.stage, ""
	return l.combine(parent, l.stage).next(l.stage, opts)
}

func (l Locator) rejectComposition() error {
	if s := &l.stage; s.Text == nil && s.Style == nil && s.Link == nil && s.Node == nil && s.PaneScope == (protocol.PaneScope{}) {
		return protocol.Usagef("composition nodes do not accept scope or style fields")
	}
	return nil
}

// HighlightMatches is like [Locator.Highlight], and returns the matches.
func (l Locator) HighlightMatches(ctx context.Context, opts ...Option) ([]Match, error) {
	result, err := locate(ctx, l, protocol.HighlightText, protocol.HighlightArgs{Query: l.query()}, opts...)
	return result.Matches, err
}
