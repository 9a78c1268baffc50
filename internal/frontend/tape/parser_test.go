package tape

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

// parseText parses text in a directory that holds the given files.
func parseText(t *testing.T, text string, files map[string]string) (*tape, *Error) {
	t.Helper()
	directory := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return parse("a.tape", strings.NewReader(text), directory)
}

func formatActions(actions []action) string {
	var parts []string
	for _, a := range actions {
		text := fmt.Sprintf("%s(%s%s) %v", a.name, a.text, strings.Join(a.keys, " "), a.duration)
		if a.count != 1 {
			text += fmt.Sprintf(" x%d", a.count)
		}
		if a.pattern != nil {
			text += fmt.Sprintf(" /%s/ %v", a.pattern, a.wholeScreen)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func TestParseActions(t *testing.T) {
	for text, expected := range map[string]string{
		"Type \"a\\n\" 'b\"' `c'` ./d-1_%/e":           `Type(a\n b" c' ./d-1_%/e) 50ms`,
		"Type\n@\n.5\n'a' # Enter\nEnter Type@1\"b\"":  "Type(a) 500ms; Enter(Enter) 50ms; Type(b) 1s",
		"\ufeffType 'a#'\r\n\r\nUp@10ms 3\rPageDown 0": "Type(a#) 50ms; Up(Up) 10ms x3; PageDown(PageDown) 50ms x0",
		"Sleep 1 Sleep 1.5m Sleep 20 ms Sleep 0":       "Sleep() 1s; Sleep() 1m30s; Sleep() 20ms; Sleep() 0s",
		"Tab Set TypingSpeed .1 Tab ScrollUp@1s 2":     "Tab(Tab) 50ms; Tab(Tab) 100ms; ScrollUp(ScrollUp) 1s x2",
		`Ctrl+C Ctrl+Alt+Shift+Left Ctrl+x+"s" Ctrl+\`: `Ctrl(Ctrl+C) 0s; Ctrl(Ctrl+Alt+Shift+Left) 0s; Ctrl(Ctrl+x Ctrl+s) 0s; Ctrl(Ctrl+\) 0s`,
		`Alt+. Alt+Enter Shift+Tab Alt+"+" Ctrl+[`:     "Alt(Alt+.) 0s; Alt(Alt+Enter) 0s; Shift(Shift+Tab) 0s; Alt(Alt+Plus) 0s; Ctrl(Ctrl+[) 0s",
		`Wait Wait+Screen@1s /a\/b\\/ Wait+Line /c/`:   `Wait() 15s />$/ false; Wait() 1s /a\/b\\/ true; Wait() 15s /c/ false`,
		"Set WaitTimeout 1m Set WaitPattern /x$/ Wait": "Wait() 1m0s /x$/ false",
		"Hide Copy 'a' b Paste Show":                   "Hide() 0s; Copy(a b) 0s; Paste() 0s; Show() 0s",
		"Source keys.tape Space Source \"keys.tape\"":  "Escape(Escape) 5ms; Space(Space) 5ms; Escape(Escape) 5ms",
	} {
		parsed, err := parseText(t, text, map[string]string{"keys.tape": "Output dropped.gif\nSet TypingSpeed 5ms\nEscape"})
		if err != nil || formatActions(parsed.actions) != expected || len(parsed.outputs) > 0 {
			t.Errorf("%q:\n     got %s, %v, %v\nexpected %s", text, formatActions(parsed.actions), parsed.outputs, err, expected)
		}
	}
}

func TestPreambleEndsAtEnvOrAnAction(t *testing.T) {
	parsed, err := parseText(t, "Set Rows 5\nRequire a\nEnv A '1'\nSet Rows 6\nRequire b\nEnter\nSet Shell zsh\nEnv A '2'", nil)
	if err != nil {
		t.Fatal(err)
	}
	actual := fmt.Sprint(parsed.rows, parsed.requirements, parsed.shell, parsed.env)
	for _, warning := range parsed.warnings {
		actual += fmt.Sprintf(" %s@%v", warning.Kind, warning.Location)
	}
	if expected := `5 ["a"]zsh[A=1 A=2] IgnoredLateSetting@a.tape:4:1 IgnoredLateSetting@a.tape:5:1`; actual != expected {
		t.Errorf("got %s", actual)
	}
}

func TestParseErrorsHaveALocationAndAKind(t *testing.T) {
	files := map[string]string{"empty.tape": "# nothing\n", "nested.tape": "Source empty.tape", "bad.tape": "\n  Sleep x"}
	for text, expected := range map[string]string{
		"Enter\n  type 'a'":         `Syntax 2:3 unknown command "type"; did you mean Type?`,
		"Type 'é' 5":                `Syntax 1:10 expected a command, found "5"`,
		"Type Enter":                `Syntax 1:6 Type expects a string, found "Enter"; put it in quotes`,
		"Type\nEnter":               `Syntax 1:1 Type expects a string, found "Enter"`,
		"Type 'a\n'":                "Syntax 1:6 the string has no closing '",
		"Type “a”":                  "Syntax 1:6 unexpected character '“'",
		"Enter\r\nType 'caf\xe9'":   "Syntax 2:10 the tape is not UTF-8",
		"Sleep":                     "Syntax 1:1 Sleep expects a duration, such as 500ms or 2s, found the end",
		"Sleep -1":                  "Syntax 1:7 Sleep expects a duration",
		"Sleep 1.2.3":               `InvalidValue 1:7 invalid duration "1.2.3s"`,
		"Sleep 2h":                  `InvalidValue 1:8 unknown unit "h"`,
		"Sleep 99999m":              "InvalidValue 1:7 invalid duration",
		"Set TypingSpeed 1m":        `InvalidValue 1:18 unknown unit "m"`,
		"Enter 1.5":                 "InvalidValue 1:7 a repeat count must be an integer",
		"End":                       "Unsupported 1:1 tapes have no End key",
		"Ctrl+s":                    `Syntax 1:6 put this key in quotes: Ctrl+"s"`,
		"Ctrl+C 2":                  "Syntax 1:8 expected a command",
		"Ctrl+C+Alt":                "Syntax 1:8 Ctrl+ expects one character",
		"Alt+Up":                    "Syntax 1:5 Alt+ expects one character or one of Enter, Tab",
		"Shift Enter":               "Syntax 1:1 Shift expects a key",
		"Wait+Row":                  "Syntax 1:6 Wait+ expects Line or Screen",
		"Wait /(/":                  "InvalidValue 1:6 error parsing regexp",
		"Wait@0":                    "InvalidValue 1:1 the timeout of Wait must be above 0",
		"Screenshot a.jpg":          "InvalidValue 1:12 the path of a Screenshot must end in .png",
		"Env 'A=B' 'c'":             "InvalidValue 1:5 invalid variable",
		"Rows 5":                    "Syntax 1:1 Rows is a setting; write Set Rows",
		"Set Fontsize 9":            `Syntax 1:5 unknown setting "Fontsize"; did you mean FontSize?`,
		"Set Columns 2":             "InvalidValue 1:13 Columns must be an integer from 3 to 2000",
		"Enter Set Framerate 256":   "InvalidValue 1:21 Framerate must be an integer from 1 to 255",
		"Set PlaybackSpeed 'NaN'":   "InvalidValue 1:19 PlaybackSpeed must be a number",
		"Set CursorBlink 'true'":    "InvalidValue 1:17 CursorBlink must be true or false, without quotes",
		"Set Shell tcsh":            "InvalidValue 1:11 Shell must be one of bash, zsh",
		"Set WindowBar Square":      "InvalidValue 1:15 WindowBar must be one of",
		"Set MarginFill '#12'":      "InvalidValue 1:16 MarginFill: invalid hex color",
		"Set Theme Drakula":         `InvalidValue 1:11 unknown theme "Drakula"; did you mean "Dracula"?`,
		"Set Theme {":               "Syntax 1:11 the JSON object has no closing }",
		"Set Rows 5 Set Height 300": "InvalidValue 1:16 a tape cannot set both Height and Rows",
		"Output /a.gif":             "Syntax 1:8 the regex has no closing /; if this is a path, put it in quotes",
		"Output a.mov":              `Unsupported 1:8 cannot write "a.mov"`,
		"Output a.gif Output b.GIF": `InvalidValue 1:21 "b.GIF" is a second gif output`,
		"Enter Output a.gif":        "Syntax 1:7 Output must come before the first command",
		"Source a.txt":              "Source 1:8 the path of Source must end in .tape",
		"Source missing.tape":       "Source 1:8 cannot read the tape",
		"Source empty.tape":         `Source 1:8 the tape "empty.tape" has no commands`,
		"Source nested.tape":        "Source 1:1 from a.tape:1:1 an included tape cannot use Source",
		"Enter Source bad.tape":     "Syntax 2:9 from a.tape:1:7 Sleep expects a duration",

		strings.Repeat("Up ", maxTapeBytes): "Unsupported 1:1 a tape and the files that it includes may total at most 1 MiB",
	} {
		_, err := parseText(t, text, files)
		if err == nil {
			t.Errorf("%q was accepted", text)
			continue
		}
		actual := fmt.Sprintf("%s %d:%d ", err.Kind, err.Location.Line, err.Location.Column)
		if source := err.Location.IncludedFrom; source != nil {
			actual += fmt.Sprintf("from %v ", source)
		}
		if actual += err.Message; !strings.HasPrefix(actual, expected) {
			t.Errorf("%.40q:\n     got %s\nexpected %s", text, actual, expected)
		}
	}
}

func TestGeometry(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                      "80x24 in 1156x774",
		"Set Columns 40 Set Padding 0":          "40x24 in 518x654",
		"Set Width 1200":                        "81x17 in 1200x600",
		"Set Height 301":                        "81x6 in 1200x301",
		"Set Height 300 Set Columns 10":         "10x6 in 250x300",
		"Set Rows 1 Set WindowBar Rings":        "80x1 in 1156x178",
		"Set Width 1200 Set Margin 100":         "66x9 in 1200x600",
		"Set LetterSpacing 3 Set LineHeight 2":  "80x24 in 1316x1426",
		"Set Width 100":                         "a.tape:1:11: an image of 100 x 600 pixels has no room",
		"Set FontSize 900":                      "a.tape:1:14: the image would have 42474 x 26804 pixels",
		"Set FontSize 2 Set LetterSpacing '-5'": "a.tape:1:34: LetterSpacing -5 leaves no room",
		"Set MarginFill missing.png":            "a.tape:1:16: MarginFill must be a colour",
	} {
		parsed, err := parseText(t, text, nil)
		if err != nil {
			t.Fatal(err)
		}
		var actual string
		if l, err := parsed.newLayout(); err != nil {
			actual = err.Error()
		} else {
			actual = fmt.Sprintf("%dx%d in %dx%d", l.Columns, l.Rows, l.Width, l.Height)
		}
		if !strings.HasPrefix(actual, expected) {
			t.Errorf("%q: got %s, expected %s", text, actual, expected)
		}
	}
}

// downloadModule returns the directory of a Go module in the module cache.
func downloadModule(t *testing.T, module string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Need(t, "go"), "mod", "download", "-json", module)
	command.Dir = t.TempDir() // outside our module, so that go.sum stays unchanged
	output, err := command.Output()
	var result struct{ Dir string }
	if err := cmp.Or(err, json.Unmarshal(output, &result)); err != nil {
		t.Fatalf("cannot download %s: %v\n%s", module, err, output)
	}
	return result.Dir
}

// This omits only the search for the programs and fonts that a tape names.
func TestEveryValidTapeOfVHSIsAccepted(t *testing.T) {
	root := downloadModule(t, "github.com/charmbracelet/vhs@v0.12.1")
	acceptedCount := 0
	for _, pattern := range []string{"examples/*.tape", "examples/*/*.tape", "examples/*/*/*.tape"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			parsed, err := parse(path, strings.NewReader(string(text)), root)
			if plan := (&Plan{tape: parsed}); err == nil {
				_, err = plan.newLayout()
				err = cmp.Or(err, plan.collectOutputs(nil), plan.checkActions())
			}
			if err == nil && !strings.Contains(path, "errors") {
				acceptedCount++
			} else if err != nil && !strings.Contains(path, "errors") {
				t.Error(err)
			}
		}
	}
	if acceptedCount != 106 {
		t.Errorf("%d tapes were accepted", acceptedCount)
	}
}

func FuzzParse(f *testing.F) {
	directory := f.TempDir()
	f.Add("Output a.gif\nSet Theme {\"red\": \"#f00\"}\nSet LoopOffset 5%\nType@1ms 'a' b\nCtrl+Alt+x\nWait+Screen@1m /\\//\nUp 2 # c")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parse("a.tape", strings.NewReader(text), directory)
		if err != nil && (err.Location == nil || err.Location.Line < 1 || err.Location.Column < 1) {
			t.Errorf("an error without a location: %v", err)
		}
	})
}
