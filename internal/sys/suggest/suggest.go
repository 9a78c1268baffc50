// Package suggest finds the name that a misspelled one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/hbollon/go-edlib"
)

// minPrefixLength is the shortest name that is taken for an abbreviation.
const minPrefixLength = 3

// FindNearest returns the candidate to suggest for name, or "" if none is
// similar. It allows one edit, and one more for each five bytes of name up to
// three. If no candidate is that close, name may be the prefix of one.
func FindNearest(name string, candidates []string) string {
	if nearest := FindWithin(name, candidates, 1+min(len(name)/5, 2)); nearest != "" || len(name) < minPrefixLength {
		return nearest
	}
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, name) {
			return candidate
		}
	}
	return ""
}

// NewUnknownNameError returns the error for a name that is not among
// candidates. kind is a noun, such as "key".
func NewUnknownNameError(kind, name string, candidates []string) error {
	if nearest := FindNearest(name, candidates); nearest != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; use one of: %s", kind, name, strings.Join(candidates, ", "))
}

// FindWithin returns the first candidate with the smallest edit distance to
// name, or "" if that distance exceeds maxDistance. A transposition counts as
// one edit, and letter case is ignored.
func FindWithin(name string, candidates []string, maxDistance int) (nearest string) {
	name = strings.ToLower(name)
	for _, candidate := range candidates {
		if len(name)-len(candidate) > 4*maxDistance { // an edit removes at most 4 bytes; this bounds the cost of a long name
			continue
		}
		if distance := edlib.OSADamerauLevenshteinDistance(name, strings.ToLower(candidate)); distance <= maxDistance {
			nearest, maxDistance = candidate, distance-1
		}
	}
	return nearest
}
