package snapshot_test

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/snapshot"
)

const styledOutput = "\x1b[1;31mFAIL\x1b[m «x» 你\x1b[4:3;58;5;9m好\x1b[m\n\x1b]8;;https://a.test\x1b\\go\x1b]8;;\x1b\\\x1b[44m\x1b[K"

func renderTagged(output string) string {
	return snapshot.Render(newScreen(16, 3, output), snapshot.Options{Tags: true})
}

func TestTaggedFormat(t *testing.T) {
	const expected = `«plain: default»
╭────────────────╮
│«bold red»FAIL«/» ««x» 你«curly-underline=bright_red»好«/»   │
│«link=https://a.test»go«on blue»              «/»│
│                │
╰────────────────╯
`
	actual := renderTagged(styledOutput)
	if actual != expected {
		t.Fatalf("expected\n%sactual\n%s", expected, actual)
	}
	if saved := "\ufeff" + strings.ReplaceAll(expected, "\n", " \r\n\r\n"); !snapshot.Equal(saved, actual) {
		t.Errorf("a byte order mark, CRLF and blank lines made a difference: %s", snapshot.Diff(saved, actual))
	}
	cells, err := snapshot.Cells(actual)
	if err != nil || cells[0][0].Fg != emulator.Indexed(1) || cells[0][5].Text != "«" || cells[0][11].Underline != emulator.UnderlineCurly ||
		cells[1][15].Bg != emulator.Indexed(4) || cells[2][0].Style != (emulator.Style{}) {
		t.Errorf("unexpected cells %v, error %v", cells, err)
	}
}

func TestTaggedDiff(t *testing.T) {
	stored := renderTagged("\x1b[31mFAIL\x1b[m ok")
	for _, c := range []struct{ stored, actual, expected string }{
		{stored, renderTagged("\x1b[32mFAIL\x1b[m ok"), "row 0, columns 0-3 ('FAIL'): expected fg 1; actual fg 2"},
		{stored, renderTagged("\x1b[31mFAIL\x1b[53m ok"), "actual fg 1, overline"},
		{stored, renderTagged("FAIL ok"), "expected fg 1; actual fg default"},
		{stored, renderTagged("\x1b[31mFAIL\x1b[m no"), "actual   │FAIL no"},
		{renderTagged("ok"), renderTagged("\x1b[44m\x1b[2Jok"), "expected bg default; actual bg 4"},
		{renderTagged("ok"), snapshot.Render(newScreen(16, 3, "ok"), snapshot.Options{}), "the snapshot has style tags"},
		{strings.Replace(stored, "«red»", "«rde»", 1), stored, `row 0: invalid word "rde"`},
	} {
		if actual := snapshot.Diff(c.stored, c.actual); !strings.Contains(actual, c.expected) {
			t.Errorf("expected %q in %q", c.expected, actual)
		}
	}
}

// A rendered snapshot always parses, and the parser accepts any text without a panic.
func FuzzTagged(f *testing.F) {
	f.Add(styledOutput)
	f.Add("\x1b[31m«\x1b[m«»")
	f.Add("«plain: on red»\n╭─╮\n│«bold»x│\n╰─╯")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = snapshot.Cells(text)
		if _, err := snapshot.Cells(renderTagged(text)); err != nil {
			t.Fatalf("%v in\n%s", err, renderTagged(text))
		}
	})
}
