package jstext

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/dlclark/regexp2"
	"github.com/dlclark/regexp2/syntax"

	"tuitest.example/tui-test/protocol"
)

// matchTimeout bounds catastrophic backtracking.
const matchTimeout = 2 * time.Second

// Regex is a JavaScript regular expression.
type Regex struct {
	source string
	re     *regexp2.Regexp
	// Without the u flag, a character outside the BMP is a surrogate pair.
	wholeCharacters bool
}

// Compile reads a pattern and its flags. Every search is global, with or without g.
func Compile(source, flags string) (*Regex, error) {
	options, prefix := regexp2.RegexOptions(regexp2.ECMAScript), ""
	for _, flag := range flags {
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u':
			options |= regexp2.Unicode
		case 'y':
			prefix = `\G`
		case 'g', 'd':
		default:
			return nil, protocol.Usagef("invalid regex flag '%c'; use any of d, g, i, m, s, u and y", flag)
		}
	}
	r := &Regex{source: source, wholeCharacters: options&regexp2.Unicode != 0}
	pattern := r.translate()
	if prefix != "" {
		pattern = prefix + "(?:" + pattern + ")"
	}
	var err error
	if r.re, err = regexp2.Compile(pattern, options); err != nil {
		if bad, ok := errors.AsType[*syntax.Error](err); ok { // its own message quotes the translation
			err = fmt.Errorf(string(bad.Code), bad.Args...)
		}
		return nil, protocol.Usagef("invalid regex /%s/: %v", source, err)
	}
	r.re.MatchTimeout = matchTimeout
	return r, nil
}

// translate rewrites the constructs that the library's ECMAScript mode still interprets as .NET does.
func (r *Regex) translate() string {
	const (
		boundary = `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))` // the library's \b treats any Unicode letter as a word character
		inside   = `(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`
	)
	source := r.source
	if r.wholeCharacters {
		source = strings.NewReplacer("{Script=", "{", "{sc=", "{", "{General_Category=", "{", "{gc=", "{").Replace(source)
	}
	var out strings.Builder
	escaped, inClass := false, false
	pattern := append(r.split(source), 0)
	for i, c := range pattern[:len(pattern)-1] {
		switch {
		case c == '\\' && !escaped:
			escaped = true
			continue
		case utf16.IsSurrogate(c):
			fmt.Fprintf(&out, `\u%04x`, c)
		case escaped && c == 'b' && !inClass:
			out.WriteString(boundary)
		case escaped && c == 'B' && !inClass:
			out.WriteString(inside)
		case escaped && (strings.ContainsRune("aeABGzZ", c) || unicode.ToLower(c) == 'p' && !r.wholeCharacters):
			out.WriteRune(c)
		case escaped, c == '[' && inClass:
			out.WriteString(`\` + string(c))
		case c == '(' && !inClass && pattern[i+1] != '?': // it numbers named groups last, so all get names
			fmt.Fprintf(&out, "(?<_at%d>", i)
		default:
			inClass = c == '[' || inClass && c != ']'
			out.WriteRune(c)
		}
		escaped = false
	}
	if escaped {
		out.WriteByte('\\')
	}
	return out.String()
}

// split returns the characters that the pattern sees.
func (r *Regex) split(text string) []rune {
	if r.wholeCharacters {
		return []rune(text)
	}
	split := make([]rune, 0, len(text))
	for _, unit := range toUTF16(text) {
		split = append(split, rune(unit))
	}
	return split
}

func rejoin(split []rune) string {
	all := make([]uint16, 0, len(split))
	for _, c := range split {
		if utf16.IsSurrogate(c) {
			all = append(all, uint16(c))
		} else {
			all = utf16.AppendRune(all, c)
		}
	}
	return string(utf16.Decode(all))
}

// Find returns the first match, or its first group if it has one that took part.
func (r *Regex) Find(text string) (found string, ok bool, err error) {
	m, err := r.re.FindRunesMatch(r.split(text))
	if m == nil {
		return "", false, r.wrapError(err)
	}
	if group := m.GroupByNumber(1); group != nil && len(group.Captures) > 0 {
		return rejoin(group.Runes()), true, nil
	}
	return rejoin(m.Runes()), true, nil
}

// ReplaceAll puts what replace returns in place of each match.
func (r *Regex) ReplaceAll(text string, replace func(match string) string) (string, error) {
	split := r.split(text)
	m, err := r.re.FindRunesMatch(split)
	if m == nil {
		return text, r.wrapError(err)
	}
	var out []rune
	end := 0
	for ; m != nil; m, err = r.re.FindNextMatch(m) {
		out = append(append(out, split[end:m.Index]...), []rune(replace(rejoin(m.Runes())))...)
		end = m.Index + m.Length
	}
	return rejoin(append(out, split[end:]...)), r.wrapError(err)
}

// wrapError leaves out the library's message, which quotes all of the text.
func (r *Regex) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return protocol.Usagef("the regex /%s/ was still backtracking after %v; simplify its nested repeats", r.source, matchTimeout)
}
