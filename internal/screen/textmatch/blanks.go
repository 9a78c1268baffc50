package textmatch

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// A screen cannot tell a blank that was printed at the end of a line from its
// padding. This file adapts regular expressions to that.

// endsInBlank reports whether a match may have to end in a space, as `^> $` does.
func endsInBlank(node *syntax.Regexp) bool {
	switch {
	case node.Op == syntax.OpLiteral:
		return node.Rune[len(node.Rune)-1] == ' '
	case node.Op == syntax.OpConcat:
		for _, sub := range slices.Backward(node.Sub) {
			if sub.Op != syntax.OpEndLine {
				return endsInBlank(sub)
			}
		}
	case node.Op == syntax.OpCharClass:
		return isInClass(node.Rune, ' ') && !isInClass(node.Rune, 'x') && !isInClass(node.Rune, '0') && !isInClass(node.Rune, '-')
	case node.Op == syntax.OpAlternate, isRequired(node):
		return slices.ContainsFunc(node.Sub, endsInBlank)
	}
	return false
}

// rewrite returns a matcher for the expression after change. A change only adds nodes, so it is
// detected by the node count: printing a large class is slow.
func (m *matcher) rewrite(change func(tree *syntax.Regexp)) *matcher {
	tree, _ := syntax.Parse(m.re.String(), regexFlags) // it has been compiled
	before := countNodes(tree)
	if change(tree); countNodes(tree) > before {
		if changed, err := newMatcher(tree, tree.String()); err == nil {
			return changed
		}
	}
	return m
}

func countNodes(tree *syntax.Regexp) (n int) {
	walk(tree, func(*syntax.Regexp) { n++ })
	return n
}

// matchOverPadding lets $ and \n match after trailing blanks.
func matchOverPadding(tree *syntax.Regexp) {
	blanks := join(syntax.OpStar, newLiteral(" ", 0))
	replaceInLiterals(tree, "\n", join(syntax.OpConcat, blanks, newLiteral("\n", 0)))
	walk(tree, func(node *syntax.Regexp) {
		if node.Op == syntax.OpEndLine {
			*node = *join(syntax.OpConcat, blanks, join(syntax.OpEndLine))
		}
	})
}

// matchWithoutPadding lets the end of a line match blanks that only optional nodes follow, so that
// `Name: .*` matches a prompt that has no answer yet.
func matchWithoutPadding(node *syntax.Regexp) {
	orEnd := func(blanks *syntax.Regexp) *syntax.Regexp {
		return join(syntax.OpAlternate, blanks, join(syntax.OpEndLine))
	}
	switch {
	case node.Op == syntax.OpConcat:
		for _, sub := range slices.Backward(node.Sub) {
			if !isOptional(sub) {
				matchWithoutPadding(sub)
				return
			}
		}
	case node.Op == syntax.OpAlternate, node.Op == syntax.OpCapture:
		for _, sub := range node.Sub {
			matchWithoutPadding(sub)
		}
	case !endsInBlank(node):
	case node.Op == syntax.OpLiteral:
		text := string(node.Rune)
		head := strings.TrimRight(text, " ")
		*node = *join(syntax.OpConcat, newLiteral(head, node.Flags), orEnd(newLiteral(text[len(head):], 0)))
	case matchesOnlyBlanks(node): // and not a group such as (\d+ )+, whose digits must be there
		blanks := *node
		blanks.Sub = slices.Clone(node.Sub) // which may lie within node
		*node = *orEnd(&blanks)
	}
}

// matchesOnlyBlanks reports whether a node that ends in a blank requires no other character.
func matchesOnlyBlanks(node *syntax.Regexp) bool {
	if isRequired(node) {
		return matchesOnlyBlanks(node.Sub[0])
	}
	return node.Op == syntax.OpCharClass || node.Op == syntax.OpLiteral && strings.Trim(string(node.Rune), " ") == ""
}

// matchAcrossLines lets a space match the end of a line.
func matchAcrossLines(tree *syntax.Regexp) {
	replaceInLiterals(tree, " ", join(syntax.OpAlternate, newLiteral(" ", 0), newLiteral("\n", 0)))
}

func isOptional(node *syntax.Regexp) bool {
	if isRequired(node) {
		return isOptional(node.Sub[0])
	}
	return node.Op == syntax.OpStar || node.Op == syntax.OpQuest || node.Op == syntax.OpRepeat || node.Op == syntax.OpEndLine
}

func replaceInLiterals(tree *syntax.Regexp, old string, with *syntax.Regexp) {
	walk(tree, func(node *syntax.Regexp) {
		if node.Op != syntax.OpLiteral || !strings.Contains(string(node.Rune), old) {
			return
		}
		var parts []*syntax.Regexp
		for text := range strings.SplitSeq(string(node.Rune), old) {
			parts = append(parts, with, newLiteral(text, node.Flags))
		}
		*node = *join(syntax.OpConcat, parts[1:]...)
	})
}

func join(op syntax.Op, parts ...*syntax.Regexp) *syntax.Regexp {
	return &syntax.Regexp{Op: op, Sub: parts}
}

func newLiteral(text string, flags syntax.Flags) *syntax.Regexp {
	if text == "" {
		return join(syntax.OpEmptyMatch)
	}
	return &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(text), Flags: flags}
}
