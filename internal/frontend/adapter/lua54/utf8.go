package lua54

import (
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// newUTF8Library returns the utf8 library (reference manual, 6.5), without its lax mode.
func newUTF8Library(state *lua.LState) *lua.LTable {
	library := state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{
		"char": encodeCodePoints, "codepoint": decodeCodePoints, "codes": iterateCodePoints, "len": countCodePoints, "offset": findCodePointOffset,
	})
	library.RawSetString("charpattern", lua.LString("[\x00-\x7f\xc2-\xfd][\x80-\xbf]*"))
	return library
}

func encodeCodePoints(state *lua.LState) int {
	var text []byte
	for index := 1; index <= state.GetTop(); index++ {
		text = utf8.AppendRune(text, rune(state.CheckInt(index)))
	}
	state.Push(lua.LString(text))
	return 1
}

func decodeAt(text string, offset int) (code rune, length int, isValid bool) {
	code, length = utf8.DecodeRuneInString(text[offset:])
	return code, length, code != utf8.RuneError || length > 1
}

// pushCodePoint returns the length of the code point that it pushed.
func pushCodePoint(state *lua.LState, text string, offset int) int {
	code, length, isValid := decodeAt(text, offset)
	if !isValid {
		state.RaiseError("invalid UTF-8 code")
	}
	state.Push(lua.LNumber(code))
	return length
}

// parseRangeArguments reads (text, i, j), and returns byte offsets.
func parseRangeArguments(state *lua.LState, defaultLast int) (text string, start, end int) {
	text = state.CheckString(1)
	start, end = resolvePosition(state.OptInt(2, 1), text)-1, resolvePosition(state.OptInt(3, defaultLast), text)
	if start < 0 || end > len(text) {
		state.RaiseError("position out of bounds")
	}
	return text, start, end
}

func decodeCodePoints(state *lua.LState) (count int) {
	for text, offset, end := parseRangeArguments(state, state.OptInt(2, 1)); offset < end; count++ {
		offset += pushCodePoint(state, text, offset)
	}
	return count
}

func iterateCodePoints(state *lua.LState) int {
	text, offset := state.CheckString(1), 0
	state.Push(state.NewFunction(func(state *lua.LState) int {
		if offset == len(text) {
			return 0
		}
		state.Push(lua.LNumber(offset + 1))
		offset += pushCodePoint(state, text, offset)
		return 2
	}))
	return 1
}

func countCodePoints(state *lua.LState) int {
	count := 0
	for text, offset, end := parseRangeArguments(state, -1); offset < end; count++ {
		_, length, isValid := decodeAt(text, offset)
		if !isValid {
			state.Push(lua.LNil)
			state.Push(lua.LNumber(offset + 1))
			return 2
		}
		offset += length
	}
	state.Push(lua.LNumber(count))
	return 1
}

func findCodePointOffset(state *lua.LState) int {
	text, count, defaultPosition := state.CheckString(1), state.CheckInt(2), 1
	if count < 0 {
		defaultPosition = len(text) + 1
	}
	offset := resolvePosition(state.OptInt(3, defaultPosition), text) - 1
	if offset < 0 || offset > len(text) {
		state.RaiseError("position out of bounds")
	}
	isContinuation := func() bool { return 0 < offset && offset < len(text) && !utf8.RuneStart(text[offset]) }
	if count != 0 && isContinuation() {
		state.RaiseError("initial position is a continuation byte")
	}
	direction, remaining := -1, -count
	if count > 0 {
		direction, remaining = 1, count-1
	}
	for ; ; remaining-- {
		for isContinuation() {
			offset += direction
		}
		if remaining == 0 {
			state.Push(lua.LNumber(offset + 1))
			return 1
		}
		if offset += direction; offset < 0 || offset > len(text) {
			state.Push(lua.LNil)
			return 1
		}
	}
}
