package lua54

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Limits of the reference implementation.
const (
	maxCaptures   = 32
	maxMatchDepth = 200
)

const (
	noMatch = -1
	// A capture's length until it is closed, and that of a position capture, "()".
	openCapture     = -1
	positionCapture = -2
)

type capture struct{ start, length int }

// matcher matches a pattern (reference manual, 6.4.1) by backtracking. gopher-lua's
// own has no %f, and its gsub takes quadratic time.
type matcher struct {
	state    *lua.LState
	subject  string
	captures []capture
	depth    int
}

// matchAt returns where a match of pattern that starts at offset ends, or noMatch.
func (m *matcher) matchAt(offset int, pattern string) int {
	m.captures = m.captures[:0]
	return m.matchNested(offset, pattern)
}

func (m *matcher) matchNested(offset int, pattern string) int {
	if m.depth++; m.depth > maxMatchDepth {
		m.state.RaiseError("pattern too complex")
	}
	end := m.matchItems(offset, pattern)
	m.depth--
	return end
}

func (m *matcher) matchItems(offset int, pattern string) int {
	for pattern != "" && offset != noMatch {
		switch isEscape := pattern[0] == '%' && len(pattern) > 1; {
		case pattern[0] == '(':
			return m.matchCaptureStart(offset, pattern[1:])
		case pattern[0] == ')':
			return m.matchCaptureEnd(offset, pattern[1:])
		case pattern == "$":
			if offset != len(m.subject) {
				return noMatch
			}
			return offset
		case isEscape && pattern[1] == 'b':
			offset, pattern = m.matchBalanced(offset, pattern[2:])
		case isEscape && pattern[1] == 'f':
			offset, pattern = m.matchFrontier(offset, pattern[2:])
		case isEscape && isDigit(pattern[1]):
			offset, pattern = m.matchBackReference(offset, int(pattern[1])-'1'), pattern[2:]
		default:
			class, rest := m.cutClass(pattern)
			if rest != "" && strings.IndexByte("*+-?", rest[0]) >= 0 {
				return m.matchRepetition(offset, class, rest[0], rest[1:])
			}
			if !m.isInClass(offset, class) {
				return noMatch
			}
			offset, pattern = offset+1, rest
		}
	}
	return offset
}

