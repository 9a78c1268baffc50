package script

import (
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/sys/environ"
)

// FuzzQuote checks that any text survives being written to a test and read back.
func FuzzQuote(f *testing.F) {
	for _, text := range []string{"", "plain", "it's", `"${HOME}" it's`, "a\r\n\x1b[A\\x1b'\"", "\xff\u00a0é\u2028", "#", "tui-test"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		words := []string{"type", text}
		line, err := NewReader(strings.NewReader(Join(words))).Next()
		if err != nil {
			t.Fatal(err)
		}
		if actual, err := line.Expand(environ.List(nil).Lookup); err != nil || !slices.Equal(actual, words) {
			t.Fatalf("%s was read as %q, %v", Join(words), actual, err)
		}
	})
}

func TestFormat(t *testing.T) {
	type args = map[string]any
	for _, c := range []struct {
		operation string
		args      args
		expected  string
	}{
		{"expect.exit-code", nil, "expect exit-code 0"},
		{"expect.text", args{"text": "-x", "bold": false, "whitespace": "exact", "timeout": 1e7}, "expect text --bold=false --timeout 10000000 -- -x"},
		{"key.press", args{"keys": []any{"a", "-"}, "delay": 5.0}, "key press --delay 5 -- a -"},
		{"run", args{"program": "ls", "args": []any{"-l"}, "env": []any{Variable{"A=", "B"}}}, `run --env A="${B}" -- ls -l`},
	} {
		if actual, exact := Format(c.operation, c.args); actual != c.expected || !exact {
			t.Errorf("got %s, expected %s", actual, c.expected)
		}
	}
}
