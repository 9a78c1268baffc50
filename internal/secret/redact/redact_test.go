package redact_test

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/secret/redact"
)

func newRedactor(t testing.TB) *redact.Redactor {
	t.Helper()
	r, err := redact.New([]string{"hunter2-secret", "密码 é", "BEGIN-KEY\r\nbody1234\n"}, []string{`\bghp_\w+`, `^pin \d{4}$`})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func newScreen(cols, rows int, output string) *native.Terminal {
	t := native.New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 10_000, Palette: emulator.DefaultPalette()})
	t.Feed([]byte(output))
	return t
}

func TestNilMasksNothing(t *testing.T) {
	r, err := redact.New([]string{""}, nil)
	s := newScreen(4, 1, "")
	if r != nil || err != nil || r.String("a") != "a" || r.Screen(s) != emulator.Screen(s) {
		t.Errorf("got %v, %v", r, err)
	}
	first := r.With("one")
	if both := first.With("two"); both.String("one two") != "*** ***" || first.String("one two") != "*** two" {
		t.Error("With must add to a copy")
	}
	if _, err := redact.New(nil, []string{"("}); err == nil {
		t.Error("a bad pattern was accepted")
	}
}

func TestString(t *testing.T) {
	for text, expected := range map[string]string{
		"a hunter2-secret b":    "a ************** b",
		"密码 e\u0301!":           "******!",
		"BEGIN-KEY\nbody1234\n": "*********\n********\n",
		"x body1234":            "x ********",
		"ghp_ab, xghp_ab":       "******, xghp_ab",
		"hunter":                "hunter",
	} {
		if got := newRedactor(t).String(text); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func TestScreen(t *testing.T) {
	r := newRedactor(t)
	for output, expected := range map[string]string{
		"key hunter2-\x1b[1msecret!":      "key ******\n********!",
		"key hunter\r\n2-secret!":         "key ******\n********!",
		"hunter\r\n2-secret":              "******\n********",
		"typed: hunter2":                  "typed: ***\n****",
		"key hunter":                      "key ******",
		"key hunter2-secret\r\na\r\nb":    "key ******\n********\na\nb",
		"123456789密码 é.":                  "123456789\n******.",
		"0123456789\r\npin 1234\r\nghp_1": "0123456789\n********\n*****",
	} {
		s := newScreen(10, 3, output)
		if got := locator.Text(r.Screen(s), true); got != expected {
			t.Errorf("%q: got %q, expected %q", output, got, expected)
		}
		live := locator.Text(r.Screen(s.Snapshot()), false)
		if !strings.HasSuffix(expected, live) {
			t.Errorf("%q without its history: got %q", output, live)
		}
	}
}

func TestScreenMasksTitleClipboardAndLinks(t *testing.T) {
	s := newRedactor(t).Screen(newScreen(10, 1, "\x1b]2;t ghp_1\a\x1b]52;c;Z2hwXzE=\a\x1b]8;;http://h/?ghp%5F1\x1b\\a"))
	state, link := s.State(), s.AppendCells(nil, 0)[0].Link
	if state.Title != "t *****" || state.Clipboard != "*****" || link.URI != "http://h/?*****" {
		t.Errorf("title %q, clipboard %q, link %q", state.Title, state.Clipboard, link.URI)
	}
}

func TestStrictMasksFragmentsThatLenientKeeps(t *testing.T) {
	r, _ := redact.New([]string{"password123-Xq7Zk2", "-----BEGIN a    b"}, []string{`\bAKIA[A-Z]{8}`})
	for _, c := range []struct{ text, lenient, strict string }{
		{"Enter password:", "Enter password:", "Enter ********:"},
		{"...23-Xq7Zk2", "...*********", "...*********"},
		{"Xq7Z Xq7", "Xq7Z Xq7", "**** Xq7"},
		{"AKIAABC AKIA", "AKIAABC AKIA", "******* AKIA"},
		{"--------    ", "--------    ", "--------    "},
	} {
		if lenient, strict := r.String(c.text), r.Strict().String(c.text); lenient != c.lenient || strict != c.strict {
			t.Errorf("%q: got %q and %q, expected %q and %q", c.text, lenient, strict, c.lenient, c.strict)
		}
		s := newScreen(30, 2, c.text+"\r\n")
		if lenient, strict := locator.Text(r.Screen(s), false), locator.Text(r.Strict().Screen(s), false); lenient != strings.TrimSpace(c.lenient) || strict != strings.TrimSpace(c.strict) {
			t.Errorf("%q on a screen: got %q and %q", c.text, lenient, strict)
		}
	}
}

func TestValueWrappedInsideAPane(t *testing.T) {
	r := (*redact.Redactor)(nil).With("Xq7Zk2Lm9Pabcdef")
	s := newScreen(30, 4, "|key: Xq |\r\n|7Zk2Lm9P|\r\n|abcdef a|")
	if got, expected := locator.Text(r.Screen(s), false), "|key: ** |\n|********|\n|****** a|"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestEchoIsMaskedFromTheFirstCharacter(t *testing.T) {
	for name, prompt := range map[string]string{"visible cursor": "h hi\r\n> ", "hidden cursor": "h hi\r\n> name\x1b[4D\x1b[?25l"} {
		s := newScreen(20, 3, prompt)
		r := (*redact.Redactor)(nil).With("hunter2").BeginTyping("hunter2", s.Snapshot()).Strict()
		for i, key := range "hunter2" {
			s.Feed([]byte(string(key) + "\x1b[K"))
			if got, expected := locator.Text(r.Screen(s), false), "h hi\n> "+strings.Repeat("*", i+1); got != expected {
				t.Errorf("%s: got %q, expected %q", name, got, expected)
			}
		}
		r = r.EndTyping(s.State().Feeds)
		s.Feed([]byte("\r\n> h"))
		if got := locator.Text(r.Screen(s), false); !strings.HasSuffix(got, "> h") {
			t.Errorf("%s: later input is masked: %q", name, got)
		}
	}
}

func TestFrameRemembersMatches(t *testing.T) {
	r, _ := redact.New(nil, []string{`ghp_\w+`, `\d{12}`})
	s := newScreen(30, 2, "ghp_Xq7Zk2Lm9P 12345")
	frame, r := r.Strict().Frame(s, 0)
	if got, expected := locator.Text(frame, false), "************** *****"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
	s.Feed([]byte("\r[menu]"))
	if got, expected := locator.Text(r.Screen(s), false), "[menu]******** 12345"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestEndsInPartialSecret(t *testing.T) {
	for text, expected := range map[string]bool{"a hun": true, "a ghp_1": true, "gh": true, "hun.": false, "": false, "ghp_1 ": false} {
		if got := newRedactor(t).EndsInPartialSecret([]byte(text)); got != expected {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestTokens(t *testing.T) {
	for text, expected := range map[string]string{
		"Authorization: Bearer abc.def-123 x":             "Authorization: Bearer # x",
		"authorization: Basic dXNlcg==":                   "authorization: Basic #",
		`key\nsk-0123456789abcdef, task-0123456789abcdef`: `key\n#, task-0123456789abcdef`,
		"GITHUB_TOKEN=x AWS_SECRET_ACCESS_KEY = y z":      "GITHUB_TOKEN=# AWS_SECRET_ACCESS_KEY = # z",
		`{"apiKey": "a b", "n": 1} password='p'`:          `{"apiKey": #, "n": 1} password=#`,
		"3 tokens left; the bearer of news":               "3 tokens left; the bearer of news",
	} {
		if got := strings.ReplaceAll(redact.MaskTokens(text), "[REDACTED]", "#"); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func BenchmarkScreen(b *testing.B) {
	r, s := newRedactor(b), newScreen(80, 30, strings.Repeat("compiling the module with warnings\r\n", 10_000))
	for b.Loop() {
		r.Screen(s)
	}
}

func TestModerateKeepsOnlyOrdinaryWords(t *testing.T) {
	r, _ := redact.New([]string{"swordfish", "password123", "sk_test_4eC39abcd", "my secret", "пароль四个汉字"}, nil)
	for text, expected := range map[string]string{
		"Password:": "Password:", "Enter password:": "Enter password:", "1 test failed": "1 test failed", "by sending": "by sending",
		"a sword": "a sword", "abcd": "****", "password…": "********…", "sk_...abcd": "sk_...****", "4eC3 d123": "**** ****",
		"x4eC3y": "x****y", "Xq7abcd": "Xq7****", "有四个汉字了": "有********了", "swordfishes": "*********es",
	} {
		if actual := r.Moderate().String(text); actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
		if actual := locator.Text(r.Moderate().ForSnapshots().Screen(newScreen(30, 2, text+"\r\n")), false); actual != strings.ReplaceAll(expected, "*", "▒") {
			t.Errorf("%q in a snapshot: got %q, expected %q with placeholders", text, actual, expected)
		}
	}
}