func (m *matcher) matchRepetition(offset int, class string, quantifier byte, rest string) int {
	if quantifier == '-' {
		for ; ; offset++ {
			if end := m.matchNested(offset, rest); end != noMatch || !m.isInClass(offset, class) {
				return end
			}
		}
	}
	count, minCount := 0, 0
	for m.isInClass(offset+count, class) && (quantifier != '?' || count == 0) {
		count++
	}
	if quantifier == '+' {
		minCount = 1
	}
	for ; count >= minCount; count-- {
		if end := m.matchNested(offset+count, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) matchCaptureStart(offset int, rest string) int {
	if len(m.captures) == maxCaptures {
		m.state.RaiseError("too many captures")
	}
	length := openCapture
	if strings.HasPrefix(rest, ")") {
		length, rest = positionCapture, rest[1:]
	}
	m.captures = append(m.captures, capture{offset, length})
	end := m.matchNested(offset, rest)
	if end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) matchCaptureEnd(offset int, rest string) int {
	index := len(m.captures) - 1
	for index >= 0 && m.captures[index].length != openCapture {
		index--
	}
	if index < 0 {
		m.state.RaiseError("invalid pattern capture")
	}
	m.captures[index].length = offset - m.captures[index].start
	end := m.matchNested(offset, rest)
	if end == noMatch {
		m.captures[index].length = openCapture
	}
	return end
}

func (m *matcher) matchBalanced(offset int, pattern string) (end int, rest string) {
	if len(pattern) < 2 {
		m.state.RaiseError("malformed pattern (missing arguments to '%s')", "%b")
	}
	if !strings.HasPrefix(m.subject[offset:], pattern[:1]) {
		return noMatch, ""
	}
	for index, depth := offset+1, 1; index < len(m.subject); index++ {
		switch m.subject[index] {
		case pattern[1]:
			if depth--; depth == 0 {
				return index + 1, pattern[2:]
			}
		case pattern[0]:
			depth++
		}
	}
	return noMatch, ""
}

func (m *matcher) matchFrontier(offset int, pattern string) (end int, rest string) {
	if !strings.HasPrefix(pattern, "[") {
		m.state.RaiseError("missing '[' after '%s' in pattern", "%f")
	}
	set, rest := m.cutClass(pattern)
	var previous, next byte // zero at the subject's ends
	if offset > 0 {
		previous = m.subject[offset-1]
	}
	if offset < len(m.subject) {
		next = m.subject[offset]
	}
	if isInSet(previous, set) || !isInSet(next, set) {
		return noMatch, ""
	}
	return offset, rest
}

func (m *matcher) matchBackReference(offset, index int) int {
	if index < 0 || index >= len(m.captures) || m.captures[index].length == openCapture {
		m.state.RaiseError("invalid capture index %%%d in pattern", index+1)
	}
	if c := m.captures[index]; c.length >= 0 && strings.HasPrefix(m.subject[offset:], m.subject[c.start:c.start+c.length]) {
		return offset + c.length
	}
	return noMatch
}

// cutClass splits off the single-character class that pattern starts with.
func (m *matcher) cutClass(pattern string) (class, rest string) {
	length := 1
	switch pattern[0] {
	case '%':
		if length++; length > len(pattern) {
			m.state.RaiseError("malformed pattern (ends with '%s')", "%")
		}
	case '[':
		if strings.HasPrefix(pattern, "[^") {
			length++
		}
		for first := length; length < len(pattern) && (length == first || pattern[length] != ']'); length++ {
			if pattern[length] == '%' {
				length++
			}
		}
		if length++; length > len(pattern) {
			m.state.RaiseError("malformed pattern (missing ']')")
		}
	}
	return pattern[:length], pattern[length:]
}

func (m *matcher) isInClass(offset int, class string) bool {
	if offset >= len(m.subject) {
		return false
	}
	switch char := m.subject[offset]; class[0] {
	case '.':
		return true
	case '%':
		return isInNamedClass(char, class[1])
	case '[':
		return isInSet(char, class)
	default:
		return char == class[0]
	}
}

func isInSet(char byte, set string) bool {
	members, isComplement := strings.CutPrefix(set[1:len(set)-1], "^")
	for members != "" {
		found, length := char == members[0], 1
		if members[0] == '%' && len(members) > 1 {
			found, length = isInNamedClass(char, members[1]), 2
		} else if len(members) > 2 && members[1] == '-' {
			found, length = members[0] <= char && char <= members[2], 3
		}
		if found {
			return !isComplement
		}
		members = members[length:]
	}
	return isComplement
}

func isInNamedClass(char, name byte) bool {
	isGraphic, found := '!' <= char && char <= '~', false
	switch name | 0x20 {
	case 'a':
		found = isLetter(char)
	case 'c':
		found = char < ' ' || char == 0x7f
	case 'd':
		found = isDigit(char)
	case 'g':
		found = isGraphic
	case 'l':
		found = 'a' <= char && char <= 'z'
	case 'p':
		found = isGraphic && !isLetter(char) && !isDigit(char)
	case 's':
		found = isWhitespace(char)
	case 'u':
		found = 'A' <= char && char <= 'Z'
	case 'w':
		found = isLetter(char) || isDigit(char)
	case 'x':
		found = isHexDigit(char)
	case 'z':
		found = char == 0
	default:
		return char == name
	}
	return found == (name >= 'a')
}

// getCapture returns a capture of the match from start to end. With no captures, the first is the whole match.
func (m *matcher) getCapture(index, start, end int) lua.LValue {
	if index >= len(m.captures) {
		if index > 0 {
			m.state.RaiseError("invalid capture index %%%d in replacement string", index+1)
		}
		return lua.LString(m.subject[start:end])
	}
	c := m.captures[index]
	switch c.length {
	case openCapture:
		m.state.RaiseError("unfinished capture")
	case positionCapture:
		return lua.LNumber(c.start + 1)
	}
	return lua.LString(m.subject[c.start : c.start+c.length])
}

// pushCaptures pushes at least minCount values, and returns their count.
func (m *matcher) pushCaptures(start, end, minCount int) int {
	count := max(len(m.captures), minCount)
	for index := range count {
		m.state.Push(m.getCapture(index, start, end))
	}
	return count
}
