package transcript

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// Grep keeps the lines that match, and some context around each. As grep does,
// it puts "--" between groups that have context.
func Grep(text string, match func(line string) bool, context int) string {
	lines := strings.Split(text, "\n")
	context = min(context, len(lines))
	var kept []string
	next := 0 // the first line not yet kept
	for i, line := range lines {
		if !match(line) {
			continue
		}
		from, to := max(i-context, next), min(i+context+1, len(lines))
		if context > 0 && from > next && len(kept) > 0 {
			kept = append(kept, "--")
		}
		kept, next = append(kept, lines[from:to]...), to
	}
	return strings.Join(kept, "\n")
}

// Tail keeps the last n lines.
func Tail(text string, n int) string {
	start := len(text)
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return text[min(start+1, len(text)):]
}

// Cap splits text longer than limit around the middle that must go. It keeps
// more of the end than of the start, and cuts between lines where it can.
func Cap(text string, limit int) (head, cut, tail string) {
	if len(text) <= limit {
		return text, "", ""
	}
	from, to := limit/4, len(text)-(limit-limit/4)
	if i := strings.LastIndexByte(text[:from], '\n'); i >= 0 {
		from = i + 1
	}
	if i := strings.IndexByte(text[to-1:], '\n'); i >= 0 {
		to += i
	}
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return text[:from], text[from:to], text[to:]
}

// Filter is a protocol.Filter, ready to use.
type Filter struct {
	options protocol.Filter
	grep    *textmatch.Pattern
	limit   int
}

// NewFilter takes the limit that holds unless the caller chose one.
func NewFilter(a protocol.Filter, limit int) (f Filter, err error) {
	if f.options, f.limit = a, limit; a.MaxBytes != nil {
		f.limit = *a.MaxBytes
	}
	if a.Grep != "" {
		if f.grep, err = textmatch.Compile(a.Grep, true); err != nil {
			return f, protocol.Usagef("%v", err)
		}
	}
	return f, nil
}

// Apply cuts text down.
func (f Filter) Apply(text string) (string, protocol.OmittedCounts) {
	if f.grep != nil {
		text = f.grepBefore(text, time.Now().Add(grepTimeout))
	}
	if f.options.Tail > 0 {
		text = Tail(text, f.options.Tail)
	}
	return Shorten(text, f.limit)
}

// grepTimeout bounds a search of output, which starts only when the call's own wait has ended.
const grepTimeout = 2 * time.Second

// grepBefore ends its result with a count of the lines that it had no time to search.
func (f Filter) grepBefore(text string, deadline time.Time) string {
	skippedCount := 0
	text = Grep(text, func(line string) bool {
		if skippedCount == 0 && time.Now().Before(deadline) {
			if isMatch, err := f.grep.MatchStringBefore(line, deadline); err == nil {
				return isMatch
			}
		}
		skippedCount++
		return false
	}, f.options.Context)
	if skippedCount > 0 {
		return fmt.Sprintf("%s\n[the last %d lines were not searched: the pattern is too slow]", text, skippedCount)
	}
	return text
}

// Shorten leaves out the middle of text longer than a limit other than 0.
func Shorten(text string, limit int) (string, protocol.OmittedCounts) {
	if limit == 0 || len(text) <= limit {
		return text, protocol.OmittedCounts{}
	}
	head, cut, tail := Cap(text, limit)
	omitted := protocol.OmittedCounts{OmittedBytes: int64(len(cut)), OmittedLines: strings.Count(cut, "\n")}
	return fmt.Sprintf("%s[%d lines, %d bytes left out]\n%s", head, omitted.OmittedLines, len(cut), tail), omitted
}
