package tape

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	tokenEnd tokenKind = iota
	tokenKeyword
	tokenString // quoted, or a bare word that is not a keyword
	tokenNumber
	tokenRegex
	tokenJSON
	tokenSymbol
)

const symbols = `@+%-[]^\`

// reservedWords are the keywords that name neither a command nor a setting.
const reservedWords = "End true false ms s m px em"

type token struct {
	kind     tokenKind
	text     string // without its quotes or slashes
	location *location
	// isDelimited is true for text in quotes, slashes or braces.
	isDelimited bool
}

func (t token) is(kind tokenKind, texts ...string) bool {
	return t.kind == kind && slices.Contains(texts, t.text)
}

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the file"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// lexer splits a tape into tokens. A newline is ordinary whitespace.
type lexer struct {
	rest     string
	position location // of the start of rest
}

func (l *lexer) advance(byteCount int) {
	for index, r := range l.rest[:byteCount] {
		l.position.Column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(l.rest[index:], "\r\n") {
			l.position.Line, l.position.Column = l.position.Line+1, 1
		}
	}
	l.rest = l.rest[byteCount:]
}

// countWhile returns the length in bytes of the prefix of text whose characters all satisfy accept.
func countWhile(text string, accept func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, accept))
}

func isWithinLine(r rune) bool { return r != '\n' && r != '\r' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func (l *lexer) readToken() (token, *Error) {
	for l.advance(countWhile(l.rest, unicode.IsSpace)); strings.HasPrefix(l.rest, "#"); l.advance(countWhile(l.rest, unicode.IsSpace)) {
		l.advance(countWhile(l.rest, isWithinLine))
	}
	t := token{location: new(l.position)}
	if l.rest == "" {
		return t, nil
	}
	first, length := utf8.DecodeRuneInString(l.rest)
	switch {
	case strings.ContainsRune("'\"`/{", first):
		return l.readDelimited(t)
	case isDigit(first) || first == '.' && countWhile(l.rest[1:], isDigit) > 0:
		t.kind, length = tokenNumber, countWhile(l.rest, func(r rune) bool { return isDigit(r) || r == '.' })
	case isLetter(first) || first == '.':
		t.kind, length = tokenString, countWhile(l.rest, func(r rune) bool { return isLetter(r) || isDigit(r) || strings.ContainsRune("._-/%", r) })
		if isKeyword(l.rest[:length]) {
			t.kind = tokenKeyword
		}
	case strings.ContainsRune(symbols, first):
		t.kind = tokenSymbol
	default:
		return t, newError(t.location, kindSyntax, `unexpected character %q; put text in straight quotes, such as "text"`, first)
	}
	t.text = l.rest[:length]
	l.advance(length)
	return t, nil
}

// readDelimited reads a string or a regex, which end on their line, or a flat JSON object.
func (l *lexer) readDelimited(t token) (token, *Error) {
	closing, name := l.rest[0], "string"
	t.isDelimited = true
	switch t.kind = tokenString; closing {
	case '/':
		t.kind, name = tokenRegex, "regex"
	case '{':
		t.kind, name, closing = tokenJSON, "JSON object", '}'
	}
	for index := 1; index < len(l.rest) && (t.kind == tokenJSON || isWithinLine(rune(l.rest[index]))); index++ {
		switch {
		case l.rest[index] == closing:
			if t.text = l.rest[1:index]; t.kind == tokenJSON {
				t.text = l.rest[:index+1]
			}
			l.advance(index + 1)
			return t, nil
		case t.kind == tokenRegex && (strings.HasPrefix(l.rest[index:], `\/`) || strings.HasPrefix(l.rest[index:], `\\`)):
			index++
		}
	}
	if t.kind == tokenRegex {
		return t, newError(t.location, kindSyntax, "the regex has no closing /; if this is a path, put it in quotes")
	}
	return t, newError(t.location, kindSyntax, "the %s has no closing %c", name, closing)
}

func isKeyword(word string) bool {
	return hasWord(commandNames, word) || hasWord(settingNames, word) || hasWord(reservedWords, word)
}

// hasWord reports whether a space-separated list contains word.
func hasWord(list, word string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}
