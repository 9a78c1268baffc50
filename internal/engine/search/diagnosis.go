package search

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

// maxListedItems is how many positions, and how many cells, a failure's details list.
const maxListedItems = 32

// diagnoseStages finds the first stage of the locator whose result made the query fail.
func (sr *Search) diagnoseStages() (d *protocol.LocatorFailure, truncated bool) {
	d = &protocol.LocatorFailure{Reason: "matched", Locations: []protocol.Position{}, Mismatches: []protocol.CellMismatch{}}
	var stages []protocol.Locator
	for l := &sr.locator; l != nil; l = l.Parent {
		stages, d.Selectors = slices.Insert(stages, 0, *l), slices.Insert(d.Selectors, 0, getSelector(l))
	}
	var matches []protocol.Match
	for i, stage := range stages {
		var err error
		d.StageIndex = i
		matches, err = sr.findStage(stage)
		if ambiguous, ok := errors.AsType[*locator.AmbiguousError](err); ok {
			d.Reason, matches, truncated = "ambiguous", ambiguous.Candidates, ambiguous.Count > len(ambiguous.Candidates)
			break
		}
		if len(matches) == 0 {
			d.Reason = "no_match"
			if mismatches := sr.findStyleMismatches(stage); mismatches != nil {
				d.Reason, d.Mismatches, truncated = "style_filter_removed_all", mismatches[:min(len(mismatches), maxListedItems)], len(mismatches) > maxListedItems
			}
			break
		}
	}
	for _, m := range matches[:min(len(matches), maxListedItems)] {
		d.Locations = append(d.Locations, sr.getPosition(m.Start.Column, m.Start.Row))
	}
	return d, truncated || len(matches) > maxListedItems
}

func getSelector(l *protocol.Locator) string {
	switch {
	case l.Text != nil:
		return *l.Text
	case l.Link != nil:
		return *l.Link
	case l.Style != nil:
		return "style"
	}
	return "filter"
}

func (sr *Search) findStage(l protocol.Locator) ([]protocol.Match, error) {
	l.Full = sr.IncludesHistory()
	query, err := locator.Compile(l)
	if err != nil {
		return nil, err
	}
	query.SetStatedStyles(sr.s.Plan.StatedStyles)
	query.SetDeadline(time.Now()) // the call's own has passed
	return query.Find(sr.getScreen())
}

func (sr *Search) getPosition(x, y int) protocol.Position {
	return protocol.Position{Column: x, Row: y + sr.getReportedRowShift()}
}

// findStyleMismatches lists the cells that a stage would match but for their style.
func (sr *Search) findStyleMismatches(stage protocol.Locator) (mismatches []protocol.CellMismatch) {
	if stage.Style == nil || stage.Text == nil && (stage.Parent == nil || stage.Direction != "" && stage.Direction != "within") {
		return nil
	}
	style := *stage.Style
	stage.Style, stage.Match, stage.Nth = nil, "", nil
	candidates, _ := sr.findStage(stage) // with an error there are none
	screen := sr.s.Secrets.Stored.Screen(sr.getScreen())
	for _, p := range listStyleProperties(style, screen.Palette()) {
		styled, _ := sr.findStage(protocol.Locator{Style: &p.filter}) // the whole style compiled
		for _, m := range candidates[:min(len(candidates), maxListedItems)] {
			for _, span := range m.Spans {
				cells := screen.AppendCells(nil, span.Row)
				for x := span.Start; x < span.End && len(mismatches) <= maxListedItems; x++ {
					if cell := cells[x]; cell.Text != " " && cell.Text != "" && !containsCell(styled, x, span.Row) {
						actual, resolved := p.read(cell.Style)
						mismatches = append(mismatches, protocol.CellMismatch{
							Actual: actual, Expected: p.expected, Grapheme: cell.Text, Location: sr.getPosition(x, span.Row),
							Operator: "equals", Property: p.name, Reason: "value_mismatch", Resolved: resolved,
						})
					}
				}
			}
		}
	}
	return mismatches
}

func containsCell(matches []protocol.Match, x, y int) bool {
	return slices.ContainsFunc(matches, func(m protocol.Match) bool {
		return slices.ContainsFunc(m.Spans, func(sp protocol.Span) bool { return sp.Row == y && sp.Start <= x && x < sp.End })
	})
}

// styleProperty is one property that a style requires.
type styleProperty struct {
	name, expected string
	filter         protocol.TextStyle
	read           func(emulator.Style) (actual, resolved string)
}

func listStyleProperties(style protocol.TextStyle, p *emulator.Palette) (all []styleProperty) {
	color := func(name, expected string, filter protocol.TextStyle, defaultColor emulator.RGB, getColor func(emulator.Style) emulator.Color) {
		all = append(all, styleProperty{name, expected, filter, func(s emulator.Style) (string, string) {
			return fmt.Sprint(snapshot.ColorValue(getColor(s))), p.Resolve(getColor(s), defaultColor).String()
		}})
	}
	flag := func(name string, expected *bool, filter protocol.TextStyle) {
		if expected != nil {
			all = append(all, styleProperty{name, fmt.Sprint(*expected), filter, func(emulator.Style) (string, string) { return fmt.Sprint(!*expected), "" }})
		}
	}
	color("foreground", style.Fg, protocol.TextStyle{Fg: style.Fg}, p.Foreground, func(s emulator.Style) emulator.Color { return s.Fg })
	color("background", style.Bg, protocol.TextStyle{Bg: style.Bg}, p.Background, func(s emulator.Style) emulator.Color { return s.Bg })
	color("underline_color", style.UnderlineColor, protocol.TextStyle{UnderlineColor: style.UnderlineColor}, p.Foreground,
		func(s emulator.Style) emulator.Color { return s.UnderlineColor })
	all = append(all, styleProperty{"underline_style", style.UnderlineStyle, protocol.TextStyle{UnderlineStyle: style.UnderlineStyle},
		func(s emulator.Style) (string, string) { return s.Underline.String(), "" }})
	flag("bold", style.Bold, protocol.TextStyle{Bold: style.Bold})
	flag("dim", style.Dim, protocol.TextStyle{Dim: style.Dim})
	flag("italic", style.Italic, protocol.TextStyle{Italic: style.Italic})
	flag("inverse", style.Inverse, protocol.TextStyle{Inverse: style.Inverse})
	flag("hidden", style.Hidden, protocol.TextStyle{Hidden: style.Hidden})
	flag("strikethrough", style.Strikethrough, protocol.TextStyle{Strikethrough: style.Strikethrough})
	flag("blink", style.Blink, protocol.TextStyle{Blink: style.Blink})
	return slices.DeleteFunc(all, func(p styleProperty) bool { return p.expected == "" })
}
