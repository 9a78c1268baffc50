package lua54

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The kinds of token that carry a value. A keyword or a symbol is its own kind.
const (
	tokenEOF    = "<eof>"
	tokenName   = "<name>"
	tokenNumber = "<number>"
	tokenString = "<string>"
)

const (
	keywords   = " and break do else elseif end false for function goto if in local nil not or repeat return then true until while "
	whitespace = " \t\n\v\f\r"
)

type token struct {
	kind, text string
	line       int
}

type lexer struct {
	chunkName string
	remaining string
	line      int
}

func newLexer(source, chunkName string) *lexer {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	if strings.HasPrefix(source, "#!") {
		source = "--" + source
	}
	return &lexer{chunkName: chunkName, remaining: source, line: 1}
}

func (l *lexer) raiseError(incomplete bool, format string, args ...any) {
	panic(&SyntaxError{Chunk: l.chunkName, Line: l.line, Message: fmt.Sprintf(format, args...), Incomplete: incomplete})
}

func (l *lexer) consume(length int) string {
	text := l.remaining[:length]
	l.remaining, l.line = l.remaining[length:], l.line+strings.Count(text, "\n")
	return text
}

func (l *lexer) consumeWhile(predicate func(byte) bool) string {
	length := 0
	for length < len(l.remaining) && predicate(l.remaining[length]) {
		length++
	}
	return l.consume(length)
}

func isDigit(char byte) bool      { return '0' <= char && char <= '9' }
func isLetter(char byte) bool     { return 'a' <= char|0x20 && char|0x20 <= 'z' }
func isHexDigit(char byte) bool   { return isDigit(char) || 'a' <= char|0x20 && char|0x20 <= 'f' }
func isNameChar(char byte) bool   { return isLetter(char) || isDigit(char) || char == '_' }
func isWhitespace(char byte) bool { return strings.IndexByte(whitespace, char) >= 0 }

func (l *lexer) scanToken() token {
	for l.consumeWhile(isWhitespace); strings.HasPrefix(l.remaining, "--"); l.consumeWhile(isWhitespace) {
		l.consume(2)
		if _, isLong := l.scanLongBracket(); !isLong {
			l.consumeWhile(func(char byte) bool { return char != '\n' })
		}
	}
	line := l.line
	if l.remaining == "" {
		return token{tokenEOF, tokenEOF, line}
	}
	switch first := l.remaining[0]; {
	case isDigit(first) || first == '.' && len(l.remaining) > 1 && isDigit(l.remaining[1]):
		return token{tokenNumber, l.scanNumber(), line}
	case isNameChar(first):
		name := l.consumeWhile(isNameChar)
		if strings.Contains(keywords, " "+name+" ") {
			return token{name, name, line}
		}
		return token{tokenName, name, line}
	case first == '"' || first == '\'':
		return token{tokenString, l.scanQuotedString(), line}
	}
	if text, isLong := l.scanLongBracket(); isLong {
		return token{tokenString, text, line}
	}
	for _, symbol := range [...]string{"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"} {
		if strings.HasPrefix(l.remaining, symbol) {
			return token{symbol, l.consume(len(symbol)), line}
		}
	}
	_, length := utf8.DecodeRuneInString(l.remaining)
	symbol := l.consume(length)
	return token{symbol, symbol, line}
}

// scanLongBracket reads [[text]] or [==[text]==], if one starts here.
func (l *lexer) scanLongBracket() (text string, found bool) {
	afterBracket, found := strings.CutPrefix(l.remaining, "[")
	body := strings.TrimLeft(afterBracket, "=")
	if !found || !strings.HasPrefix(body, "[") {
		return "", false
	}
	closing := "]" + afterBracket[:len(afterBracket)-len(body)] + "]"
	if text, _, found = strings.Cut(body[1:], closing); !found {
		l.raiseError(true, "unfinished long string or comment")
	}
	l.consume(len(text) + 2*len(closing))
	return strings.TrimPrefix(text, "\n"), true
}

// scanNumber returns a numeral as a decimal float, the one form that gopher-lua reads correctly.
func (l *lexer) scanNumber() string {
	isHex, exponent, previous := strings.HasPrefix(l.remaining, "0x") || strings.HasPrefix(l.remaining, "0X"), byte('e'), byte(0)
	if isHex {
		exponent = 'p'
	}
	numeral := l.consumeWhile(func(char byte) bool {
		isSign := (char == '+' || char == '-') && previous|0x20 == exponent
		previous = char
		return isSign || isNameChar(char) || char == '.'
	})
	text := numeral
	if isHex && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) || strings.Contains(text, "_") {
		l.raiseError(false, "malformed number near %.40q", numeral)
	}
	if isHex {
		if integer, err := strconv.ParseUint(numeral[2:], 16, 64); err == nil {
			value = float64(int64(integer)) // hexadecimal integers wrap around
		}
	}
	return strconv.FormatFloat(value, 'e', -1, 64)
}

func (l *lexer) scanQuotedString() string {
	quote := l.consume(1)[0]
	var text []byte
	for {
		text = append(text, l.consumeWhile(func(char byte) bool { return char != quote && char != '\\' && char != '\n' })...)
		if l.remaining == "" || l.remaining[0] == '\n' || l.remaining == `\` {
			l.raiseError(false, "unfinished string")
		}
		if l.consume(1)[0] == quote {
			return string(text)
		}
		text = l.appendEscape(text)
	}
}

func (l *lexer) appendEscape(text []byte) []byte {
	if isDigit(l.remaining[0]) {
		return append(text, byte(l.scanEscapeCode(isDigit, 1, 3, 10, 0xff)))
	}
	switch char := l.consume(1)[0]; char {
	case 'x':
		return append(text, byte(l.scanEscapeCode(isHexDigit, 2, 2, 16, 0xff)))
	case 'z':
		l.consumeWhile(isWhitespace)
		return text
	case 'u':
		l.consumeEscapeBrace("{")
		code := l.scanEscapeCode(isHexDigit, 1, 8, 16, utf8.MaxRune)
		l.consumeEscapeBrace("}")
		return utf8.AppendRune(text, rune(code))
	default:
		if index := strings.IndexByte("abfnrtv", char); index >= 0 {
			char = "\a\b\f\n\r\t\v"[index]
		}
		return append(text, char) // as in Lua 5.1, any other character stands for itself
	}
}

func (l *lexer) consumeEscapeBrace(brace string) {
	if !strings.HasPrefix(l.remaining, brace) {
		l.raiseError(false, `missing '%s' in \u{XXXX}`, brace)
	}
	l.consume(1)
}

func (l *lexer) scanEscapeCode(isValid func(byte) bool, minDigits, maxDigits, base int, maxCode uint64) uint64 {
	count := 0
	digits := l.consumeWhile(func(char byte) bool { count++; return count <= maxDigits && isValid(char) })
	code, err := strconv.ParseUint(digits, base, 64)
	if err != nil || len(digits) < minDigits || code > maxCode {
		l.raiseError(false, "invalid escape sequence in a string")
	}
	return code
}
