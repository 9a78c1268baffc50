package snapshot_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func newScreen(cols, rows int, output string) emulator.Screen {
	t := native.New(emulator.Config{Cols: cols, Rows: rows, Palette: emulator.DefaultPalette()})
	t.Feed([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
	return t
}

func renderSnapshot(output string) string {
	return snapshot.Render(newScreen(12, 2, output), snapshot.Options{Style: true, Title: true})
}

// Microsoft's tui-test 0.1.1 writes the same bytes for each of these screens.
func TestFileFormat(t *testing.T) {
	for name, output := range map[string]string{
		"plain": "one\n  two \"q\" <&>\n\nwrapped line that goes on and on",
		"colored": "> \x1b[1;31mFAIL\x1b[0m \x1b[38;5;200;48;2;1;2;3mx\x1b[0;2;3;7;9my\x1b[0;8mh\x1b[0m\n" +
			"\x1b[4:3;58;5;9mcurl\x1b[0m \x1b]8;id=1;https://a.test/?a&b\x1b\\go\x1b]8;;\x1b\\\x1b[44m\x1b[K\x1b[0m",
		"wide":   "你好 e\u0301 😀\n\x1b[32m1234567890123456789你b\x1b[0m",
		"titled": "\x1b]2;vim \"a\" <b>\ahi",
		"long":   "\x1b]2;a very long 你好你好 title here\ahi",
	} {
		path := filepath.Join("testdata", name+".snap")
		actual := snapshot.Render(newScreen(20, 5, output), snapshot.Options{Style: true, Title: true})
		if *update {
			if err := files.WriteText(path, actual); err != nil {
				t.Fatal(err)
			}
		}
		if expected, err := files.ReadText(path); err != nil || actual != strings.ReplaceAll(expected, "\r\n", "\n") {
			t.Errorf("%s: %v\n%s", name, err, actual)
		}
	}
}

func TestOptionsChooseWhatIsRecorded(t *testing.T) {
	s := newScreen(4, 1, "\x1b]2;vim\a\x1b]8;;u\x1b\\\x1b[58;5;9mgo")
	const box = "╭────╮\n│go  │\n╰────╯"
	if actual := snapshot.Render(s, snapshot.Options{Colors: true}); actual != box+"\n" {
		t.Errorf("with colours:\n%s", actual)
	}
	if actual := snapshot.Box(s); actual != box+"\n{\n  \"title\": \"vim\"\n}" {
		t.Errorf("box:\n%s", actual)
	}
}

func TestEqualIgnoresHowTheFileWasSaved(t *testing.T) {
	actual := renderSnapshot("\x1b]2;t\aa\tb\n\x1b[1mé ❤️|")
	for name, stored := range map[string]string{
		"CRLF":           strings.ReplaceAll(actual, "\n", "\r\n"),
		"BOM":            "\ufeff" + actual,
		"blank lines":    "\n \n" + strings.ReplaceAll(actual, "\n", "\n\n"),
		"trailing space": strings.ReplaceAll(actual, "\n", " \t\n"),
		"no final line":  strings.TrimSpace(actual),
		"tab":            strings.Replace(actual, "a ", "a\t", 1),
		"decomposed":     strings.Replace(actual, "é", "e\u0301", 1),
		"other widths":   strings.Replace(actual, "| ", "|  ", 1),
		"JSON layout":    strings.ReplaceAll(actual, "\n  ", "\n\t"),
	} {
		if stored == actual || !snapshot.Equal(stored, actual) {
			t.Errorf("%s: %s", name, snapshot.Diff(stored, actual))
		}
	}
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ stored, actual, expected string }{
		{renderSnapshot("你 3 files"), renderSnapshot("你 4 file"), "row 0:\n  expected │你 3 files\n  actual   │你 4 file\n               ^     ^"},
		{renderSnapshot(" a"), renderSnapshot("a"), "row 0:\n  expected │ a\n  actual   │a\n            ^^"},
		{renderSnapshot("> \x1b[1;31mFAIL"), renderSnapshot("> \x1b[32mFAIL"), "row 0, columns 2-5 ('FAIL'): expected bold, fg 1; actual no bold, fg 2"},
		{renderSnapshot("\x1b[1ma"), renderSnapshot("a"), "styles: expected some, actual none"},
		{renderSnapshot("a"), renderSnapshot("\x1b[1ma"), "styles: the snapshot has none"},
		{renderSnapshot("\x1b]2;a\a"), renderSnapshot("\x1b]2;b\a"), `title: expected "a", actual "b"`},
		{renderSnapshot("a"), snapshot.Render(newScreen(9, 3, "a"), snapshot.Options{}), "size: expected 12x2, actual 9x3"},
		{"<<<<<<< ours\n" + renderSnapshot(""), renderSnapshot(""), `the snapshot file is damaged: line 1 is not part of the box: "<<<<<<< ours"`},
		{"", renderSnapshot(""), "the snapshot file is damaged: it does not hold a whole box"},
	} {
		if got := snapshot.Diff(c.stored, c.actual); got != c.expected {
			t.Errorf("got\n%s\nexpected\n%s", got, c.expected)
		}
	}
}

func TestPath(t *testing.T) {
	dir := t.TempDir()
	path, err := snapshot.Path(dir, `../a b:c`)
	if expected := filepath.Join(dir, "__snapshots__", "..-a-b-c.snap"); err != nil || path != expected {
		t.Fatalf("got %s, %v", path, err)
	}
	for _, name := range []string{"", "a\x00", strings.Repeat("n", 251)} {
		if _, err := snapshot.Path(dir, name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func FuzzDiff(f *testing.F) {
	f.Add(renderSnapshot("\x1b[1ma"), "\x1b]2;t\a\x1b[31m你│")
	f.Fuzz(func(t *testing.T, stored, output string) {
		actual := renderSnapshot(output)
		if saved := strings.ReplaceAll(actual, "\n", "\r\n"); !snapshot.Equal(saved, actual) {
			t.Fatalf("it differs from itself: %s", snapshot.Diff(saved, actual))
		}
		if (snapshot.Diff(stored, actual) == "") != snapshot.Equal(stored, actual) {
			t.Fatal("Diff and Equal disagree")
		}
	})
}
