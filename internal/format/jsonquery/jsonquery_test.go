package jsonquery

import (
	"strings"
	"testing"
)

const textSelector = `"selector":{"kind":"text","selector":{"text":"a"}}`

func TestInvalidQueriesNameTheCause(t *testing.T) {
	const (
		text        = "{" + textSelector + "}"
		union       = `"selector":{"kind":"or","selector":{"left":` + text + `,"right":` + text + `}}`
		composition = "composition nodes do not accept scope or style fields"
	)
	for input, expected := range map[string]string{
		`{}`:                           `needs a "selector"`,
		`{"selector":{"kind":"text"}}`: `needs its own "selector"`,
		`{"selector":{"kind":"role","selector":{}}}`:                                       `invalid selector kind "role"`,
		`{"selector":{"kind":"text","selector":{}}}`:                                       `needs a "text"`,
		`{"selector":{"kind":"text","selector":{"text":1}}}`:                               "text: expected a string",
		`{"selector":{"kind":"text","selector":{"text":"a","regexp":true}}}`:               `unknown field "regexp"`,
		`{"selector":{"kind":"text","selector":{"text":"a","scope":{"after":{}}}}}`:        `an anchor needs a "text"`,
		`{"selector":{"kind":"style","selector":{"style":{}}}}`:                            "at least one style property",
		`{"selector":{"kind":"link","selector":{}}}`:                                       `needs a "uri"`,
		`{"selector":{"kind":"and","selector":{"left":` + text + `}}}`:                     `a "left" and a "right"`,
		`{"selector":{"kind":"filter","selector":{"input":` + text + `}}}`:                 `"has" or "has_not"`,
		`{` + textSelector + `,"nth":1}`:                                                   `unknown field "nth"`,
		`{` + textSelector + `,"style":{"fg":"red"}}`:                                      `unknown field "fg"`,
		`{` + textSelector + `,"occurrence":"second"}`:                                     "invalid occurrence",
		`{` + textSelector + `,"occurrence":{"nth":-1}}`:                                   "invalid occurrence",
		`{` + textSelector + `,"direction":"after"}`:                                       "needs a parent query",
		`{` + textSelector + `,"direction":"above"}`:                                       "invalid direction",
		`{` + union + `,"within":` + text + `}`:                                            composition,
		`{` + union + `,"style":{"bold":false}}`:                                           composition,
		strings.Repeat(`{`+textSelector+`,"within":`, 64) + text + strings.Repeat("}", 64): "more than 64 levels",
	} {
		if _, err := Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: expected an error with %q, got %v", input, expected, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"selector":{"kind":"filter","selector":{"input":{` + textSelector + `},"has":{` + textSelector + `,"occurrence":{"nth":0}}}}}`)
	f.Fuzz(func(t *testing.T, input string) {
		if locator, err := Parse([]byte(input)); err == nil && locator == nil {
			t.Error("Parse returned neither a locator nor an error")
		}
	})
}
