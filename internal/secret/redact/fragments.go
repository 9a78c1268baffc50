package redact

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// gramLength is the shortest fragment, in characters, that is masked without
	// the rest of its value. Shorter ones reveal little and are too common.
	gramLength = 4
	// minDistinctiveLength makes a chance match negligible, even between hexadecimal numbers.
	minDistinctiveLength = 8
	// maxWordLength is the longest run of letters that counts as a natural-language word.
	maxWordLength = 14
	// maxIndexedBytes bounds the part of each value whose fragments are masked.
	maxIndexedBytes = 64 << 10
)

// fragmentIndex finds the substrings of its values, of gramLength characters or
// more, in time linear in the text. A nil index finds none.
type fragmentIndex struct {
	values   []string
	getTable func() *gramTable // built on first use, since values arrive one at a time
}

type gramTable struct {
	filter    [1 << 10]uint64 // a bit for the hash of each gram's first four bytes
	locations map[string]gramLocation
}

// gramLocation is the text of a value around the first occurrence of a gram.
type gramLocation struct{ before, after string }

// fragment is a maximal run of overlapping grams, with the parts of the value on either side.
type fragment struct {
	byteRange
	gramLocation
}

// newFragmentIndex leaves out the grams that occur in publicText.
func newFragmentIndex(values []string, publicText string) *fragmentIndex {
	return &fragmentIndex{values, sync.OnceValue(func() *gramTable {
		table := &gramTable{locations: map[string]gramLocation{}}
		for _, value := range values {
			value = value[:min(len(value), maxIndexedBytes)]
			for _, form := range slices.Compact([]string{value, norm.NFD.String(value)}) {
				table.addGrams(form, publicText)
			}
		}
		return table
	})}
}

func (t *gramTable) addGrams(value, publicText string) {
	data := []byte(value)
	for start := range value {
		end := start + measureGram(data[start:])
		gram := value[start:end]
		if _, exists := t.locations[gram]; exists || gram == "" || isLayout(gram) || strings.Contains(publicText, gram) {
			continue
		}
		hash := hashPrefix(data[start:])
		t.filter[hash/64] |= 1 << (hash % 64)
		t.locations[gram] = gramLocation{value[:start], value[end:]}
	}
}

func hashPrefix(text []byte) uint32 { return binary.LittleEndian.Uint32(text) * 0x9e3779b1 >> 16 }

// measureGram returns the size of the first gramLength characters, or 0 if there are fewer.
func measureGram(text []byte) (size int) {
	for range gramLength {
		_, runeSize := utf8.DecodeRune(text[size:])
		if runeSize == 0 {
			return 0
		}
		size += runeSize
	}
	return size
}

// isLayout reports whether gram is indentation or a rule, as in a JSON or PEM value.
func isLayout(gram string) bool {
	first, _ := utf8.DecodeRuneInString(gram)
	return strings.Contains(gram, "  ") || strings.ContainsAny(gram, "\t\n") || !isAlphanumeric(first) && strings.Trim(gram, string(first)) == ""
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func (index *fragmentIndex) appendFragments(dst []fragment, text []byte) []fragment {
	if index == nil {
		return dst
	}
	table, firstNew := index.getTable(), len(dst)
	for start := 0; start+gramLength <= len(text); start++ {
		if hash := hashPrefix(text[start:]); table.filter[hash/64]&(1<<(hash%64)) == 0 {
			continue
		}
		end := start + measureGram(text[start:])
		switch location, found := table.locations[string(text[start:end])]; {
		case !found:
		case len(dst) > firstNew && dst[len(dst)-1].end > start:
			dst[len(dst)-1].end, dst[len(dst)-1].after = end, location.after
		default:
			dst = append(dst, fragment{byteRange{start, end}, location})
		}
	}
	return dst
}

// isDistinctive reports whether a fragment is unlikely to occur by chance: it
// is long, and is not one word, as "password" in "password123" is.
func isDistinctive(text []byte) bool {
	text = bytes.TrimFunc(text, func(c rune) bool { return !isAlphanumeric(c) })
	_, firstSize := utf8.DecodeRune(text)
	length := utf8.RuneCount(text)
	return length > maxWordLength || length >= minDistinctiveLength && bytes.ContainsFunc(text[firstSize:], func(c rune) bool { return !unicode.IsLower(c) })
}

// isOrdinaryWord reports whether a fragment of text reads as natural language: it
// is part of a longer word, as "sword" is in "Password", or a word that the secret
// spells too, as "test" is in "sk_test_4eC3". An abbreviated secret, which has an
// ellipsis or asterisks beside it, is not ordinary.
func isOrdinaryWord(text []byte, f fragment) bool {
	isSeparator := func(c rune) bool { return !isAlphanumeric(c) }
	start := f.end - len(bytes.TrimLeftFunc(text[f.start:f.end], isSeparator))
	end := start + len(bytes.TrimRightFunc(text[start:f.end], isSeparator))
	word := string(text[start:end])
	// A longer run is not a word, so the search need not go further.
	prefix, suffix := string(text[max(start-maxWordLength, 0):start]), string(text[end:min(end+maxWordLength, len(text))])
	switch extended := extendWord(prefix, word, suffix); {
	case word == "" || !isNaturalText(extended):
		return false
	case extended != word:
		return true
	}
	for _, ellipsis := range []string{"…", "..", "**", "••"} {
		if strings.HasSuffix(prefix, ellipsis) || strings.HasPrefix(suffix, ellipsis) {
			return false
		}
	}
	inSecret := extendWord(f.before+string(text[f.start:start]), word, string(text[end:f.end])+f.after)
	return isNaturalText(strings.TrimRightFunc(inSecret, unicode.IsDigit)) // as in "password123"
}

// extendWord adds to word the letters and digits that adjoin it in prefix and suffix.
func extendWord(prefix, word, suffix string) string {
	return prefix[len(strings.TrimRightFunc(prefix, isAlphanumeric)):] + word + suffix[:len(suffix)-len(strings.TrimLeftFunc(suffix, isAlphanumeric))]
}

// isNaturalText reports whether text is words in lower case, perhaps capitalized, with spaces between them.
func isNaturalText(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if first, size := utf8.DecodeRuneInString(word); unicode.IsUpper(first) {
			word = word[size:]
		}
		if utf8.RuneCountInString(word) > maxWordLength || strings.ContainsFunc(word, func(c rune) bool { return !unicode.IsLower(c) }) {
			return false
		}
	}
	return true
}
