package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	curlyQuotes         = "“”‘’„"
	regexMetacharacters = `.[](){}*+?^$|`
	shellOperators      = "|&;<>`"
)

// Lint returns an error if the line is valid but its words are unlikely to be
// the intended ones. The error includes the corrected line.
func (l Line) Lint() error {
	if slices.ContainsFunc(l.tokens, func(t token) bool { return !IsUTF8(l.source[t.start:t.end]) }) {
		return errors.New(NotUTF8)
	}
	hasRegex := slices.ContainsFunc(l.Words, isRegexFlag)
	for i, t := range l.tokens {
		written := l.source[t.start:t.end]
		_, flagValue, _ := strings.Cut(written, "=")
		if strings.ContainsAny(t.unquoted, curlyQuotes) && (startsWithCurlyQuote(written) || startsWithCurlyQuote(flagValue)) {
			straightened := strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'").Replace(l.GetSource(0, len(l.Words)))
			return l.Suggest("curly quotes are literal text, and do not quote it", straightened)
		}
		index := strings.IndexFunc(t.escaped, func(r rune) bool {
			return isAlphanumeric(r) || hasRegex && strings.ContainsRune(regexMetacharacters, r)
		})
		if index >= 0 {
			corrected := l.GetSource(0, i) + " " + Quote(written) + " " + l.GetSource(i+1, len(l.Words))
			return l.Suggest(fmt.Sprintf(`outside quotes, \%c loses its backslash`, t.escaped[index]), corrected)
		}
	}
	return nil
}

func isRegexFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(name, "--") && (strings.HasSuffix(name, "regex") || name == "--mask" || name == "--grep" || name == "--redact-pattern")
}

func startsWithCurlyQuote(text string) bool { return strings.IndexAny(text, curlyQuotes) == 0 }

// Suggest returns an error with the problem and the corrected line. It omits a
// line that may contain a secret.
func (l Line) Suggest(problem, corrected string) error {
	const maxSuggestionBytes = 1000
	if len(corrected) > maxSuggestionBytes || slices.Contains(l.Words, "--secret") || slices.Contains(l.Words, "--redact") {
		return errors.New(problem + "; put the word in single quotes")
	}
	return fmt.Errorf("%s; write: %s", problem, strings.TrimSpace(corrected))
}

// GetSource returns the words from index start up to end, as they were written.
func (l Line) GetSource(start, end int) string {
	if start >= end {
		return ""
	}
	return l.source[l.tokens[start].start:l.tokens[end-1].end]
}

// HasShellOperator reports whether the word at index has an unquoted pipe,
// redirection, separator or command substitution.
func (l Line) HasShellOperator(index int) bool {
	unquoted := l.tokens[index].unquoted
	return strings.ContainsAny(unquoted, shellOperators) || strings.Contains(unquoted, "$(")
}
