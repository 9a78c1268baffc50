package password

import (
	"testing"

	"tuitest.example/tui-test/internal/format/keys"
)

func TestKeys(t *testing.T) {
	for input, expected := range map[string]string{
		"añb\r":                          "añb|",
		"ax\x7fb\tc":                     "ab|c",
		"a\x1b[Db\x1bOAc\x1b":            "a|b|c|",
		"\x1b[200~a\rb\x1b[201~\r":       "a\rb|",
		"\x1b[97u\x1b[97;1:3u\x1b[13u":   "a|",
		"\x1b[57441;2u\x1b[49:33;2u":     "!",
		"\x1b[97;2u\x1b[97;65;65u":       "AA",
		"\x1b[97;;97u\x1b[27;2;65~":      "aA",
		"a\x1b[27;5;117~b\x1b[27;5;99~":  "b|",
		"a\x1b[117;5ub\x1b[99;5u\x1b[1;": "b||",
	} {
		var line []byte
		for c, isText := range keys.Decode([]byte(input)) {
			if !isText {
				c = '|'
			}
			line = applyEdit(line, c)
		}
		if string(line) != expected {
			t.Errorf("%q gives %q, expected %q", input, line, expected)
		}
	}
}

func FuzzKeys(f *testing.F) {
	f.Add([]byte("a\x1b[97:65;2:1;65u\x1b[200~\xff\x1bO"))
	f.Fuzz(func(t *testing.T, p []byte) {
		n := 0
		for range keys.Decode(p) {
			if n++; n > len(p) {
				t.Fatalf("%q gives more keys than it has bytes", p)
			}
		}
	})
}
