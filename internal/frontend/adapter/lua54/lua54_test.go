package lua54

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func newState(t testing.TB) *lua.LState {
	state := lua.NewState()
	t.Cleanup(state.Close)
	if err := ExtendLibraries(state); err != nil {
		t.Fatal(err)
	}
	return state
}

func readLanguageTest(t testing.TB) string {
	source, err := os.ReadFile("testdata/language.lua")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestLanguage(t *testing.T) {
	source := readLanguageTest(t)
	for _, variant := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
		if err := Run(newState(t), variant, "language.lua"); err != nil {
			t.Error(err)
		}
	}
}

func TestErrorNamesLineAndCause(t *testing.T) {
	var manyConstants strings.Builder
	for number := range maxDistinctTokens {
		fmt.Fprintln(&manyConstants, "x =", number)
	}
	for source, expected := range map[string]string{
		manyConstants.String():                    "more than 10000 distinct",
		"\nlocal f <close> = nil":                 "t:2: <close> is a Lua 5.4 feature that is not supported",
		"local _ENV = {}":                         "t:1: setting _ENV is a Lua 5.4 feature",
		"string.pack('i4', 1)":                    "t:1: string.pack is a Lua 5.4 feature",
		"\n\nlocal big = 1 << 62":                 "t:3: 64-bit integers are a Lua 5.4 feature",
		"local big = 2^40 * 2^20 return big & 1":  "64-bit integers",
		"local x\nx =\n x.field":                  "t:3: attempt to index",
		"x = 1 +":                                 `t:1: an expression expected near "<eof>"`,
		"x = 3x":                                  "malformed number",
		"x = '\\u{110000}'":                       "invalid escape",
		strings.Repeat("if a then end ", 70000):   "more than 100000 tokens",
		"goto nowhere":                            "no visible label 'nowhere'",
		"x = " + strings.Repeat("(", 1000):        "nested more than 200 deep",
		"x = 1" + strings.Repeat("+x", 2000):      "more than 1000 operators",
		strings.Repeat(" ", MaxSourceBytes) + ";": "larger than the limit of 1 MiB",
	} {
		if err := Run(newState(t), source, "t"); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.40q: got %v; expected %s", source, err, expected)
		}
	}
}

func TestIncompleteInputIsDistinguished(t *testing.T) {
	for source, expected := range map[string]bool{"if x then": true, "x = {": true, "x = [[a": true, "x = 'a": false, "x = }": false} {
		_, err := Compile(newState(t), source, "t")
		if syntaxError, ok := errors.AsType[*SyntaxError](err); !ok || syntaxError.Incomplete != expected {
			t.Errorf("%q: got %#v; expected Incomplete to be %v", source, err, expected)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for line := range strings.Lines(readLanguageTest(f)) {
		f.Add(line)
	}
	state := newState(f)
	f.Fuzz(func(_ *testing.T, source string) { _, _ = Compile(state, source, "fuzz") })
}

func FuzzPattern(f *testing.F) {
	f.Add("a (b) c", "%f[%w](%a+)%s*%b()()%1[^%]-]?$")
	state := newState(f)
	f.Fuzz(func(t *testing.T, subject, pattern string) {
		if len(subject) > 12 || len(pattern) > 32 {
			t.Skip("backtracking is exponential")
		}
		err := state.CallByParam(lua.P{Fn: state.NewFunction(replaceMatches), Protect: true}, lua.LString(subject), lua.LString(pattern), lua.LString("%1"))
		if raised, ok := errors.AsType[*lua.ApiError](err); ok && raised.Type == lua.ApiErrorPanic {
			t.Fatal(err)
		}
	})
}
