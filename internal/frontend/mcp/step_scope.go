package mcp

import (
	"regexp"
	"slices"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// parseScopedQuery reads a target, and limits it to a region, pane or line.
func parseScopedQuery(target string, scope protocol.RegionOptions, word bool) (protocol.Query, error) {
	q, err := parseQuery(target)
	if q.Locator == nil {
		q.RegionOptions, q.Word = scope, word
		return q, err
	}
	q.Locator.PaneScope, q.Locator.Word = scope.PaneScope, word
	q.Locator.Region, err = locator.ParseRegion(scope.Region)
	return q, err
}

// compileLines quotes the literals among /regex/ patterns, since the engine reads all of them alike.
func (st *step) compileLines(wait protocol.Wait) (action, error) {
	args := protocol.LinesArgs{Word: st.Word, RegionOptions: st.RegionOptions, Hold: st.Hold, Wait: wait}
	args.Regex = slices.ContainsFunc(st.Lines, func(text string) bool {
		_, isRegex := parsePattern(text)
		return isRegex
	})
	for _, text := range st.Lines {
		expr, isRegex := parsePattern(text)
		if args.Regex && !isRegex {
			expr = regexp.QuoteMeta(expr)
		}
		args.Patterns = append(args.Patterns, expr)
	}
	return newCallAction(protocol.ExpectLines, args)
}

func (st *step) compileFile(wait protocol.Wait) (action, error) {
	args := protocol.FileArgs{Path: *st.File, Hold: st.Hold, Wait: wait}
	if st.Value == nil {
		args.Absent = st.Not
	} else if expr, isRegex := parsePattern(*st.Value); isRegex {
		args.Regex, args.Not = []string{expr}, st.Not
	} else {
		args.Contains, args.Not = []string{expr}, st.Not
	}
	return newCallAction(protocol.ExpectFile, args)
}

func (st *step) compilePane(wait protocol.Wait) (action, error) {
	if st.RegionOptions != (protocol.RegionOptions{Focused: st.Focused}) || st.Word || st.Count != nil {
		return nil, protocol.Usagef(`"in": "panes" takes only focused and not`)
	}
	return newCallAction(protocol.ExpectPane, protocol.PaneArgs{Title: *st.Expect, Focused: st.Focused, Not: st.Not, Hold: st.Hold, Wait: wait})
}
