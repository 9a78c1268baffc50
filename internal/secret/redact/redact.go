// Package redact masks secrets in text and on screens. Each column of a secret
// becomes a *, so nothing around it moves. It does not decide what is secret,
// and callers match against the real screen.
//
// Raw terminal output cannot be masked, because a program may draw a secret in
// fragments or over an older value. Package repaint records masked screens instead.
package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/text/unicode/norm"

	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
)

// Redactor masks a set of values and patterns. It is immutable, so any
// goroutine may use it. A nil Redactor masks nothing.
type Redactor struct {
	level    level
	cellText string // replaces each cell of a secret on a screen; "" means an asterisk
	values   []string
	literals []*textmatch.Pattern // the values, compiled
	patterns []*pattern

	valueIndex *fragmentIndex
	// matchIndex holds the tokens that patterns have matched on earlier screens.
	matchIndex *fragmentIndex
	typings    []typing
}

// New returns a lenient Redactor for literal values and regular expressions, or
// nil if there are none.
func New(values, patterns []string) (*Redactor, error) {
	return (*Redactor)(nil).Extend(values, patterns)
}

// level says which fragments of a secret are masked. Whole secrets always are.
type level uint8

const (
	lenient  level = iota // those that unrelated text is unlikely to contain; for replies
	moderate              // see Moderate
	strict                // see Strict
)

// Strict returns a Redactor for recordings and images. It masks any four consecutive
// characters of a secret, even where they are part of an unrelated word.
func (r *Redactor) Strict() *Redactor { return r.withLevel(strict) }

// Moderate returns a Redactor for stored text that is read or compared. It masks
// what Strict does, except ordinary words that a secret merely shares letters with.
func (r *Redactor) Moderate() *Redactor { return r.withLevel(moderate) }

func (r *Redactor) withLevel(l level) *Redactor {
	if r == nil || r.level == l {
		return r
	}
	r = r.clone()
	r.level = l
	return r
}

// ForSnapshots returns a Redactor whose screens show a placeholder in place of an
// asterisk, so that an echoed secret differs from a field that hides it.
func (r *Redactor) ForSnapshots() *Redactor {
	if r != nil {
		r = r.clone()
		r.cellText = locator.Placeholder
	}
	return r
}

// shouldMask reports whether the level masks a fragment of text.
func (r *Redactor) shouldMask(text []byte, f fragment) bool {
	return r.level == strict || isDistinctive(text[f.start:f.end]) || r.level == moderate && !isOrdinaryWord(text, f)
}

// Extend returns a Redactor that also masks these values and regular expressions.
func (r *Redactor) Extend(values, patterns []string) (*Redactor, error) {
	for _, expr := range patterns {
		if expr == "" || r != nil && slices.ContainsFunc(r.patterns, func(p *pattern) bool { return p.expr == expr }) {
			continue
		}
		compiled, err := compilePattern(expr)
		if err != nil {
			return nil, err
		}
		r = r.clone()
		r.patterns = append(r.patterns, compiled)
	}
	for _, value := range values {
		r = r.With(value)
	}
	return r, nil
}

// clone returns a copy whose slices can be appended to.
func (r *Redactor) clone() *Redactor {
	if r == nil {
		return new(Redactor)
	}
	c := *r
	c.values, c.literals, c.patterns, c.typings = slices.Clip(c.values), slices.Clip(c.literals), slices.Clip(c.patterns), slices.Clip(c.typings)
	return &c
}

// With returns a Redactor that also masks value, without its surrounding
// whitespace. Each line of a multi-line value is also masked by itself.
func (r *Redactor) With(value string) *Redactor {
	lines := strings.FieldsFunc(strings.ToValidUTF8(value, "\uFFFD"), func(c rune) bool { return c == '\r' || c == '\n' })
	if len(lines) > 1 {
		for _, line := range lines[:min(len(lines), maxValueLines)] {
			if len(strings.TrimSpace(line)) >= gramLength {
				r = r.With(line)
			}
		}
	}
	value = norm.NFC.String(strings.TrimSpace(strings.Join(lines, "\n")))
	if value == "" || r != nil && slices.Contains(r.values, value) {
		return r
	}
	r = r.clone()
	r.values = append(r.values, value)
	r.valueIndex = newFragmentIndex(r.values, "")
	// A literal fails to compile only beyond a limit of size. Its start is then masked as fragments.
	if literal, err := textmatch.Compile(value, false); err == nil {
		r.literals = append(r.literals, literal)
	}
	return r
}

// maxValueLines bounds the lines of one value that are compiled separately.
// Later lines are masked as fragments.
const maxValueLines = 256

// byteRange is the half-open range [start, end).
type byteRange struct{ start, end int }

// String masks the secrets in plain text.
func (r *Redactor) String(s string) string { return r.maskText(s, "*") }

// SnapshotString is String with the placeholder of ForSnapshots.
func (r *Redactor) SnapshotString(s string) string { return r.maskText(s, locator.Placeholder) }

func (r *Redactor) maskText(s, cellText string) string {
	if r == nil || s == "" {
		return s
	}
	text := []byte(s)
	var ranges []byteRange
	addMatches := func(p *textmatch.Pattern) {
		for _, match := range p.FindAllIndex(text) {
			ranges = append(ranges, byteRange{match[0], match[1]})
		}
	}
	for _, literal := range r.literals {
		addMatches(literal)
	}
	for _, p := range r.patterns {
		if addMatches(p.Pattern); r.level != lenient {
			ranges = p.appendTruncatedMatches(ranges, text)
		}
	}
	for _, f := range r.appendFragments(nil, text) {
		if r.shouldMask(text, f) {
			ranges = append(ranges, f.byteRange)
		}
	}
	if ranges == nil {
		return s
	}
	return string(maskRanges(text, ranges, cellText))
}

func (r *Redactor) appendFragments(dst []fragment, text []byte) []fragment {
	if dst = r.valueIndex.appendFragments(dst, text); r.level != lenient {
		dst = r.matchIndex.appendFragments(dst, text)
	}
	return dst
}

// EndsInPartialSecret reports whether more text could complete a secret that starts in text.
func (r *Redactor) EndsInPartialSecret(text []byte) bool {
	if r == nil {
		return false
	}
	return slices.ContainsFunc(r.patterns, func(p *pattern) bool { return p.findPartialSuffix(text) < len(text) }) ||
		slices.ContainsFunc(r.values, func(value string) bool {
			for length := 1; length <= min(len(text), len(value)-1); length++ {
				if string(text[len(text)-length:]) == value[:length] {
					return true
				}
			}
			return false
		})
}

// maskRanges accepts ranges that overlap, in any order.
func maskRanges(text []byte, ranges []byteRange, cellText string) []byte {
	slices.SortFunc(ranges, func(a, b byteRange) int { return a.start - b.start })
	masked, offset := make([]byte, 0, len(text)), 0
	for _, r := range ranges {
		if start := max(r.start, offset); start < r.end {
			masked, offset = appendMask(append(masked, text[offset:start]...), text[start:r.end], cellText), r.end
		}
	}
	return append(masked, text[offset:]...)
}

func appendMask(dst, secret []byte, cellText string) []byte {
	for g := displaywidth.BytesGraphemes(secret); g.Next(); {
		if c, _ := utf8.DecodeRune(g.Value()); c != ' ' && unicode.IsSpace(c) && c < utf8.RuneSelf {
			dst = append(dst, g.Value()...) // tabs and line ends are layout
		} else {
			dst = append(dst, strings.Repeat(cellText, g.Width())...)
		}
	}
	return dst
}
