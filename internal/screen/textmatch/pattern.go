// Package textmatch finds literals and regular expressions in text, with the
// equivalences that terminal output needs. It knows nothing of screens.
package textmatch

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// Pattern is a literal or a regular expression. Composed and decomposed accents are equal, as are
// a no-break space and a space; ^ and $ match at each line; and \d, \w, \s and \b support Unicode.
// It is safe for concurrent use.
type Pattern struct {
	plain              *matcher
	CollapsesSpace     bool // a run of whitespace in the text reads as one space
	byLine             bool // or, as there is a ^ or $, as the newline that it holds
	MatchesOnlyEmpty   bool // every match is empty
	WholeWords         bool // a match may not split a word
	keepsNoBreakSpaces bool // the expression names one by its code point

	// A screen has no tabs, and its lines end in padding that is not text.
	// EndsInBlank marks a pattern that can match there only with the padding.
	EndsInBlank      bool
	unpadded, padded func() *matcher
}

// Extent is a range of bytes.
type Extent struct{ Start, End int }

// Compile compiles text, as a regular expression if regex is set.
func Compile(text string, regex bool) (*Pattern, error) {
	return CompileWithSpacing(text, regex, false)
}

// CompileWithSpacing is Compile for a pattern that, with collapse, reads a run of white space as one space.
func CompileWithSpacing(text string, regex, collapse bool) (*Pattern, error) {
	if text == "" {
		return nil, errors.New("the text to match is empty; was a variable not set?")
	}
	if len(text) > maxPatternBytes {
		return nil, fmt.Errorf("the text to match has %d bytes; the limit is %d MiB", len(text), maxPatternBytes>>20)
	}
	text = normalizeString(text, false)
	p := &Pattern{CollapsesSpace: collapse}
	p.unpadded = func() *matcher { return p.plain }
	p.padded = p.unpadded
	if regex {
		tree, m, err := compileRegex(text)
		if err != nil {
			return nil, err
		}
		if p.byLine = collapse && hasOp(tree, syntax.OpBeginLine, syntax.OpEndLine); p.byLine {
			m = m.rewrite(matchAcrossLines)
		}
		p.plain, p.EndsInBlank = m, !collapse && endsInBlank(tree)
		p.keepsNoBreakSpaces = namesNoBreakSpace(tree)
		p.MatchesOnlyEmpty = !hasOp(tree, syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL)
		p.padded = sync.OnceValue(func() *matcher { return m.rewrite(matchOverPadding) })
		p.unpadded = sync.OnceValue(func() *matcher { return m.rewrite(matchWithoutPadding) })
		return p, nil
	}
	if collapse {
		text = strings.Join(strings.Fields(text), " ")
	}
	p.plain, p.EndsInBlank, p.MatchesOnlyEmpty = &matcher{literal: []byte(text)}, strings.HasSuffix(text, " "), text == ""
	if strings.ContainsAny(text, "\t\n") {
		lines := strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
		for i := range lines[:len(lines)-1] {
			lines[i] = strings.TrimRight(lines[i], " \t\r")
		}
		quoted := regexp.QuoteMeta(strings.Join(lines, "\n"))
		_, m, err := compileRegex(strings.NewReplacer("\n", ` *\n`, "\t", " +").Replace(quoted))
		if err != nil {
			return nil, err
		}
		p.unpadded = func() *matcher { return m }
		p.padded = p.unpadded
	}
	return p, nil
}

func (p *Pattern) getScreenMatcher(padded bool) *matcher {
	if padded {
		return p.padded()
	}
	return p.unpadded()
}

// MatchString reports whether s holds a match, which here may be empty.
func (p *Pattern) MatchString(s string) bool {
	isMatch, _ := p.MatchStringBefore(s, time.Time{})
	return isMatch
}

// MatchStringBefore is MatchString with a deadline. Its only error is ErrSearchTimeout.
func (p *Pattern) MatchStringBefore(s string, deadline time.Time) (bool, error) {
	timer := NewTimer(deadline)
	s = normalizeString(s, p.keepsNoBreakSpaces)
	if p.plain.matches(unsafe.Slice(unsafe.StringData(s), len(s)), timer) { // only read, and it may be megabytes
		return true, nil
	}
	return false, timer.GetError()
}

// FindIndexBefore returns the offsets of the first match that is not empty, or nil.
// Its only error is ErrSearchTimeout.
func (p *Pattern) FindIndexBefore(b []byte, deadline time.Time) ([]int, error) {
	timer := NewTimer(deadline)
	for _, e := range p.appendMatches(nil, p.plain, b, false, matchOptions{limit: 1, timer: timer}) {
		return []int{e.Start, e.End}, nil
	}
	return nil, timer.GetError()
}

// FindAllIndex returns the offsets of all matches that are not empty.
func (p *Pattern) FindAllIndex(b []byte) [][]int {
	var all [][]int
	for _, e := range p.appendMatches(nil, p.plain, b, false, matchOptions{limit: -1}) {
		all = append(all, []int{e.Start, e.End})
	}
	return all
}

// appendMatches fills the empty dst with matches.
// Knowing that text is ASCII saves a pass over it.
func (p *Pattern) appendMatches(dst []Extent, m *matcher, text []byte, narrow bool, o matchOptions) []Extent {
	spaced := folded{text: text}
	if !narrow && !p.keepsNoBreakSpaces {
		spaced = replaceNoBreakSpaces(text)
	}
	composed := folded{text: spaced.text}
	if !narrow {
		composed = compose(spaced.text)
	}
	collapsed := folded{text: composed.text}
	if p.CollapsesSpace {
		for word := range bytes.FieldsSeq(m.literal) {
			if !bytes.Contains(composed.text, word) {
				return dst
			}
		}
		collapsed = collapseSpace(composed.text, true, p.byLine)
	}
	o.wholeWords = p.WholeWords
	dst = m.appendMatches(dst, collapsed.text, o)
	collapsed.restore(dst)
	composed.restore(dst)
	spaced.restore(dst)
	return dst
}

// AppendScreenMatches fills the empty dst with all matches in the text of screen rows.
// padded says that the rows end in padding, and isASCII that text has only ASCII.
func (p *Pattern) AppendScreenMatches(dst []Extent, text []byte, padded, isASCII bool, timer *Timer) []Extent {
	return p.appendMatches(dst, p.getScreenMatcher(padded), text, isASCII, matchOptions{limit: -1, timer: timer})
}

// GetLiteral returns the normalized text of a pattern that is not a regular expression.
func (p *Pattern) GetLiteral() string { return string(p.plain.literal) }

// CollapseSpace replaces each run of white space with one space.
func CollapseSpace(text []byte) string { return string(collapseSpace(text, false, false).text) }

// CompileProgram compiles a regular expression as Compile reads it, for a
// caller that must match a stream one character at a time.
func CompileProgram(expr string) (*syntax.Prog, error) {
	tree, _, err := compileRegex(expr)
	if err != nil {
		return nil, err
	}
	return syntax.Compile(tree.Simplify())
}

// ParseSlashed returns the expression in text written as /expr/ or /expr/i.
func ParseSlashed(text string) (expr string, ok bool) {
	flags := ""
	if strings.HasSuffix(text, "/i") {
		flags, text = "(?i)", strings.TrimSuffix(text, "i")
	}
	if len(text) < 3 || text[0] != '/' || text[len(text)-1] != '/' {
		return "", false
	}
	return flags + text[1:len(text)-1], true
}
