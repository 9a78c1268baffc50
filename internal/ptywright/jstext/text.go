// Package jstext treats text as JavaScript does, for the file formats that were
// defined in it: its regular expressions, and lengths and hashes that count
// UTF-16 code units.
package jstext

import (
	"fmt"
	"time"
	"unicode/utf16"
)

func toUTF16(text string) []uint16 { return utf16.Encode([]rune(text)) }

// Len is a string's length in JavaScript.
func Len(text string) int { return len(toUTF16(text)) }

// Cut keeps the first n code units.
func Cut(text string, n int) string {
	all := toUTF16(text)
	return string(utf16.Decode(all[:min(n, len(all))]))
}

// Hash is 32-bit FNV-1a over code units, as eight hex digits.
func Hash(text string) string {
	hash := uint32(0x811c9dc5)
	for _, unit := range toUTF16(text) {
		hash = (hash ^ uint32(unit)) * 0x01000193
	}
	return fmt.Sprintf("%08x", hash)
}

// Timestamp is what Date's toISOString gives.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
