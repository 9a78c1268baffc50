package locator

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// ScopeError reports that the part of the screen to read could not be
// determined: an anchor, pane or line is missing or ambiguous. It is not the
// same as finding no match, and proves no absence. A later screen may resolve.
type ScopeError struct {
	Summary string // what could not be resolved
	Actual  string // what the screen has instead; may be empty

	anchor *stage // if that is what is missing
}

func (e *ScopeError) Error() string {
	return strings.TrimSuffix(e.Summary+"; "+e.Actual, "; ")
}

// Unwrap makes the error an assertion failure for callers that only pass it on.
func (e *ScopeError) Unwrap() error {
	return protocol.Errorf(protocol.KindAssertion, "%s", e.Error()).WithReason(protocol.ReasonScopeUnresolved)
}

// StatedStyles are a profile's styles for the selected line and the focused
// pane. In the zero value both are inferred.
type StatedStyles struct{ selected, focused *styleFilter }

// CompileStatedStyles checks a profile's styles. Either may be nil.
func CompileStatedStyles(selected, focused *protocol.TextStyle) (StatedStyles, error) {
	compile := func(name string, style *protocol.TextStyle) (*styleFilter, error) {
		if style == nil {
			return nil, nil
		}
		if err := CheckStyle(style); err != nil {
			return nil, fmt.Errorf("invalid %s: %w", name, err)
		}
		return compileStyle(style, nil)
	}
	selectedFilter, selectedErr := compile("selected_style", selected)
	focusedFilter, focusedErr := compile("focused_style", focused)
	return StatedStyles{selectedFilter, focusedFilter}, errors.Join(selectedErr, focusedErr)
}

// CheckStyle rejects a style that has an invalid value, or that every cell would have.
func CheckStyle(style *protocol.TextStyle) error {
	if *style == (protocol.TextStyle{}) {
		return errors.New("the style has no properties")
	}
	_, err := compileStyle(style, nil)
	return err
}

func (f *styleFilter) toMatcher(palette *emulator.Palette) pane.StyleMatcher {
	if f == nil {
		return nil
	}
	return func(s *emulator.Style) bool { return f.matchesStyle(s, palette) }
}

// scope is a compiled protocol.PaneScope and region.
type scope struct {
	protocol.PaneScope
	region    *protocol.Region
	paneIndex *int
	title     *textmatch.Pattern
	isRegex   bool
}

// compileScope returns nil if the whole screen is in scope.
func compileScope(source protocol.PaneScope, region *protocol.Region) (*scope, error) {
	sc := &scope{PaneScope: source, region: region}
	switch {
	case source == protocol.PaneScope{} && region == nil:
		return nil, nil
	case source.Border && source.Pane == "" && !source.Focused:
		return nil, errors.New("border requires a pane, by title or as the focused one")
	case source.Pane == "":
		return sc, nil
	}
	if index, err := strconv.Atoi(source.Pane); err == nil {
		sc.paneIndex = &index
		return sc, nil
	}
	text, isRegex := textmatch.ParseSlashed(source.Pane)
	if !isRegex {
		text = strings.Join(strings.Fields(source.Pane), " ")
	}
	var err error
	sc.title, err = textmatch.Compile(text, isRegex)
	sc.isRegex = isRegex
	return sc, err
}

func (sc *scope) hasPaneScope() bool { return sc != nil && sc.PaneScope != protocol.PaneScope{} }

// String describes the scope as a noun phrase: line 0 of pane 'Files'.
func (sc *scope) String() string {
	var parts []string
	if sc.Selected {
		parts = append(parts, "the selected line")
	}
	if sc.Line != nil {
		parts = append(parts, fmt.Sprintf("line %d", *sc.Line))
	}
	if sc.region != nil {
		parts = append(parts, "region "+formatRegion(sc.region))
	}
	name := "'" + sc.Pane + "'"
	if sc.paneIndex != nil || sc.isRegex {
		name = sc.Pane
	}
	switch {
	case sc.Focused && sc.Pane != "":
		parts = append(parts, "the focused pane "+name)
	case sc.Focused:
		parts = append(parts, "the focused pane")
	case sc.Pane != "":
		parts = append(parts, "pane "+name)
	}
	return strings.Join(parts, " of ")
}

