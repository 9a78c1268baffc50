// Package utf8x extends unicode/utf8 for text that arrives in chunks.
package utf8x

import "unicode/utf8"

// CutIncompleteSuffix splits text before a last character that needs more
// bytes. Bytes that no continuation could make valid count as complete.
func CutIncompleteSuffix(text []byte) (complete, suffix []byte) {
	for i := max(len(text)-utf8.UTFMax+1, 0); i < len(text); i++ {
		if !utf8.FullRune(text[i:]) {
			return text[:i], text[i:]
		}
	}
	return text, nil
}
