package jstext

import (
	"os/exec"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/testenv"
)

func TestHash(t *testing.T) {
	for text, expected := range map[string]string{"": "811c9dc5", "ok": "663437af"} {
		if actual := Hash(text); actual != expected {
			t.Errorf("%q: got %s, expected %s", text, actual, expected)
		}
	}
}

func TestRegexesMeanWhatTheyDoInNode(t *testing.T) {
	const text = "漢ab_1 é٣ Aa\n😀x [y] p{L} aab ez\u00a0K\n"
	cases := [][2]string{
		{`\b\w+\b`, ""}, {`\B.`, "u"}, {`\d`, ""}, {`\s`, ""}, {`(?<=a)a|a(?!b)`, "i"}, {`(a)\1`, ""}, {`(?<n>a)(b)?\1`, ""}, {`(?<n>a)\k<n>`, ""},
		{`^..x`, "m"}, {`^.x`, "mu"}, {`K$`, ""}, {`K$`, "m"}, {`a.😀`, "s"}, {`[^]`, "u"}, {`[]`, ""}, {`[[y]`, ""}, {`[a-z-[y]]`, ""}, {`x*`, "u"},
		{`\p{L}`, ""}, {`\p{L}+`, "u"}, {`\p{Script=Han}`, "u"}, {`\u{1F600}`, "u"}, {`\ud83d\ude00`, ""}, {`\e\z|\A`, ""}, {`[漢a]`, "y"}, {`\x41\/?`, ""},
	}
	const program = `const [text, cases] = JSON.parse(process.argv[1]);
		for (const [source, flags] of cases) console.log(JSON.stringify(text.replace(new RegExp(source, flags + "g"), "<$&>")));`
	out, err := exec.Command(testenv.Need(t, "node"), "-e", program, jsonfile.Compact([]any{text, cases})).Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, expected := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		re, err := Compile(cases[i][0], cases[i][1])
		if err != nil {
			t.Errorf("%q: %v", cases[i], err)
			continue
		}
		if actual, _ := re.ReplaceAll(text, func(match string) string { return "<" + match + ">" }); jsonfile.Compact(actual) != expected {
			t.Errorf("%q:\n got %q\nexpected %s", cases[i], actual, expected)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`[\b[]\b😀(?<=a)\`, "iy")
	f.Fuzz(func(t *testing.T, source, flags string) {
		if _, err := Compile(source, flags); err != nil && !strings.HasPrefix(err.Error(), "invalid regex") {
			t.Error(err)
		}
	})
}
