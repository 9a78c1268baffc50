package textmatch

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tuitest.example/tui-test/internal/sys/utf8x"
)

// folded is text in which some ranges were replaced before searching.
type folded struct {
	text  []byte
	edits []edit
}

// edit maps the range now of the folded text to the range was of the original.
type edit struct{ now, was Extent }

func (f *folded) replace(was Extent, with []byte) {
	start := len(f.text)
	f.text = append(f.text, with...)
	f.edits = append(f.edits, edit{Extent{start, len(f.text)}, was})
}

// restore maps sorted matches back to the original text. A match that overlaps a replacement
// covers its whole original range.
func (f *folded) restore(matches []Extent) {
	if len(f.edits) == 0 {
		return
	}
	edits, shift := f.edits, 0
	original := func(offset int) Extent {
		for len(edits) > 0 && edits[0].now.End <= offset {
			shift, edits = edits[0].was.End-edits[0].now.End, edits[1:]
		}
		if len(edits) > 0 && edits[0].now.Start <= offset {
			return edits[0].was
		}
		return Extent{offset + shift, offset + shift + 1}
	}
	for i, m := range matches {
		matches[i] = Extent{original(m.Start).Start, original(m.End - 1).End}
	}
}

// noBreakSpaces are the ordinary, the figure and the narrow no-break space.
const noBreakSpaces = "\u00a0\u2007\u202f"

func hasNoBreakSpace(text []byte) bool {
	return bytes.Contains(text, []byte("\u00a0")) || bytes.Contains(text, []byte("\u2007")) || bytes.Contains(text, []byte("\u202f"))
}

func replaceNoBreakSpaces(text []byte) folded {
	if !hasNoBreakSpace(text) {
		return folded{text: text}
	}
	f := folded{text: make([]byte, 0, len(text))}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if r >= utf8.RuneSelf && strings.ContainsRune(noBreakSpaces, r) {
			f.replace(Extent{at, at + size}, []byte(" "))
		} else {
			f.text = append(f.text, text[at:at+size]...)
		}
		at += size
	}
	return f
}

// namesNoBreakSpace reports whether an expression asks for a no-break space, as
// opposed to a space. It must then search the text as it is.
func namesNoBreakSpace(tree *syntax.Regexp) (found bool) {
	walk(tree, func(node *syntax.Regexp) {
		isNamed := slices.ContainsFunc(node.Rune, func(r rune) bool { return strings.ContainsRune(noBreakSpaces, r) })
		found = found || isNamed && (node.Op == syntax.OpLiteral || !isInClass(node.Rune, ' '))
	})
	return found
}

// normalizeString applies replaceNoBreakSpaces and compose to text whose offsets are not needed.
func normalizeString(text string, keepsNoBreakSpaces bool) string {
	if utf8x.IsASCII(text) {
		return text
	}
	for _, space := range noBreakSpaces {
		if !keepsNoBreakSpaces {
			text = strings.ReplaceAll(text, string(space), " ")
		}
	}
	return norm.NFC.String(text)
}

// compose puts text in Unicode's form NFC.
func compose(text []byte) folded {
	if norm.NFC.QuickSpan(text) == len(text) {
		return folded{text: text}
	}
	f := folded{text: make([]byte, 0, len(text))}
	for at := 0; at < len(text); {
		normal := norm.NFC.QuickSpan(text[at:])
		f.text = append(f.text, text[at:at+normal]...)
		if at += normal; at < len(text) {
			end := at + max(norm.NFC.NextBoundary(text[at:], true), 1)
			f.replace(Extent{at, end}, norm.NFC.Bytes(text[at:end]))
			at = end
		}
	}
	return f
}

// collapseSpace makes each run of whitespace one space; with trim, those at
// either end vanish, and with byLine, those that hold a newline become that.
func collapseSpace(text []byte, trim, byLine bool) folded {
	f := folded{text: make([]byte, 0, len(text))}
	for at := 0; at < len(text); {
		if c := text[at]; c > ' ' && c < utf8.RuneSelf {
			f.text, at = append(f.text, c), at+1
			continue
		}
		end := len(text) - len(bytes.TrimLeftFunc(text[at:], unicode.IsSpace))
		switch {
		case end > at && trim && (at == 0 || end == len(text)):
			f.replace(Extent{at, end}, nil)
		case byLine && bytes.Contains(text[at:end], []byte("\n")):
			f.replace(Extent{at, end}, []byte("\n"))
		case end == at+1:
			f.text = append(f.text, ' ')
		case end > at:
			f.replace(Extent{at, end}, []byte(" "))
		default:
			_, size := utf8.DecodeRune(text[at:])
			end += size
			f.text = append(f.text, text[at:end]...)
		}
		at = end
	}
	return f
}
