// Package locator reads a screen for its callers: it finds text and styles,
// masks what should be ignored, and renders the screen as text. All literal
// and regular-expression matching is here. It never waits or retries.
//
// Text is searched line by line as a user reads it: soft-wrapped rows are
// joined, any other row ends in "\n", and a wide character is one character.
// Rows are numbered as in package emulator, so history is negative.
package locator

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// Limits on one locator, far above what a user or a test would build.
const (
	maxDepth  = 64
	maxStages = 1024
)

// Query is a compiled locator. It keeps buffers between searches, so only one
// goroutine may use it at a time.
type Query struct {
	root     *stage
	full     bool
	regions  []*protocol.Region
	grid     grid
	deadline time.Time
}

// stage is a checked protocol.Locator with its parts compiled.
type stage struct {
	source                             protocol.Locator
	pattern                            *textmatch.Pattern
	scope                              *scope
	style                              *styleFilter
	parent, after, before, has, hasNot *stage
	and, or                            []*stage
}

// Compile checks a locator and prepares it for searching.
func Compile(l protocol.Locator) (*Query, error) {
	var c compiler
	root := c.compileStage(&l, 1)
	if c.err != nil {
		return nil, c.err
	}
	return &Query{root: root, full: c.full, regions: c.regions}, nil
}

// SetDeadline makes a slow regular expression fail with ErrSearchTimeout.
func (q *Query) SetDeadline(deadline time.Time) { q.deadline = deadline }

// SetStatedStyles replaces the inference of the selected line and the focused pane.
func (q *Query) SetStatedStyles(stated StatedStyles) { q.grid.stated = stated }

// IncludesHistory reports whether the query searches the history too.
func (q *Query) IncludesHistory() bool { return q.full }

// CheckBounds rejects a query with a region that is off the screen.
func (q *Query) CheckBounds(s emulator.Screen) error {
	for _, region := range q.regions {
		if err := checkOnScreen(s, region); err != nil {
			return err
		}
	}
	return nil
}

// String describes the query for a message: 'Save', or 'Save' with bold after 'File'.
func (q *Query) String() string { return q.root.String() }

// compiler stops at the first error and keeps it.
type compiler struct {
	stages  int
	full    bool
	regions []*protocol.Region
	err     error
}

func (c *compiler) compileStage(l *protocol.Locator, depth int) *stage {
	if l == nil || c.err != nil {
		return nil
	}
	l = expandMatchStyle(l)
	if c.stages++; depth > maxDepth || c.stages > maxStages {
		c.err = fmt.Errorf("locator is too complex: the limits are %d levels of nesting and %d stages", maxDepth, maxStages)
		return nil
	}
	c.full, c.regions = c.full || l.Full, append(c.regions, l.Region)
	st := &stage{source: *l}
	c.err = check(l)
	if c.err == nil && l.Text != nil {
		st.pattern, c.err = compileText(l)
	}
	if c.err == nil && (l.Style != nil || l.Link != nil) {
		st.style, c.err = compileStyle(l.Style, l.Link)
	}
	if c.err == nil {
		st.scope, c.err = compileScope(inheritPane(l), l.Region)
	}
	depth++
	st.parent = c.compileStage(l.Parent, depth)
	st.after, st.before = c.compileStage(l.After, depth), c.compileStage(l.Before, depth)
	st.has, st.hasNot = c.compileStage(l.Has, depth), c.compileStage(l.HasNot, depth)
	for i := range l.And {
		st.and = append(st.and, c.compileStage(&l.And[i], depth))
	}
	for i := range l.Or {
		st.or = append(st.or, c.compileStage(&l.Or[i], depth))
	}
	return st
}

// inheritPane returns a stage's scope. A line with no pane of its own is in the pane that the stage's parent names.
func inheritPane(l *protocol.Locator) protocol.PaneScope {
	scope, parent := l.PaneScope, l.Parent
	if parent != nil && (scope.Line != nil || scope.Selected) && scope.Pane == "" && !scope.Focused && (l.Direction == "" || l.Direction == "within") {
		scope.Pane, scope.Focused, scope.Border = parent.Pane, parent.Focused, parent.Border
	}
	return scope
}

