package pane_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/pane"
)

func newScreen(cols, rows int, output string) *native.Terminal {
	terminal := native.New(emulator.Config{Cols: cols, Rows: rows, Palette: emulator.DefaultPalette()})
	terminal.Feed([]byte("\x1b[?25l" + strings.ReplaceAll(output, "\n", "\r\n")))
	return terminal
}

// drawScreen returns a 40x12 screen that shows a raw string literal, in which \e is ESC.
func drawScreen(drawing string) *native.Terminal {
	return newScreen(40, 12, strings.ReplaceAll(strings.TrimPrefix(drawing, "\n"), `\e`, "\x1b"))
}

// loadScreen replays testdata/NAME.COLSxROWS.ansi, which is emulator.Dump of a real program's screen.
func loadScreen(t *testing.T, name string) *native.Terminal {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", name+".*.ansi"))
	if len(paths) != 1 {
		t.Fatalf("expected one file for %s, found %v", name, paths)
	}
	var cols, rows int
	if _, err := fmt.Sscanf(filepath.Base(paths[0]), name+".%dx%d.ansi", &cols, &rows); err != nil {
		t.Fatal(err)
	}
	dump, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return newScreen(cols, rows, string(dump))
}

// describePanes writes each pane as TITLE@X,Y,W,H of its content.
func describePanes(panes []*pane.Pane) string {
	var descriptions []string
	for _, p := range panes {
		descriptions = append(descriptions, fmt.Sprintf("%s@%d,%d,%d,%d", p.Title(), p.Content.Min.X, p.Content.Min.Y, p.Content.Dx(), p.Content.Dy()))
	}
	return strings.Join(descriptions, "; ")
}

func describeFocus(layout *pane.Layout, stated pane.StyleMatcher) string {
	indexes := []int{}
	for _, p := range layout.FindFocused(stated) {
		indexes = append(indexes, p.Index)
	}
	return fmt.Sprint(indexes)
}

func describeSelections(selections []pane.Selection) string {
	rows := []int{}
	for _, selection := range selections {
		for y := selection.Bounds.Min.Y; y < selection.Bounds.Max.Y; y++ {
			rows = append(rows, y)
		}
	}
	return fmt.Sprint(rows)
}

func TestRealPrograms(t *testing.T) {
	for _, c := range []struct {
		name          string
		panes         []string // among those that are found
		paneCount     int
		focused       string
		selectionPane int // -1 for the whole screen
		selected      string
	}{
		{"lazygit-files", []string{"[2] Files - Worktrees -@1,4,25,9", "[0] Unstaged changes@28,1,51,18"}, 7, "[2]", -1, "[5]"},
		{"lazygit-prompt", []string{"[3] Local branches - Re@1,7,25,9", "[0] Log@28,1,51,18"}, 8, "[4]", 3, "[8]"},
		{"lazygit-menu", []string{"Keybindings@2,4,76,13", "[0] Log@28,1,51,18"}, 6, "[2]", -1, "[5]"},
		{"btop-selected", []string{"- 2000ms +@1,1,98,8", "²mem@1,11,21,9", "download@26,24,17,4"}, 12, "[]", -1, "[13]"},
		{"helix-picker", []string{"@5,2,70,10"}, 1, "[]", -1, "[5]"},
		{"helix-split", []string{"@0,0,40,15", "@41,0,39,15"}, 2, "[1]", 1, "[14]"},
		{"mc", []string{"< /home/ada/fruit .[^]>@1,2,38,12", "@41,2,38,12"}, 4, "[0]", -1, "[4]"},
		{"mc-copy", []string{"Copy@8,4,64,10", ".[^]>@1,2,38,10"}, 7, "[0 2]", 0, "[5]"},
		{"dialog", []string{"Fruit@10,2,28,10", "@12,4,24,5"}, 3, "[]", 0, "[5]"},
		{"dialog-ascii", []string{"Fruit@10,2,28,10", "@12,4,24,5"}, 3, "[]", 0, "[4]"},
		{"tmux", []string{"@0,0,30,11; @31,0,29,5; @31,6,29,5"}, 3, "[2]", -1, "[]"},
		{"tmux-titles", []string{`0 "vm"@0,1,30,10; 1 "vm"@31,1,29,4; 2 "vm"@31,6,29,5`}, 3, "[2]", -1, "[]"},
		{"tmux-two", []string{"@0,0,30,11; @31,0,29,11"}, 2, "[1]", -1, "[]"},
		{"vim", []string{"@0,0,30,8; @31,0,29,8"}, 2, "[0]", 0, "[]"},
		{"fzf", []string{"@1,1,58,12; @31,2,26,10"}, 2, "[]", 0, "[9]"},
		{"textual", []string{"@11,4,38,5"}, 1, "[]", 0, "[6]"},
		{"bubbletea", nil, 0, "[]", -1, "[6]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			screen := loadScreen(t, c.name)
			layout := pane.Detect(screen)
			actual := describePanes(layout.Panes)
			if len(layout.Panes) != c.paneCount {
				t.Fatalf("expected %d panes, actual %s", c.paneCount, actual)
			}
			for _, expected := range c.panes {
				if !strings.Contains(actual, expected) {
					t.Errorf("expected %s among %s", expected, actual)
				}
			}
			if actual := describeFocus(layout, nil); actual != c.focused {
				t.Errorf("focused: expected %s, actual %s", c.focused, actual)
			}
			selections := layout.FindSelected(nil, nil)
			if c.selectionPane >= 0 {
				p := layout.Panes[c.selectionPane]
				selections = layout.FindSelectedIn(p.Content, p, nil)
			}
			if actual := describeSelections(selections); actual != c.selected {
				t.Errorf("selected: expected %s, actual %s", c.selected, actual)
			}
			if strings.HasPrefix(c.name, "tmux") { // with no cursor, the dividers' colours give the focus
				screen.Feed([]byte("\x1b[?25l"))
				if actual := describeFocus(pane.Detect(screen), nil); actual != c.focused {
					t.Errorf("focused, with a hidden cursor: expected %s, actual %s", c.focused, actual)
				}
			}
		})
	}
}

