package tuitest

import (
	"cmp"
	"context"

	"tuitest.example/tui-test/protocol"
)

type (
	// Style lists the properties that cells must have. Those left out may be anything.
	Style = protocol.TextStyle
	// Match is one occurrence of a locator on the screen.
	Match = protocol.Match
)

// Locator is a query for cells on the screen, resolved again at each use. It is a plain value: its
// methods return new ones. An invalid locator reports its error when it is used.
type Locator struct {
	t     *Terminal
	stage protocol.Locator
	err   error
}

// GetByText finds text. It takes [Regex], [Word], [Normalize], [Full], [Region],
// [Pane], [Focused], [Border], [Line] and [Selected].
func (t *Terminal) GetByText(text string, opts ...Option) Locator {
	return Locator{t: t}.next(protocol.Locator{Text: &text}, opts)
}

// GetByStyle finds runs of cells in a style. It takes [Full] and [Region].
func (t *Terminal) GetByStyle(style Style, opts ...Option) Locator {
	return Locator{t: t}.next(protocol.Locator{Style: &style}, opts)
}

// GetByLink finds runs of cells that link to a URI. It takes [Full] and [Region].
func (t *Terminal) GetByLink(uri string, opts ...Option) Locator {
	return Locator{t: t}.next(protocol.Locator{Link: &uri}, opts)
}

// GetByText finds text within each match, or [After] or [Before] it.
func (l Locator) GetByText(text string, opts ...Option) Locator {
	return l.next(protocol.Locator{Parent: &l.stage, Text: &text}, opts)
}

// GetByStyle keeps a match only if all of it has the style. Within a pane or line,
// and [After] or [Before] each match, it finds runs of cells in the style instead.
func (l Locator) GetByStyle(style Style, opts ...Option) Locator {
	return l.next(protocol.Locator{Parent: &l.stage, Style: &style}, opts)
}

// GetByLink keeps the matches that link to a URI, or finds such runs [After] or [Before] each.
func (l Locator) GetByLink(uri string, opts ...Option) Locator {
	return l.next(protocol.Locator{Parent: &l.stage, Link: &uri}, opts)
}

func (l Locator) next(stage protocol.Locator, opts []Option) Locator {
	err := apply(&stage, "a locator", opts)
	return Locator{l.t, stage, cmp.Or(l.err, err)}
}

// And finds the cells that both locators match.
func (l Locator) And(other Locator) Locator {
	return l.combine(other, protocol.Locator{And: []protocol.Locator{l.stage, other.stage}})
}

// Or finds the cells that either locator matches.
func (l Locator) Or(other Locator) Locator {
	return l.combine(other, protocol.Locator{Or: []protocol.Locator{l.stage, other.stage}})
}

// Has keeps the matches that contain a match of the other locator.
func (l Locator) Has(other Locator) Locator {
	return l.combine(other, protocol.Locator{Parent: &l.stage, Has: &other.stage})
}

// HasNot keeps the matches that contain no match of the other locator.
func (l Locator) HasNot(other Locator) Locator {
	return l.combine(other, protocol.Locator{Parent: &l.stage, HasNot: &other.stage})
}

func (l Locator) combine(other Locator, stage protocol.Locator) Locator {
	if other.t != l.t {
		other.err = protocol.Usagef("locators of different terminals cannot be combined")
	}
	return Locator{l.t, stage, cmp.Or(l.err, other.err)}
}

// Any selects every match, as a new locator does.
func (l Locator) Any() Locator { return l.withSelection("any", nil) }

// Unique selects the only match. Several are a failure.
func (l Locator) Unique() Locator { return l.withSelection("unique", nil) }

// First selects the first match.
func (l Locator) First() Locator { return l.withSelection("first", nil) }

// Last selects the last match.
func (l Locator) Last() Locator { return l.withSelection("last", nil) }

// Nth selects one match, counting from 0.
func (l Locator) Nth(n int) Locator { return l.withSelection("", &n) }

func (l Locator) withSelection(match string, nth *int) Locator {
	l.stage.Match, l.stage.Nth = match, nth
	return l
}

func (l Locator) query() protocol.Query { return protocol.Query{Locator: &l.stage} }

func locate[A, R any](ctx context.Context, l Locator, op protocol.Op[A, R], args A, opts ...Option) (result R, err error) {
	if err := cmp.Or(l.err, rejectQueryOptions(opts)); err != nil {
		return result, wrap(ctx, err)
	}
	return Call(ctx, l.t, op, args, opts...)
}

// rejectQueryOptions rejects options that the engine would ignore beside a locator.
func rejectQueryOptions(opts []Option) error {
	for _, o := range opts {
		if len(o.params) > 0 && apply(&protocol.Query{}, "", []Option{o}) == nil {
			return protocol.Usagef("option '%s' belongs where the locator is built, as in GetByText", o.params[0].key)
		}
	}
	return nil
}

// Locations lists the matches now on the screen.
func (l Locator) Locations(ctx context.Context) ([]Match, error) {
	result, err := locate(ctx, l, protocol.FindText, l.query())
	return result.Matches, err
}

// Location is the one match now on the screen. None or several is a failure.
func (l Locator) Location(ctx context.Context) (Match, error) {
	return locate(ctx, l, protocol.FindOne, l.query())
}

// Count is the number of matches now on the screen.
func (l Locator) Count(ctx context.Context) (int, error) {
	matches, err := l.Locations(ctx)
	return len(matches), err
}

// All returns a locator for each match now on the screen.
func (l Locator) All(ctx context.Context) ([]Locator, error) {
	count, err := l.Count(ctx)
	all := make([]Locator, count)
	for i := range all {
		all[i] = l.next(protocol.Locator{Parent: &l.stage, Nth: new(i)}, nil)
	}
	return all, err
}

// Expect waits until there is a match. It takes [Not], [New] and [Count].
func (l Locator) Expect(ctx context.Context, opts ...Option) error {
	_, err := locate(ctx, l, protocol.ExpectText, protocol.ExpectTextArgs{Query: l.query()}, opts...)
	return err
}

// Click waits until there is exactly one match, and clicks its middle. It takes
// the options of [Terminal.Click].
func (l Locator) Click(ctx context.Context, opts ...Option) error {
	_, err := locate(ctx, l, protocol.ClickText, protocol.ClickTextArgs{Query: l.query()}, opts...)
	return err
}

// Highlight waits for matches, and marks them in images until the next output.
func (l Locator) Highlight(ctx context.Context, opts ...Option) error {
	_, err := l.HighlightMatches(ctx, opts...)
	return err
}