// resolve returns the scope's cells on the live screen, and the pane that they are in, if any.
func (sc *scope) resolve(g *grid) (bounds image.Rectangle, p *pane.Pane, err error) {
	bounds = image.Rect(0, 0, g.cols, g.rows+g.top)
	if p, err = sc.resolvePane(g); err != nil {
		return bounds, nil, err
	}
	if sc.Border {
		bounds = p.Frame
	} else if p != nil {
		bounds = p.Content
	}
	if sc.region != nil {
		bounds = bounds.Intersect(toRectangle(sc.region))
		if p != nil && bounds.Empty() {
			return bounds, nil, &ScopeError{Summary: fmt.Sprintf("region %s does not overlap pane %s", formatRegion(sc.region), describePane(p))}
		}
	}
	if !sc.Selected {
		bounds, err = sc.resolveLine(g, bounds, p)
		return bounds, p, err
	}
	selection, err := sc.resolveSelection(g, bounds, p)
	if err != nil {
		return bounds, nil, err
	}
	if sc.Line != nil {
		if p == nil && selection.Pane != nil && sc.region == nil {
			bounds = selection.Pane.Content
		}
		line, err := sc.resolveLine(g, bounds, selection.Pane)
		if err == nil && !line.Overlaps(selection.Bounds) {
			err = &ScopeError{Summary: fmt.Sprintf("line %d is not selected", *sc.Line), Actual: fmt.Sprintf("line %d is", selection.Bounds.Min.Y-bounds.Min.Y)}
		}
		return line, selection.Pane, err
	}
	return selection.Bounds, selection.Pane, nil
}

func toRectangle(r *protocol.Region) image.Rectangle {
	const limit = 1 << 30 // so that the sums cannot overflow
	x, y := min(r.X, limit), min(r.Y, limit)
	return image.Rect(x, y, x+min(r.W, limit), y+min(r.H, limit))
}

// resolvePane returns nil if the scope names no pane.
func (sc *scope) resolvePane(g *grid) (*pane.Pane, error) {
	if sc.Pane == "" && !sc.Focused {
		return nil, nil
	}
	layout := g.getLayout()
	matched := sc.matchPanes(layout.Panes)
	if len(matched) == 0 {
		return nil, &ScopeError{Summary: sc.describeMissingPane(), Actual: listPanes("the panes are", layout.Panes)}
	}
	if !sc.Focused {
		if len(matched) > 1 {
			return nil, &ScopeError{
				Summary: fmt.Sprintf("%s matches %d panes", sc, len(matched)),
				Actual:  listPanes("they are", matched) + "; give more of the title, a /regex/ or an index",
			}
		}
		return matched[0], nil
	}
	focused := layout.FindFocused(g.stated.focused.toMatcher(g.screen.Palette()))
	switch {
	case len(focused) == 0 && g.stated.focused != nil:
		return nil, &ScopeError{Summary: "no pane's border or title has the profile's focused_style", Actual: g.listBorderStyles(layout.Panes)}
	case len(focused) == 0:
		return nil, &ScopeError{Summary: "no pane's border is set apart as focused", Actual: g.listBorderStyles(layout.Panes) + "; a profile can state focused_style"}
	case len(focused) > 1:
		return nil, &ScopeError{Summary: fmt.Sprintf("%d panes look focused", len(focused)), Actual: g.listBorderStyles(focused) + "; a profile can state focused_style"}
	case !slices.Contains(matched, focused[0]):
		return nil, &ScopeError{Summary: "pane " + describePane(matched[0]) + " is not focused", Actual: "the focused pane is " + describePane(focused[0])}
	}
	return focused[0], nil
}

