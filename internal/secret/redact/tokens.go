package redact

import (
	"regexp"
	"strings"
	"sync"
)

// tokenPattern is a kind of credential: the text after the expression's group,
// which only text with one of the keywords can hold.
type tokenPattern struct {
	keywords []string
	re       *regexp.Regexp
}

var getTokenPatterns = sync.OnceValue(func() []tokenPattern {
	const (
		// In a log, a word may follow an escape such as \n or \e[1m.
		wordStart = `^|[^A-Za-z0-9]|\\[enrt]|\[[0-9;]*[A-Za-z]`
		name      = `(?:api[_-]?key|token|secret|password|passwd|authorization)(?:[_-][a-z0-9]+)*`
		assign    = `\\?["']?[ \t]*[:=][ \t]*(?:(?:basic|bearer|token) +)?`
	)
	named := []string{"key", "token", "secret", "passw", "authorization"}
	return []tokenPattern{
		{[]string{"bearer"}, regexp.MustCompile(`(?i)(bearer\s+)[a-z0-9._~+/=-]{8,}`)},
		{[]string{"sk-"}, regexp.MustCompile(`(` + wordStart + `)sk-[\w-]{16,}`)},
		{named, regexp.MustCompile(`(?i)(` + name + assign + `)(?:\[REDACTED\]|\\?"[^"\n]+"?|'[^'\n]+'?|[^\s,"'\]}]+)`)},
	}
})

// MaskTokens replaces whatever looks like a credential with [REDACTED]: a bearer
// token, an sk- key, or the value after a name such as GITHUB_TOKEN or password.
func MaskTokens(s string) string {
	lower := strings.ToLower(s)
	for _, pattern := range getTokenPatterns() {
		for _, keyword := range pattern.keywords {
			if strings.Contains(lower, keyword) {
				s = pattern.re.ReplaceAllString(s, "${1}[REDACTED]")
				break
			}
		}
	}
	return s
}