func TestDetect(t *testing.T) {
	for name, c := range map[string]struct{ drawing, expected string }{
		"a tree beside a box": {`
├── a   ┌B──┐
│   └── │   │
└── c   └───┘`, "B@9,1,3,1"},
		"a commit graph": {`
├─╮ a
│ │ b
├─╯ c`, ""},
		"scrollbar arrows in place of corners": {`
┌Log───▲
│      █
│      ║
└──────▼`, "Log@1,1,6,2"},
		"a title in brackets, with a hyphen": {`
╔═╡ read-only ╞═╗ +- a-b -++-C--+
║               ║ |       ||    |
╚═══════════════╝ +-------++----+`, "read-only@1,1,15,1; a-b@19,1,7,1; C@28,1,4,1"},
		"a title only in the bottom border": {`
┏━━━━━━━┓
┃       ┃
┗━ End ━┛`, "End@1,1,7,1"},
		"wide characters": {`
┌日本──┬─B─┐
│語🙂é │   │
└──────┴───┘`, "日本@1,1,6,1; B@8,1,3,1"},
		"text over a side": {`
┌A───┐
│    │
│overflow
│    │
└────┘`, "A@1,1,4,3"},
		"a shared border with no junctions": {`
┌A───┌B───┐
│    │    │
└────└────┘`, "A@1,1,4,1; B@6,1,4,1"},
		"an ASCII popup over two boxes": {`
+-A-----++-B-----+
|       ||       |
|   +-Popup--+   |
|   |        |   |
|   +--------+   |
|       ||       |
+-------++-------+`, "A@1,1,7,5; B@10,1,7,5; Popup@5,3,8,1"},
		"an unfinished box": {`
┌A───┐
│    │
│    │`, ""},
	} {
		if actual := describePanes(pane.Detect(drawScreen(c.drawing)).Panes); actual != c.expected {
			t.Errorf("%s: expected %q, actual %q", name, c.expected, actual)
		}
	}
}

// drawBoxes draws a row of boxes. Each is a title and the SGR parameters of its border.
func drawBoxes(titlesAndStyles ...string) *native.Terminal {
	var rows [3]string
	for index := 0; index < len(titlesAndStyles); index += 2 {
		title, sgr := titlesAndStyles[index], `\e[0;`+titlesAndStyles[index+1]+"m"
		rows[0] += sgr + "┌" + title + sgr + "──┐"
		rows[1] += sgr + "│    │"
		rows[2] += sgr + "└────┘"
	}
	return drawScreen(strings.Join(rows[:], "\n"))
}

