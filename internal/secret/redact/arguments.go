package redact

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// FindCredentials returns the parts of a command line's words that look like
// credentials. A word that is itself a command line, as for `sh -c`, is searched too.
func FindCredentials(words []string) (credentials []string) {
	for i, word := range words {
		found := findOptionValue(words[:i], word)
		if fields := strings.Fields(word); found == "" && len(fields) > 1 {
			for j := range fields {
				fields[j] = strings.Trim(fields[j], `'";`)
			}
			credentials = append(credentials, FindCredentials(fields)...)
		} else if found == "" {
			found = findInWord(word)
		}
		if found = strings.Trim(found, `'"`); found != "" && found[0] != '$' { // not a reference to a variable
			credentials = append(credentials, found)
		}
	}
	return credentials
}

// FindSpawnCredentials returns the credentials in a program's arguments and its
// NAME=VALUE variables that are long enough to be masked wherever they appear.
func FindSpawnCredentials(argv, env []string) []string {
	credentials := FindCredentials(argv)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); IsCredentialName(name) {
			credentials = append(credentials, value)
		} else {
			credentials = append(credentials, FindURLPassword(value))
		}
	}
	return slices.DeleteFunc(credentials, func(value string) bool { return len(value) < gramLength })
}

// findOptionValue returns the credential in word, given the option before it.
func findOptionValue(previous []string, word string) string {
	if len(previous) == 0 || strings.HasPrefix(word, "-") {
		return ""
	}
	follows := func(programs string) bool {
		return slices.ContainsFunc(previous, func(w string) bool { return isOneOf(filepath.Base(w), programs) })
	}
	switch option := previous[len(previous)-1]; {
	case isOneOf(option, "-u -U --user --proxy-user"):
		if _, password, _ := strings.Cut(word, ":"); !isNumber(password) { // not a uid:gid
			return password
		}
	case option == "-p" && follows("sshpass login mongo mongosh"), option == "-a" && follows("redis-cli"), option == "-P" && follows("sqlcmd"),
		isOneOf(strings.ToLower(option), "bearer x-api-key: api-key: private-token:"),
		len(previous) > 1 && strings.EqualFold(previous[len(previous)-2], "authorization:"),
		strings.HasPrefix(option, "-") && isCredentialOption(option):
		return word
	}
	return ""
}

func isCredentialOption(option string) bool {
	return IsCredentialName(option) && !strings.Contains(option, "=") && !strings.HasPrefix(option, "--no-") && !strings.HasPrefix(option, "--ask-")
}

func findInWord(word string) string {
	if password := FindURLPassword(word); password != "" {
		return password
	}
	if name, value, isAssignment := strings.Cut(word, "="); isAssignment && !strings.HasPrefix(name, "-p") {
		if IsCredentialName(name) {
			return value
		}
		if found := findOptionValue([]string{name}, value); found != "" {
			return found
		}
		if strings.Trim(value, "=") != "" {
			return findInWord(strings.TrimLeft(value, "="))
		}
	}
	switch {
	case strings.HasPrefix(word, "-u"):
		return findOptionValue([]string{"-u"}, word[2:])
	case strings.HasPrefix(word, "-p") && len(word) >= 2+gramLength && !isNumber(word[2:]):
		if name, _, _ := strings.Cut(word[1:], "="); !isOneOf(name, "print print0 printf prune pthread pedantic parallel plain pretty profile prefix preset provider plugin project pubin pubout pix_fmt") {
			return word[2:]
		}
	case isRandomToken(word):
		return word
	}
	return ""
}

// FindURLPassword returns the password in the first URL in text, or "".
func FindURLPassword(text string) string {
	_, rest, _ := strings.Cut(text, "://")
	if end := strings.IndexAny(rest, "/ "); end >= 0 {
		rest = rest[:end]
	}
	_, password, _ := strings.Cut(rest[:max(strings.LastIndexByte(rest, '@'), 0)], ":")
	return password
}

// isRandomToken reports whether word is long, and mixes digits with both cases as a generated key does.
func isRandomToken(word string) bool {
	const minTokenLength = 24
	isTokenCharacter := func(c rune) bool { return isAlphanumeric(c) || c == '_' || c == '-' }
	return len(word) >= minTokenLength && word[0] != '-' && strings.TrimFunc(word, isTokenCharacter) == "" &&
		strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789:.") == "" }

func isOneOf(word, spaceSeparated string) bool {
	return slices.Contains(strings.Fields(spaceSeparated), word)
}

// IsHarmlessVariable reports whether an environment variable is known not to hold a credential.
func IsHarmlessVariable(name, value string) bool {
	const (
		settings = "LANG LANGUAGE TZ TERM COLORTERM COLORFGBG TERM_PROGRAM EDITOR VISUAL PAGER LESS SHELL HOME USER PS1 PS2 PROMPT " +
			"NODE_ENV RAILS_ENV RUST_LOG RUST_BACKTRACE LOG_LEVEL DEBUG SOURCE_DATE_EPOCH"
		switches       = "true false yes no on off always never auto"
		maxCountDigits = 3
	)
	if value == "" {
		return true
	}
	if IsCredentialName(name) || FindURLPassword(value) != "" {
		return false
	}
	return isOneOf(name, settings) || strings.HasPrefix(name, "LC_") || strings.HasPrefix(name, "XDG_") ||
		slices.ContainsFunc([]string{"PATH", "DIR", "_HOME", "_FILE"}, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) ||
		isOneOf(strings.ToLower(value), switches) || len(value) <= maxCountDigits && isNumber(value)
}
