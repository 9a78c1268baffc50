package mcp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// mouseTarget is a target for the mouse: a cell, or else what to look for.
type mouseTarget struct {
	cell  *protocol.Point
	query protocol.Query
}

func parseMouseTarget(target string, scope protocol.RegionOptions, word bool) (p mouseTarget, err error) {
	var cell protocol.Point
	if _, err := fmt.Sscanf(target+"\n", "@%d,%d\n", &cell.X, &cell.Y); err == nil {
		if scope.PaneScope != (protocol.PaneScope{}) || word {
			return p, protocol.Usagef("@X,Y is a cell of the whole screen, and takes no pane, line or word")
		}
		return mouseTarget{cell: &cell}, nil
	}
	p.query, err = parseScopedQuery(target, scope, word)
	return p, err
}

func (p mouseTarget) forNode() bool {
	if l := p.query.Locator; l != nil {
		return l.Node != nil
	}
	return p.query.Given() && p.query.Text == ""
}

// parseQuery reads a target: text, /regex/, or stages of KEY=VALUE words with >>
// between them. Where flags could say it, it takes their flat form, so that the
// step can be saved in a test.
func parseQuery(target string) (q protocol.Query, err error) {
	if target == "" {
		return q, protocol.Usagef("the target is empty")
	}
	if strings.HasPrefix(target, "semantic:") {
		target = "ref=" + target
	}
	if key, _, keyed := strings.Cut(target, "="); !keyed || !slices.Contains([]string{"role", "ref", "testid", "text", "regex"}, key) {
		q.Text, q.Regex = parsePattern(target)
		return q, nil
	}
	l, err := parseStages(target)
	if err != nil {
		return q, protocol.Usagef(`%v; write role=button name="Save", or text="..." for text that only looks like that`, err)
	}
	if l.Parent != nil {
		return protocol.Query{Locator: l}, nil
	}
	if q.Nth = l.Nth; l.Node != nil {
		q.NodeQuery = *l.Node
	} else {
		q.Text, q.Regex = *l.Text, l.Regex
	}
	return q, nil
}

func parsePattern(text string) (expr string, isRegex bool) {
	if expr, ok := textmatch.ParseSlashed(text); ok {
		return expr, true
	}
	return text, false
}

func parseStages(target string) (*protocol.Locator, error) {
	words, err := splitWords(target)
	if err != nil {
		return nil, err
	}
	l := &protocol.Locator{}
	var node protocol.NodeQuery
	for _, word := range append(words, ">>") {
		switch key, value, _ := strings.Cut(word, "="); key {
		case ">>":
			if node.Given() == (l.Text != nil) {
				return nil, fmt.Errorf("each part of a target is for a node or for text")
			} else if node.Given() {
				l.Node = new(node)
			}
			l, node = &protocol.Locator{Parent: l}, protocol.NodeQuery{}
		case "text":
			l.Text = &value
		case "regex":
			l.Text, l.Regex = &value, true
		case "role":
			node.Role = value
		case "name":
			node.Name = value
		case "exact":
			node.Exact = value != "false"
		case "ref":
			node.Ref = value
		case "testid":
			node.TestID = value
		case "state":
			node.State = append(node.State, value)
		case "nth":
			n, err := strconv.Atoi(value)
			if l.Nth = &n; err != nil {
				return nil, fmt.Errorf("nth is a number from 0, not '%s'", value)
			}
		default:
			return nil, fmt.Errorf("'%s' is no part of a target", word)
		}
	}
	return l.Parent, nil
}

// splitWords splits one line as a shell would, and expands nothing.
func splitWords(line string) ([]string, error) {
	const first = "words " // the reader takes a line's first word for a command
	parsed, err := script.NewReader(strings.NewReader(first + strings.ReplaceAll(line, "\r", ""))).Next()
	if err != nil {
		return nil, protocol.Usagef("cannot split %q into words: %v", line, err)
	}
	if parsed.Text != strings.TrimSpace(first+line) {
		return nil, protocol.Usagef("%q is more than one line", line)
	}
	return parsed.Words[1:], nil
}
