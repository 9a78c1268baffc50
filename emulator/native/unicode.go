package native

import (
	"sync/atomic"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v3/graphemes"
)

// class is what printing needs to know about a character. For one that stands
// alone it is, but for classEmoji, the character's glyphCode.
type class uint8

const (
	classVisible = class(codeGlyph)
	classWide    = class(codeWide) &^ classVisible
	classSize    = class(utf8.UTFMax - 1) // in bytes, less one

	// A cluster always ends between two characters that are not classJoining.
	classJoining class = 1 << 2
	classMark    class = 1 << 3 // joins whatever comes before
	classPrefix  class = 1 << 4 // joins whatever comes after
	classEmoji   class = 1 << 5
)

func (c class) width() int { return max(int(c>>6)-1, 0) }

func (c class) standsAlone(size class) bool {
	return c&^(classWide|classEmoji) == classVisible|(size-1)
}

const (
	emojiSelector = '\ufe0f'
	softHyphen    = '\u00ad'

	indicConsonant = "\u0915" // joins a preceding linker (UAX #29, GB9c)
)

// classes remembers each character's class once it has been seen, four to a
// word. The Unicode libraries take whole strings and are too slow to ask each time.
var classes [(utf8.MaxRune + 1) / 4]atomic.Uint32

func cachedClass(char rune) class {
	return class(classes[uint32(char)/4].Load() >> (uint32(char) * 8 % 32))
}

func classOf(char rune) class {
	if c := cachedClass(char); c != 0 {
		return c
	}
	return classify(char)
}

func classify(char rune) class {
	text := string(char)
	c := class(len(text)-1) & classSize
	if isOneCluster([]byte(text+text)) || isOneCluster([]byte(text+indicConsonant)) {
		c |= classJoining
	}
	if isOneCluster([]byte("a" + text)) {
		c |= classMark
	} else if isOneCluster([]byte("😀\u200d" + text)) {
		c |= classEmoji
	}
	if isOneCluster([]byte(text + "a")) {
		c |= classPrefix
	}
	switch {
	case 0x80 <= char && char < 0xa0: // C1 controls are dropped
	case c&classPrefix != 0, char == softHyphen:
		c |= classVisible
	default:
		c |= [...]class{0, classVisible, classVisible | classWide}[displaywidth.Rune(char)]
	}
	classes[char>>2].Or(uint32(c) << (char & 3 * 8))
	return c
}

func isOneCluster(text []byte) bool {
	size, _, _ := graphemes.SplitFunc(text, true)
	return size == len(text)
}

// widens reports whether char makes a narrow cluster two columns wide.
func widens(cluster []byte, char rune, c class) bool {
	if char == emojiSelector {
		base, size := utf8.DecodeRune(cluster)
		isKeycap := base == '#' || base == '*' || '0' <= base && base <= '9'
		return size == len(cluster) && (isKeycap || classOf(base)&classEmoji != 0)
	}
	return c&(classWide|classEmoji) != 0
}

// decode reads one character that is not ASCII. Each longest piece of a broken
// one is a U+FFFD, as Unicode recommends. The size is zero if p ends too soon.
func decode(p []byte) (char rune, size int) {
	char, size = utf8.DecodeRune(p)
	if size > 1 {
		return char, size
	}
	if !utf8.FullRune(p) {
		return 0, 0
	}
	for size < len(p) && !utf8.FullRune(p[:size+1]) {
		size++
	}
	return utf8.RuneError, size
}
