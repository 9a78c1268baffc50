package snapshot

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// IsText reports whether a file's content can be stored as a snapshot.
func IsText(content string) bool {
	return utf8.ValidString(content) && !strings.Contains(content, "\x00")
}

// RenderFile returns the snapshot of a text file: its content, always ending in
// a newline, since editors would add one.
func RenderFile(content string) string {
	if content == "" || strings.HasSuffix(content, "\n") {
		return content
	}
	return content + "\n\\ No newline at end of file\n"
}

// DiffFile returns "" if two snapshots of a file are equal apart from line endings.
// Otherwise it lists the lines between their common start and their common end.
func DiffFile(stored, actual string) string {
	if stored = strings.ReplaceAll(stored, "\r\n", "\n"); stored != "" && !strings.HasSuffix(stored, "\n") {
		stored += "\n"
	}
	if stored == actual {
		return ""
	}
	expectedLines, actualLines, lineNumber := strings.Split(stored, "\n"), strings.Split(actual, "\n"), 1
	hasLines := func() bool { return len(expectedLines) > 0 && len(actualLines) > 0 }
	for ; hasLines() && expectedLines[0] == actualLines[0]; lineNumber++ {
		expectedLines, actualLines = expectedLines[1:], actualLines[1:]
	}
	for hasLines() && expectedLines[len(expectedLines)-1] == actualLines[len(actualLines)-1] {
		expectedLines, actualLines = expectedLines[:len(expectedLines)-1], actualLines[:len(actualLines)-1]
	}
	entries := []string{fmt.Sprintf("from line %d:", lineNumber)}
	for _, line := range truncateLines(expectedLines, "lines") {
		entries = append(entries, fmt.Sprintf("  expected │%.300s", line))
	}
	for _, line := range truncateLines(actualLines, "lines") {
		entries = append(entries, fmt.Sprintf("  actual   │%.300s", line))
	}
	return strings.Join(entries, "\n")
}