func TestFindFocused(t *testing.T) {
	for name, c := range map[string]struct {
		screen   *native.Terminal
		expected string
	}{
		"all alike":                   {drawBoxes("aa", "0", "bb", "0", "cc", "0"), "[]"},
		"one coloured of two":         {drawBoxes("aa", "0", "bb", "33"), "[1]"},
		"one not grey of two":         {drawBoxes("aa", "0", "bb", "90"), "[0]"},
		"two colours":                 {drawBoxes("aa", "31", "bb", "34"), "[]"},
		"one other colour of three":   {drawBoxes("aa", "34", "bb", "34", "cc", "33"), "[2]"},
		"one dim of three":            {drawBoxes("aa", "0", "bb", "2", "cc", "0"), "[]"},
		"a colour each":               {drawBoxes("aa", "31", "bb", "32", "cc", "34"), "[]"},
		"two highlighted of four":     {drawBoxes("aa", "32", "bb", "32", "cc", "0", "dd", "0"), "[]"},
		"an inverse title":            {drawBoxes(`\e[7maa`, "0", "bb", "0"), "[0]"},
		"a bold title":                {drawBoxes("aa", "0", `\e[1mbb`, "0"), "[1]"},
		"a marker in a title":         {drawBoxes("aa", "0", "*b", "0"), "[1]"},
		"a double border":             {drawScreen("┌───┐╔═══╗\n│   │║   ║\n└───┘╚═══╝"), "[1]"},
		"a highlighted shared border": {drawScreen("┌───\\e[32m┬───┐\\e[m\n│   \\e[32m│   │\\e[m\n└───\\e[32m┴───┘"), "[1]"},
	} {
		if actual := describeFocus(pane.Detect(c.screen), nil); actual != c.expected {
			t.Errorf("%s: expected %s, actual %s", name, c.expected, actual)
		}
	}
	isBlue := func(s *emulator.Style) bool { return s.Fg == emulator.Indexed(4) }
	if actual := describeFocus(pane.Detect(drawBoxes("aa", "31", "bb", "34")), isBlue); actual != "[1]" {
		t.Errorf("a stated style: expected [1], actual %s", actual)
	}
}

func TestFindSelected(t *testing.T) {
	for name, c := range map[string]struct{ drawing, expected string }{
		"nothing set apart":             {"aa\nbb\ncc", "[]"},
		"inverse":                       {"aa\n\\e[7mbb\\e[m\ncc", "[1]"},
		"two highlights":                {"aa\n\\e[44mbb\ncc\\e[m", "[1 2]"},
		"a faint header":                {"\\e[48;5;235mname\\e[m\naa\n\\e[104mbb", "[2]"},
		"a badge on another line":       {"aa\n\\e[44mbb\\e[m\ncc and more \\e[41mNEW", "[1]"},
		"a drawn cursor":                {"aa\nb\\e[7mb\\e[mb\ncc", "[]"},
		"a pointer, and a prompt":       {"> query\n\n\\e[1mtitle\\e[m\n--\n  aa\n❯ bb", "[5]"},
		"a pointer on the only item":    {"> aa", "[0]"},
		"a radio button after a margin": {"│  ○ aa\n│  ● bb\n│  ○ cc", "[1]"},
		"a bar on an item of two lines": {"  aa\n  about\n\n│ bb\n│ about", "[3 4]"},
		"a bar on every line":           {"│ aa\n│ bb", "[]"},
		"a bold line":                   {"aa\n\\e[1mbb", "[1]"},
		"one colour":                    {"aa\n\\e[36mbb\\e[m\ncc", "[1]"},
		"one dim line":                  {"aa\n\\e[2mbb\\e[m\ncc", "[]"},
		"a colour each":                 {"\\e[31maa\n\\e[32mbb\n\\e[33mcc", "[]"},
		"the only row of a pane":        {"┌───┐\n│\\e[44maa \\e[m│\n└───┘", "[1]"},
	} {
		if actual := describeSelections(pane.Detect(drawScreen(c.drawing)).FindSelected(nil, nil)); actual != c.expected {
			t.Errorf("%s: expected %s, actual %s", name, c.expected, actual)
		}
	}
	isGreen := func(s *emulator.Style) bool { return s.Fg == emulator.Indexed(2) }
	layout := pane.Detect(drawScreen("\\e[7maa\\e[m\n\\e[32mbb\nc\\e[mc"))
	if actual := describeSelections(layout.FindSelectedIn(image.Rect(0, 0, 40, 12), nil, isGreen)); actual != "[1]" {
		t.Errorf("a stated style: expected [1], actual %s", actual)
	}
}
