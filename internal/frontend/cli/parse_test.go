package cli

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

func readLine(t testing.TB, text string) script.Line {
	t.Helper()
	line, err := script.NewReader(strings.NewReader(text)).Next()
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func TestParseBindsArguments(t *testing.T) {
	for line, expected := range map[string]string{
		"run --env A=b,c --force ./app x":     `{"args":["x"],"env":["A=b,c"],"program":"./app","restart":true}`,
		"run vim --cols 100 --json file -u":   `{"args":["file","-u"],"cols":100,"program":"vim"}`,
		"run grep -v --cols":                  `{"args":["-v","--cols"],"program":"grep"}`,
		"run grep --help":                     `{"args":["--help"],"program":"grep"}`,
		"run python -m probe -- app":          `{"args":["-m","probe","--","app"],"program":"python"}`,
		"-- ./app --env A=b":                  `{"args":["--env","A=b"],"program":"./app"}`,
		"run ./app -- --force":                `{"args":["--force"],"program":"./app"}`,
		"press -x a -v -- --help --delay=5":   `{"delay":5,"keys":["-x","a","-v","--","--help"]}`,
		"key --session s press -- --json":     `{"keys":["--json"]}`,
		"type ' --json'":                      `{"text":" --json"}`,
		"type -1":                             `{"text":"-1"}`,
		"type help":                           `{"text":"help"}`,
		"type -- --generate-shell-completion": `{"text":"--generate-shell-completion"}`,
		"test -j4 a --output -- -u b":         `{"output":"--","paths":["a","b"],"update":true,"workers":4}`,
		"expect cursor --x 1":                 `{"x":1}`,
	} {
		cmd, err := Parse(readLine(t, line).Words)
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		if actual, _ := protocol.Marshal(protocol.WireArgs(cmd.Args)); string(actual) != expected {
			t.Errorf("%s\nexpected: %s\nactual:   %s", line, expected, actual)
		}
	}
}

// SECRET is the only variable; no message may contain its value.
func TestParseReportsUsageErrors(t *testing.T) {
	lookup := func(string) (string, bool) { return "hunter2", true }
	for line, expected := range map[string]string{
		"run ./app --env A=${SECRET}": "write `run --env ... PROGRAM` if the flag is tui-test's, or `run -- PROGRAM --env`",
		"run ./app --cols 9 --force":  "--force after PROGRAM is ambiguous",
		"repl a.lua --plugin x":       "--plugin after FILE is ambiguous",
		"expect text x -not":          "unknown flag '-not' (did you mean --not?)",
		"expect text '--not '":        "unknown flag '--not '",
		"open --cols":                 "--cols needs a value",
		"open --restart=":             "expected true or false",
		"--bogus":                     "unknown flag '--bogus'",
		"zzz":                         "unknown command 'zzz'; `tui-test usage`",
		"help get nothing":            "unknown command 'get nothing'",
		"${SECRET}":                   "unknown command '${SECRET}'",
		"type --${SECRET}=1":          "unknown flag '--${SECRET}=1'",
		"type a ${SECRET}":            "unexpected argument '${SECRET}'",
		"open --cols=${SECRET}":       "invalid value '--cols=${SECRET}'",
		"signal ${SECRET}":            "invalid value '${SECRET}'",
		"test -j1${SECRET}":           "invalid value '-j1${SECRET}'",
	} {
		_, _, err := ParseLine(readLine(t, line), lookup)
		if protocol.KindOf(err) != protocol.KindUsage || !strings.Contains(err.Error(), expected) || strings.Contains(strings.ToLower(err.Error()), "hunter2") {
			t.Errorf("%s\nexpected: %s\nactual:   %v", line, expected, err)
		}
	}
}

func TestHelpListsEveryCommandAndFlag(t *testing.T) {
	getHelp := func(line string) string {
		cmd, err := Parse(strings.Fields(line))
		if err != nil || cmd.Op != nil {
			t.Fatalf("%q did not print help: %v", line, err)
		}
		return cmd.Text
	}
	rootHelp := getHelp("")
	for _, op := range ListOperations(nil) {
		if !strings.Contains(rootHelp, op.Help) {
			t.Errorf("the root help omits %s", op.Command())
		}
		help := getHelp("help " + op.Command())
		for _, param := range slices.Concat(protocol.ParamsOf(op.Args), GetGlobalParams()) {
			if (param.Positional || param.Flags != nil) && !strings.Contains(help, param.Help) {
				t.Errorf("the help of %s omits %s", op.Command(), param.Label())
			}
		}
	}
	for line, expected := range map[string]string{
		"-h": rootHelp, "help": rootHelp, "wait --help": "wait idle", "resize x --bogus -h": "COLS ROWS",
	} {
		if actual := getHelp(line); !strings.Contains(actual, expected) {
			t.Errorf("%s: expected %q in:\n%s", line, expected, actual)
		}
	}
}

// FuzzPrepass checks that a program's arguments and keys arrive unchanged, and
// that no command line panics or gives anything but a result or a usage error.
func FuzzPrepass(f *testing.F) {
	for _, seed := range []string{"", "--json", "--|--", " --|-- ", "-v|--cols|5", "--env|A=b", "--session", "-j4|-|-é", "--delay=|--help", "help|wait"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, joinedWords string) {
		words := strings.Split(joinedWords, "|")
		parse := func(prefix string) (Command, error) {
			cmd, err := Parse(append(strings.Fields(prefix), words...))
			if err != nil && protocol.KindOf(err) != protocol.KindUsage || err == nil && cmd.Op == nil && cmd.Text == "" {
				t.Fatalf("%s %q: %v", prefix, words, err)
			}
			return cmd, err
		}
		for prefix, expected := range map[string]any{
			"run -- app":    &protocol.RunArgs{Program: "app", Args: words},
			"run app first": &protocol.RunArgs{Program: "app", Args: append([]string{"first"}, words...)},
			"key press --":  &protocol.KeyArgs{Keys: words},
		} {
			if cmd, err := parse(prefix); err != nil || !reflect.DeepEqual(cmd.Args, expected) || !reflect.DeepEqual(cmd.Globals, protocol.Globals{}) {
				t.Errorf("%s %q: %+v, %v", prefix, words, cmd, err)
			}
		}
		if cmd, err := parse("run app"); err == nil {
			actual := cmd.Args.(*protocol.RunArgs)
			expected := &protocol.RunArgs{Program: "app", Args: append([]string(nil), words[len(words)-len(actual.Args):]...)}
			if expected.Cols, expected.Rows = actual.Cols, actual.Rows; !reflect.DeepEqual(actual, expected) {
				t.Errorf("run app %q: %+v", words, actual)
			}
		}
		cmd, err := parse("key press a")
		if hasLongFlag := strings.Contains("|"+joinedWords, "|--"); !hasLongFlag && (err != nil || !slices.Equal(cmd.Args.(*protocol.KeyArgs).Keys[1:], words)) {
			t.Errorf("key press a %q: %+v, %v", words, cmd.Args, err)
		}
		for _, prefix := range []string{"", "run", "test", "wait", "expect text"} {
			_, _ = parse(prefix)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, line := range []string{"key press Enter", "expect text ready --timeout 500", "run --cols 100 vim file"} {
		words := strings.Fields(line)
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse(words); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
