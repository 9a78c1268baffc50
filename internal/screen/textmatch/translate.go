package textmatch

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
)

// translate rewrites a regular expression from the syntax of Rust's regex crate, which the tool
// accepts, to Go's: \d, \w and \s cover all of Unicode, \u names a code point, and a leading (?x)
// ignores whitespace and comments.
func translate(expr string) (string, error) {
	var out strings.Builder
	rest, verbose := cutVerboseFlag(expr)
	inBrackets := false
	for rest != "" {
		n, text := 1, rest[:1]
		switch c := rest[0]; {
		case c == '\\' && len(rest) > 1:
			n, text = translateEscape(rest, inBrackets)
		case verbose && c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			n, text = len(comment), ""
		case verbose && strings.IndexByte(" \t\r\n", c) >= 0:
			text = ""
		case c == '[' && !inBrackets:
			// A bracket straight after the opening is a member.
			n = len(rest) - len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))
			text, inBrackets = rest[:n], true
		case !inBrackets:
		case strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			n = strings.Index(rest, ":]") + len(":]")
			text = rest[:n]
		case strings.HasPrefix(rest, "&&"), strings.HasPrefix(rest, "--["), strings.HasPrefix(rest, `--\`):
			return "", errors.New("set operations (&& and --) in a character class are not supported; list the characters instead")
		case c == ']':
			inBrackets = false
		}
		out.WriteString(text)
		rest = rest[n:]
	}
	return out.String(), nil
}

func cutVerboseFlag(expr string) (rest string, verbose bool) {
	group, rest, closed := strings.Cut(expr, ")")
	flags, opened := strings.CutPrefix(strings.TrimSpace(group), "(?")
	if !opened || !closed || !strings.Contains(flags, "x") || strings.Trim(flags, "imsxU") != "" {
		return expr, false
	}
	if flags = strings.ReplaceAll(flags, "x", ""); flags != "" {
		rest = "(?" + flags + ")" + rest
	}
	return rest, true
}

// translateEscape returns the length of the escape that s begins with, and its translation.
func translateEscape(s string, inBrackets bool) (int, string) {
	var members string
	switch s[1] {
	case 'd', 'D':
		members = `\p{Nd}`
	case 's', 'S':
		members = `\x{85}\p{Z}\t-\r`
	case 'w', 'W':
		members = `\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}`
	case 'u':
		if strings.HasPrefix(s, `\u{`) || len(s) < len(`\u0000`) {
			return 2, `\x`
		}
		return len(`\u0000`), `\x{` + s[2:6] + `}`
	default:
		return 2, s[:2]
	}
	switch negated := s[1] < 'a'; {
	case negated && inBrackets:
		return 2, complement(members)
	case negated:
		return 2, "[^" + members + "]"
	case inBrackets:
		return 2, members
	}
	return 2, "[" + members + "]"
}

// complement returns the ranges of all characters that are not members of a class.
func complement(members string) string {
	class, err := syntax.Parse("[^"+members+"]", regexFlags)
	if err != nil {
		panic(err) // members is one of our constants
	}
	var out strings.Builder
	for i := 0; i < len(class.Rune); i += 2 {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, class.Rune[i], class.Rune[i+1])
	}
	return out.String()
}