func (sc *scope) describeMissingPane() string {
	if sc.Pane == "" {
		return "there is no focused pane"
	}
	return (&scope{PaneScope: protocol.PaneScope{Pane: sc.Pane}, paneIndex: sc.paneIndex, isRegex: sc.isRegex}).String() + " was not found"
}

// matchPanes returns the panes that the scope's index or title selects. If
// several titles contain a literal, those with a label that equals it take precedence.
func (sc *scope) matchPanes(panes []*pane.Pane) []*pane.Pane {
	matched := slices.DeleteFunc(slices.Clone(panes), func(p *pane.Pane) bool {
		if sc.paneIndex != nil {
			return p.Index != *sc.paneIndex && p.Index != *sc.paneIndex+len(panes) || *sc.paneIndex >= len(panes)
		}
		return sc.title != nil && !sc.title.MatchString(p.Title())
	})
	exact := slices.DeleteFunc(slices.Clone(matched), func(p *pane.Pane) bool {
		return sc.title == nil || sc.isRegex || p.Title() != sc.Pane && !slices.ContainsFunc(p.Labels, func(label string) bool {
			isDecoration := func(r rune) bool { return unicode.Is(unicode.No, r) } // as in ¹cpu
			return strings.TrimFunc(label, isDecoration) == sc.Pane
		})
	})
	if len(exact) > 0 {
		return exact
	}
	return matched
}

// resolveLine counts from the first row of bounds or, if negative, from its last row with text.
func (sc *scope) resolveLine(g *grid, bounds image.Rectangle, p *pane.Pane) (image.Rectangle, error) {
	if sc.Line == nil {
		return bounds, nil
	}
	index, lineCount := *sc.Line, bounds.Dy()
	if index < 0 {
		for lineCount > 0 && !g.hasText(getRowOf(bounds, lineCount-1), p) {
			lineCount--
		}
		index += lineCount
	}
	if index < 0 || index >= lineCount {
		return bounds, &ScopeError{Summary: fmt.Sprintf("there is no line %d", *sc.Line), Actual: fmt.Sprintf("the line count is %d", lineCount)}
	}
	return getRowOf(bounds, index), nil
}

func getRowOf(bounds image.Rectangle, index int) image.Rectangle {
	return image.Rect(bounds.Min.X, bounds.Min.Y+index, bounds.Max.X, bounds.Min.Y+index+1)
}

func (sc *scope) resolveSelection(g *grid, bounds image.Rectangle, p *pane.Pane) (pane.Selection, error) {
	palette := g.screen.Palette()
	stated := g.stated.selected.toMatcher(palette)
	var selections []pane.Selection
	if p == nil && sc.region == nil {
		selections = g.getLayout().FindSelected(stated, g.stated.focused.toMatcher(palette))
	} else {
		if p != nil {
			bounds = bounds.Intersect(p.Content)
		}
		selections = g.getLayout().FindSelectedIn(bounds, p, stated)
	}
	switch {
	case len(selections) == 1:
		return selections[0], nil
	case len(selections) > 1:
		return pane.Selection{}, &ScopeError{
			Summary: fmt.Sprintf("%d lines look selected", len(selections)),
			Actual:  g.listLineStyles(selections) + "; name a pane or region, or state selected_style in the profile",
		}
	}
	for index := range bounds.Dy() {
		if line := getRowOf(bounds, index); g.hasText(line, p) {
			selections = append(selections, pane.Selection{Bounds: line, Pane: p})
		}
	}
	if stated != nil {
		return pane.Selection{}, &ScopeError{Summary: "no line has the profile's selected_style", Actual: g.listLineStyles(selections)}
	}
	return pane.Selection{}, &ScopeError{Summary: "no line is set apart as selected", Actual: g.listLineStyles(selections) + "; a profile can state selected_style"}
}
