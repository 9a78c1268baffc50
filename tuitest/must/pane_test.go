package must_test

import (
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

const twoPanes = `┌─Files────┐\033[32m┌─Log──────┐\033[m
│a.txt     │\033[32m│\033[mok token  \033[32m│\033[m
│\033[7mb.txt     \033[m│\033[32m│\033[mok        \033[32m│\033[m
│c.txt     │\033[32m│\033[mlast      \033[32m│\033[m
└──────────┘\033[32m└──────────┘\033[m
`

func TestPaneOptions(t *testing.T) {
	testenv.Need(t, "sh")
	term := must.Run(t, []string{"sh", "-c", "printf '" + twoPanes + "end'; read x"})
	term.Expect("end")
	files := tuitest.Pane("Files")
	for name, c := range map[string]struct {
		text     string
		options  []tuitest.Option
		expected int
	}{
		"Pane":      {"ok", []tuitest.Option{files}, 0},
		"PaneIndex": {".txt", []tuitest.Option{tuitest.PaneIndex(1)}, 0},
		"Focused":   {"t", []tuitest.Option{tuitest.Focused()}, 2},
		"Border":    {"Files", []tuitest.Option{files, tuitest.Border()}, 1},
		"Line":      {".txt", []tuitest.Option{files, tuitest.Line(-1)}, 1},
		"Selected":  {".txt", []tuitest.Option{files, tuitest.Selected()}, 1},
		"Word":      {"ok", []tuitest.Option{tuitest.Word()}, 2},
	} {
		t.Run(name, func(t *testing.T) { term.For(t).Expect(c.text, append(c.options, tuitest.Count(c.expected))...) })
	}
	if matches := term.GetByPane("Files").GetByText(".txt").All(); len(matches) != 3 {
		t.Errorf("got %d matches in the pane, expected 3", len(matches))
	}
}

func TestMatchesOption(t *testing.T) {
	testenv.Need(t, "bash")
	t.Chdir(t.TempDir())
	term := must.Open(t, tuitest.Shell("bash"))
	term.Exec("echo version 12 > out.txt")
	term.ExpectFile("out.txt", tuitest.Matches(`^version \d+$`))
	term.ExpectFile("out.txt", tuitest.Matches(`^release`), tuitest.Not())
}
