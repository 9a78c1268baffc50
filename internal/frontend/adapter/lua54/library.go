package lua54

import (
	_ "embed"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

//go:embed library.lua
var librarySource string

// ExtendLibraries brings a state's base, string, table and math libraries up to
// Lua 5.4, and adds utf8. Lua 5.1's names, such as unpack, stay.
func ExtendLibraries(state *lua.LState) error {
	state.SetGlobal("_VERSION", lua.LString(Version))
	state.SetFuncs(state.GetGlobal("string").(*lua.LTable), map[string]lua.LGFunction{
		"find": findString, "match": matchString, "gmatch": iterateMatches, "gsub": replaceMatches,
		"lower": newCaseConverter('A', 'Z'), "upper": newCaseConverter('a', 'z'),
	})
	state.SetGlobal("_ENV", state.G.Global)
	state.SetGlobal("error", state.NewFunction(raiseAtLevel))
	state.SetGlobal("utf8", newUTF8Library(state))
	return Run(state, librarySource, "library.lua")
}

// Run compiles a chunk and calls it with arguments, discarding its results.
func Run(state *lua.LState, source, chunkName string, arguments ...lua.LValue) error {
	chunk, err := Compile(state, source, chunkName)
	if err != nil {
		return err
	}
	return state.CallByParam(lua.P{Fn: chunk, Protect: true}, arguments...)
}

// raiseAtLevel is error(value, level). gopher-lua reports level 2 at the position of level 1.
func raiseAtLevel(state *lua.LState) int {
	level := state.OptInt(2, 1)
	if level > 1 {
		level++
	}
	state.Error(state.Get(1), level)
	return 0
}

// newCaseConverter changes only ASCII letters, so that byte offsets stay valid.
func newCaseConverter(first, last byte) lua.LGFunction {
	return func(state *lua.LState) int {
		text := []byte(state.CheckString(1))
		for index, char := range text {
			if first <= char && char <= last {
				text[index] ^= 0x20
			}
		}
		state.Push(lua.LString(text))
		return 1
	}
}

// resolvePosition makes a position that counts from the end of subject count from its start.
func resolvePosition(position int, subject string) int {
	if position < 0 {
		return max(len(subject)+position+1, 0)
	}
	return position
}

// parseSearchArguments reads (subject, pattern, init).
func parseSearchArguments(state *lua.LState) (m *matcher, pattern string, offset int) {
	m = &matcher{state: state, subject: state.CheckString(1)}
	return m, state.CheckString(2), max(resolvePosition(state.OptInt(3, 1), m.subject)-1, 0)
}

func (m *matcher) search(offset int, pattern string) (start, end int) {
	pattern, isAnchored := strings.CutPrefix(pattern, "^")
	for ; offset <= len(m.subject); offset++ {
		if end := m.matchAt(offset, pattern); end != noMatch || isAnchored {
			return offset, end
		}
	}
	return 0, noMatch
}

func findString(state *lua.LState) int {
	m, pattern, offset := parseSearchArguments(state)
	start, end := 0, noMatch
	if isPlain := state.ToBool(4) || !strings.ContainsAny(pattern, "^$*+?.([%-"); !isPlain {
		start, end = m.search(offset, pattern)
	} else if offset <= len(m.subject) {
		if index := strings.Index(m.subject[offset:], pattern); index >= 0 {
			start, end = offset+index, offset+index+len(pattern)
		}
	}
	if end == noMatch {
		state.Push(lua.LNil)
		return 1
	}
	state.Push(lua.LNumber(start + 1))
	state.Push(lua.LNumber(end))
	return 2 + m.pushCaptures(start, end, 0)
}

func matchString(state *lua.LState) int {
	m, pattern, offset := parseSearchArguments(state)
	start, end := m.search(offset, pattern)
	if end == noMatch {
		state.Push(lua.LNil)
		return 1
	}
	return m.pushCaptures(start, end, 1)
}

func iterateMatches(state *lua.LState) int {
	m, pattern, offset := parseSearchArguments(state)
	previousEnd := noMatch
	state.Push(state.NewFunction(func(state *lua.LState) int {
		for m.state = state; offset <= len(m.subject); offset++ {
			if start, end := offset, m.matchAt(offset, pattern); end != noMatch && end != previousEnd {
				offset, previousEnd = end, end
				return m.pushCaptures(start, end, 1)
			}
		}
		return 0
	}))
	return 1
}

func replaceMatches(state *lua.LState) int {
	m := &matcher{state: state, subject: state.CheckString(1)}
	pattern, isAnchored := strings.CutPrefix(state.CheckString(2), "^")
	state.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	replacement, maxCount := state.Get(3), state.OptInt(4, len(m.subject)+1)
	var result strings.Builder
	offset, count := 0, 0
	for previousEnd := noMatch; count < maxCount; {
		if end := m.matchAt(offset, pattern); end != noMatch && end != previousEnd {
			result.WriteString(m.expandReplacement(replacement, offset, end))
			offset, previousEnd, count = end, end, count+1
		} else if offset < len(m.subject) {
			result.WriteByte(m.subject[offset])
			offset++
		} else {
			break
		}
		if isAnchored {
			break
		}
	}
	state.Push(lua.LString(result.String() + m.subject[offset:]))
	state.Push(lua.LNumber(count))
	return 2
}

func (m *matcher) expandReplacement(replacement lua.LValue, start, end int) string {
	var value lua.LValue
	switch replacement.Type() {
	case lua.LTTable:
		value = m.state.GetTable(replacement, m.getCapture(0, start, end))
	case lua.LTFunction:
		m.state.Push(replacement)
		m.state.Call(m.pushCaptures(start, end, 1), 1)
		value = m.state.Get(-1)
		m.state.Pop(1)
	default:
		return m.expandTemplate(replacement.String(), start, end)
	}
	if lua.LVIsFalse(value) {
		return m.subject[start:end]
	}
	if !lua.LVCanConvToString(value) {
		m.state.RaiseError("invalid replacement value (a %s)", value.Type())
	}
	return value.String()
}

func (m *matcher) expandTemplate(template string, start, end int) string {
	var text strings.Builder
	for index := 0; index < len(template); index++ {
		if template[index] != '%' || index+1 == len(template) {
			text.WriteByte(template[index])
			continue
		}
		switch index++; {
		case template[index] == '0':
			text.WriteString(m.subject[start:end])
		case isDigit(template[index]):
			text.WriteString(m.getCapture(int(template[index]-'1'), start, end).String())
		default:
			text.WriteByte(template[index])
		}
	}
	return text.String()
}
