package script

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// token records how a word was written, for Line.Lint.
type token struct {
	start, end int    // byte offsets in the command's source
	unquoted   string // the bytes outside quotes, other than ASCII letters and digits, that no backslash escapes
	escaped    string // the bytes that follow a backslash outside quotes
}

// wordSplitter collects one command's words from one or more lines.
type wordSplitter struct {
	// lookup returns the values of variables. If it is nil they stay unexpanded.
	lookup func(name string) (string, bool)

	words  []string
	tokens []token

	lineOffset              int // of the current line in the command's source
	wordOffset              int
	word, unquoted, escaped strings.Builder
	inWord                  bool
	quote                   byte // ', ", or $ for $'...'
}

// getCommand returns the words and their tokens, without a leading "tui-test".
func (s *wordSplitter) getCommand() ([]string, []token) {
	if len(s.words) > 0 && s.words[0] == "tui-test" {
		return s.words[1:], s.tokens[1:]
	}
	return s.words, s.tokens
}

// addLine consumes one more line, and reports whether it completes the command.
func (s *wordSplitter) addLine(text string) (complete bool, err error) {
	lineEnd := s.lineOffset + len(text)
	s.lineOffset = lineEnd + len("\n")
	for text != "" {
		c, offset := text[0], lineEnd-len(text)
		if text = text[1:]; !s.inWord {
			s.wordOffset = offset
		}
		switch {
		case len(s.words) > maxWordCount:
			return false, fmt.Errorf("the command has more than %d words", maxWordCount)
		case c == '\\' && s.quote != '\'' && text == "":
			return false, nil
		case c == '\\' && s.quote == '$':
			if text, err = s.addEscapeSequence(text); err != nil {
				return false, err
			}
		case c == '\\' && (s.quote == 0 || s.quote == '"' && strings.IndexByte("\"\\$`", text[0]) >= 0):
			if s.addByte(text[0]); s.quote == 0 {
				s.escaped.WriteByte(text[0])
			}
			text = text[1:]
		case c == '$' && s.lookup != nil && (s.quote == 0 || s.quote == '"') && parseVariableName(text) != "":
			name := parseVariableName(text)
			value, ok := s.lookup(name)
			if !ok {
				return false, fmt.Errorf("the variable %s is not set; set it, or use single quotes to send ${%[1]s} as it is", name)
			}
			s.word.WriteString(value)
			s.inWord, text = true, text[len("{}")+len(name):]
		case s.quote != 0 && c == s.quote && c != '$', s.quote == '$' && c == '\'':
			s.quote = 0
		case s.quote != 0:
			s.addByte(c)
		case c == '\'' || c == '"':
			s.quote, s.inWord = c, true
		case c == '$' && strings.HasPrefix(text, "'"):
			s.quote, s.inWord, text = c, true, text[1:]
		case c == ' ' || c == '\t':
			s.endWord(offset)
		case c == '#' && !s.inWord:
			text = ""
		default:
			if s.addByte(c); !isAlphanumeric(rune(c)) {
				s.unquoted.WriteByte(c)
			}
		}
	}
	if s.quote != 0 {
		s.addByte('\n')
		return false, nil
	}
	s.endWord(lineEnd)
	return true, nil
}

// parseVariableName returns the NAME of a leading {NAME}, or "".
func parseVariableName(text string) string {
	rest, hasBrace := strings.CutPrefix(text, "{")
	if name := CutVariableName(rest); hasBrace && strings.HasPrefix(rest[len(name):], "}") {
		return name
	}
	return ""
}

// CutVariableName returns the variable name at the start of text, or "".
func CutVariableName(text string) string {
	if text == "" || text[0] <= '9' {
		return ""
	}
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || isAlphanumeric(r) })
	return text[:len(text)-len(rest)]
}

// ExpandVariables replaces each ${NAME} in text, which has no quoting.
func ExpandVariables(text string, lookup func(name string) (string, bool)) (string, error) {
	parts := strings.Split(text, "$")
	for i, part := range parts[1:] {
		name := parseVariableName(part)
		if name == "" {
			parts[i+1] = "$" + part
		} else if value, ok := lookup(name); ok {
			parts[i+1] = value + part[len("{}")+len(name):]
		} else {
			return "", fmt.Errorf("the variable %s is not set", name)
		}
	}
	return strings.Join(parts, ""), nil
}

func isAlphanumeric(r rune) bool {
	return 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
}

// addEscapeSequence decodes what follows a backslash in $'...'.
func (s *wordSplitter) addEscapeSequence(text string) (rest string, err error) {
	if i := strings.IndexByte(`eE"`, text[0]); i >= 0 {
		s.addByte("\x1b\x1b\""[i])
		return text[1:], nil
	}
	sequence := text[:min(len(text), len("U0010FFFF"))]
	r, multibyte, tail, err := strconv.UnquoteChar(`\`+sequence, '\'')
	switch {
	case err != nil:
		return "", errors.New(`unknown escape in $'...'; use \n, \r, \t, \e, \xHH or \uHHHH`)
	case multibyte:
		s.word.WriteRune(r)
	default:
		s.addByte(byte(r))
	}
	return text[len(sequence)-len(tail):], nil
}

func (s *wordSplitter) addByte(c byte) {
	s.word.WriteByte(c)
	s.inWord = true
}

func (s *wordSplitter) endWord(offset int) {
	if s.inWord {
		s.words = append(s.words, s.word.String())
		s.tokens = append(s.tokens, token{s.wordOffset, offset, s.unquoted.String(), s.escaped.String()})
	}
	s.word.Reset()
	s.unquoted.Reset()
	s.escaped.Reset()
	s.inWord = false
}
