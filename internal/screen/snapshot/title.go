package snapshot

import (
	"cmp"
	"strings"
)

// GetTitle returns the title that a snapshot records, or "" if it has none or is invalid.
func GetTitle(text string) string {
	d, _ := parse(text)
	return cmp.Or(d.Title, strings.TrimSpace(d.label))
}
