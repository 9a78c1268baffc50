package textmatch

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// matcher finds a literal or a regular expression in bytes, as they are.
type matcher struct {
	literal         []byte // the pattern, if re is nil
	re              *regexp.Regexp
	prefilter       prefilter
	oneLine         bool // no match depends on more than one line
	program         *syntax.Prog
	hasWordBoundary bool // there is a \b or \B

	// getResumingRegex matches one character, and then re as group 1 at the nearest offset.
	getResumingRegex func() *regexp.Regexp
}

// matchOptions control one search.
type matchOptions struct {
	limit      int // the most matches to find, or -1 for all
	wholeWords bool
	timer      *Timer
}

const regexFlags = syntax.Perl &^ syntax.OneLine

func compileRegex(expr string) (*syntax.Regexp, *matcher, error) {
	translated, err := translate(expr)
	if err != nil {
		return nil, nil, fmt.Errorf("invalid regex: %w", err)
	}
	tree, err := syntax.Parse(translated, regexFlags)
	if err != nil {
		return nil, nil, newRegexError(expr, err)
	}
	if estimateProgramSize(tree) > maxProgramSize {
		return nil, nil, fmt.Errorf("the pattern is too large: it has more than %d elements once its repetitions are expanded", maxProgramSize)
	}
	m, err := newMatcher(tree, "(?m)"+translated)
	return tree, m, err
}

// maxPatternBytes bounds the text to match, which a failure quotes.
const maxPatternBytes = 1 << 20

// maxProgramSize bounds the memory of a compiled pattern, which is about 300 bytes for each element.
const maxProgramSize = 200_000

// estimateProgramSize counts the elements of tree. The parser limits nested repetitions, so it cannot overflow.
func estimateProgramSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, operand := range tree.Sub {
		size += estimateProgramSize(operand) * max(tree.Min, tree.Max, 1)
	}
	return size
}

// newRegexError quotes what the user wrote, not its translation.
func newRegexError(expr string, err error) error {
	var bad *syntax.Error
	if !errors.As(err, &bad) {
		return fmt.Errorf("invalid regex: %w", err)
	}
	hint := ""
	if bad.Code == syntax.ErrInvalidPerlOp || bad.Code == syntax.ErrInvalidNamedCapture ||
		bad.Code == syntax.ErrInvalidEscape && strings.ContainsAny(bad.Expr, "123456789k") {
		hint = " (look-around and back-references are not supported)"
	}
	return fmt.Errorf("invalid regex: %s in `%s`%s", bad.Code, expr, hint)
}

// newMatcher compiles expr, of which tree is the parsed form.
func newMatcher(tree *syntax.Regexp, expr string) (*matcher, error) {
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil, newRegexError(expr, err)
	}
	m := &matcher{re: re, prefilter: newPrefilter(tree), oneLine: true}
	walk(tree, func(node *syntax.Regexp) {
		switch node.Op {
		case syntax.OpBeginText, syntax.OpEndText, syntax.OpAnyChar:
			m.oneLine = false
		case syntax.OpLiteral:
			m.oneLine = m.oneLine && !slices.Contains(node.Rune, '\n')
		case syntax.OpCharClass:
			m.oneLine = m.oneLine && !isInClass(node.Rune, '\n')
		}
	})
	m.hasWordBoundary = hasOp(tree, syntax.OpWordBoundary, syntax.OpNoWordBoundary)
	m.getResumingRegex = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(?s:..*?)(` + tree.String() + `)`)
	})
	m.program, err = syntax.Compile(tree.Simplify())
	return m, err
}

func walk(node *syntax.Regexp, visit func(*syntax.Regexp)) {
	for _, sub := range node.Sub {
		walk(sub, visit)
	}
	visit(node)
}

// hasOp reports whether an expression uses any of ops.
func hasOp(node *syntax.Regexp, ops ...syntax.Op) bool {
	return slices.Contains(ops, node.Op) || slices.ContainsFunc(node.Sub, func(sub *syntax.Regexp) bool { return hasOp(sub, ops...) })
}

func isInClass(ranges []rune, r rune) bool {
	i, found := slices.BinarySearch(ranges, r)
	return found || i%2 == 1
}

// isRequired reports whether node matches its one operand at least once.
func isRequired(node *syntax.Regexp) bool {
	return node.Op == syntax.OpCapture || node.Op == syntax.OpPlus || node.Op == syntax.OpRepeat && node.Min > 0
}

// matches reports whether text holds a match, which may be empty.
func (m *matcher) matches(text []byte, timer *Timer) bool {
	switch scan := m.prefilter.scan(text); {
	case m.re == nil:
		return bytes.Contains(text, m.literal)
	case scan.next(0) < 0:
		return false
	case m.hasWordBoundary && hasWideWord(text):
		return len(findWords(m.program, text, matchOptions{timer: timer})) > 0
	case m.isSlow(text, timer) && m.oneLine:
		return slices.ContainsFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool {
			return timer.addWork(len(line)*len(m.program.Inst)) && m.matchesLine(line, timer)
		})
	}
	return m.matchesLine(text, timer)
}

func (m *matcher) matchesLine(text []byte, timer *Timer) bool {
	if m.isSlow(text, timer) {
		return m.re.MatchReader(&timedReader{text, timer, len(m.program.Inst)}) && !timer.isExpired
	}
	return m.re.Match(text)
}

// isSlow reports whether searching text must be interruptible.
func (m *matcher) isSlow(text []byte, timer *Timer) bool {
	return timer != nil && len(text)*len(m.program.Inst) > clockInterval
}

// appendMatches appends matches that are not empty until dst has o.limit.
func (m *matcher) appendMatches(dst []Extent, text []byte, o matchOptions) []Extent {
	if m.re == nil {
		return m.appendLiteral(dst, text, o)
	}
	scan := m.prefilter.scan(text)
	for at := 0; at < len(text) && len(dst) != o.limit; {
		candidate := scan.next(at)
		if candidate < 0 {
			break
		}
		if !m.oneLine {
			return m.appendRegex(dst, text, 0, o)
		}
		at += bytes.LastIndexByte(text[at:candidate], '\n') + 1
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		if dst = m.appendRegex(dst, line, at, o); !o.timer.addWork(len(line) * len(m.program.Inst)) {
			break
		}
		at += len(line) + 1
	}
	return dst
}

func (m *matcher) appendLiteral(dst []Extent, text []byte, o matchOptions) []Extent {
	for at := 0; len(m.literal) > 0 && len(dst) != o.limit; {
		i := bytes.Index(text[at:], m.literal)
		if i < 0 {
			break
		}
		start, end := at+i, at+i+len(m.literal)
		if at = start + 1; !o.wholeWords || !splitsWord(text, start) && !splitsWord(text, end) {
			dst, at = append(dst, Extent{start, end}), end
		}
	}
	return dst
}

func (m *matcher) appendRegex(dst []Extent, text []byte, base int, o matchOptions) []Extent {
	var found [][]int
	switch {
	case o.wholeWords || m.hasWordBoundary && hasWideWord(text):
		found = findWords(m.program, text, o)
	case m.isSlow(text, o.timer):
		found = m.findTimed(text, o.limit, o.timer)
	default:
		if found = m.re.FindAllIndex(text, o.limit); len(found) == o.limit && found[0][0] == found[0][1] {
			found = m.re.FindAllIndex(text, -1)
		}
	}
	for _, f := range found {
		if f[0] < f[1] && len(dst) != o.limit {
			dst = append(dst, Extent{base + f[0], base + f[1]})
		}
	}
	return dst
}