// compileText refuses text that no screen can hold, as its absence proves nothing.
func compileText(l *protocol.Locator) (*textmatch.Pattern, error) {
	p, err := textmatch.CompileWithSpacing(*l.Text, l.Regex, l.Whitespace == "normalize")
	switch {
	case err != nil:
		return nil, err
	case p.MatchesOnlyEmpty:
		return nil, fmt.Errorf("%q can match no cell; give some text to look for", *l.Text)
	case !l.Regex && strings.ContainsFunc(strings.NewReplacer("\r\n", "", "\n", "", "\t", "").Replace(p.GetLiteral()), unicode.IsControl):
		return nil, fmt.Errorf("%q has a control character, which no cell holds; leave it out, and ask for a style in place of its escape sequence", *l.Text)
	}
	p.WholeWords = l.Word
	return p, nil
}

func check(l *protocol.Locator) error {
	styled := l.Style != nil && *l.Style != protocol.TextStyle{}
	switch {
	case l.Node != nil:
		return errors.New("a node can hold the text that is looked for, but cannot be combined with text in other ways")
	case l.Text == nil && !styled && l.Link == nil && l.Parent == nil && len(l.And)+len(l.Or) == 0 && l.PaneScope == protocol.PaneScope{}:
		return errors.New("nothing to look for: give text, a style, a link, a pane or a line")
	case l.Text == nil && (l.Word || l.Regex):
		return errors.New("word and regex require text")
	case l.Nth != nil && *l.Nth < 0:
		return fmt.Errorf("nth counts from 0, got %d; to select the last match, use match last", *l.Nth)
	}
	return errors.Join(
		checkEnum("whitespace mode", l.Whitespace, "exact", "normalize"),
		checkEnum("direction", l.Direction, "within", "after", "before"),
		checkEnum("match mode", l.Match, "any", "unique", "first", "last"),
		CheckRegion(l.Region),
	)
}

// CheckRegion rejects a region that could hold no cell on any screen. Nil is fine.
func CheckRegion(r *protocol.Region) error {
	if r != nil && (r.X < 0 || r.Y < 0 || r.W < 1 || r.H < 1) {
		return fmt.Errorf("invalid region %s: X and Y count from 0, and W and H are at least 1", formatRegion(r))
	}
	return nil
}

func checkEnum(what, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("invalid %s %q; use one of: %s", what, value, strings.Join(allowed, ", "))
}

func formatRegion(r *protocol.Region) string {
	return fmt.Sprintf("%d,%d,%d,%d", r.X, r.Y, r.W, r.H)
}

func (st *stage) String() string {
	if st.isScopeOnly() && st.has == nil && st.hasNot == nil {
		return st.scope.String()
	}
	var parts []string
	add := func(word string, other *stage) {
		if other != nil {
			parts = append(parts, word, other.formatOperand())
		}
	}
	switch {
	case st.isScopeOnly():
		parts = append(parts, "text")
	case st.pattern != nil && st.source.Word:
		parts = append(parts, "the word '"+*st.source.Text+"'")
	case st.pattern != nil:
		parts = append(parts, "'"+*st.source.Text+"'")
	case st.style != nil:
		parts = append(parts, "text")
	case st.parent != nil:
		parts = append(parts, st.parent.formatOperand())
	}
	if st.style != nil && len(st.style.words) > 0 {
		parts = append(parts, "with", strings.Join(st.style.words, ", "))
	}
	if st.hasOwnSearch() {
		add(st.getDirection(), st.parent)
	}
	for _, other := range st.and {
		add("and", other)
	}
	for _, other := range st.or {
		add("or", other)
	}
	if !st.hasOwnSearch() && st.parent == nil && !st.isScopeOnly() {
		parts = parts[1:] // the first operand has no operator
	}
	add("after", st.after)
	add("before", st.before)
	add("containing", st.has)
	add("not containing", st.hasNot)
	if st.scope != nil {
		parts = append(parts, "in", st.scope.String())
	}
	return strings.Join(parts, " ")
}

// formatOperand is String, bracketed unless it is a bare text.
func (st *stage) formatOperand() string {
	s := st.String()
	if st.pattern != nil && len(s) == len(*st.source.Text)+len("''") || st.isScopeOnly() {
		return s
	}
	return "(" + s + ")"
}

// hasOwnSearch reports whether the stage searches cells itself, rather than only combining other stages.
func (st *stage) hasOwnSearch() bool { return st.pattern != nil || st.style != nil }

// isScopeOnly reports whether the stage matches a pane or line as a whole.
func (st *stage) isScopeOnly() bool {
	return st.scope.hasPaneScope() && !st.hasOwnSearch() && st.parent == nil && len(st.and)+len(st.or) == 0
}

func (st *stage) getDirection() string {
	if st.source.Direction == "" {
		return "within"
	}
	return st.source.Direction
}
