package native

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/testenv"
)

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestXtermJSCases(t *testing.T) {
	for _, path := range testenv.NeedSharedFiles(t, "conformance/xtermjs/*.in") {
		name := strings.TrimSuffix(filepath.Base(path), ".in")
		if name == "t0060-DECSC" || name == "t0061-CSI_s" {
			continue // they expect DECRC to lose a pending wrap, which xterm keeps
		}
		t.Run(name, func(t *testing.T) {
			term := newFedTerminal(80, 25, strings.ReplaceAll(readFile(t, path), "\n", "\r\n"))
			expected := trimRows(strings.Split(readFile(t, strings.TrimSuffix(path, "in")+"text"), "\n"), "\n")
			if got := trimRows(getRowTexts(term, 0), "\n"); got != expected {
				t.Errorf("got:\n%s\nexpected:\n%s", got, expected)
			}
		})
	}
}

// isLibvtermOnly reports whether a section asserts what xterm does not do.
func isLibvtermOnly(section string) bool {
	return slices.Contains([]string{
		"Horizontal Position Backward", "Vertical Position Backward", "IL",
		"Resize taller attempts to pop scrollback", "Shell wrapped prompt behaviour",
	}, section) || strings.Contains(section, "0 combining accents")
}

func TestLibvtermCases(t *testing.T) {
	for _, path := range testenv.NeedSharedFiles(t, "conformance/libvterm/*.test") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			script := libvtermScript{t: t, term: newFedTerminal(80, 25, "")}
			for line := range strings.Lines(readFile(t, path)) {
				script.run(strings.TrimSpace(line))
			}
		})
	}
}

type libvtermScript struct {
	t       *testing.T
	term    *Terminal
	section string
}

func (s *libvtermScript) run(line string) {
	command, rest, _ := strings.Cut(line, " ")
	switch {
	case strings.HasPrefix(line, "!"):
		s.section = line[1:]
	case command == "RESET":
		s.term.Feed([]byte("\x1bc"))
	case command == "RESIZE":
		size := parseNumbers(rest)
		s.term.Resize(size[1], size[0])
	case command == "PUSH":
		s.term.Feed([]byte(parsePerlString(rest)))
	case command == "$SEQ" || command == "$REP":
		head, body, _ := strings.Cut(rest, ":")
		bounds := append([]int{1}, parseNumbers(head)...)
		for n := bounds[len(bounds)-2]; n <= bounds[len(bounds)-1]; n++ {
			s.run(strings.ReplaceAll(strings.TrimSpace(body), `\#`, strconv.Itoa(n)))
		}
	case strings.HasPrefix(line, "?") && !isLibvtermOnly(s.section):
		args, expected, _ := strings.Cut(rest, "=")
		if got, expected := s.query(command, parseNumbers(args), strings.TrimSpace(expected)); got != expected {
			s.t.Errorf("%s: %s: got %q, expected %q", s.section, line, got, expected)
		}
	}
}

func (s *libvtermScript) query(name string, at []int, expectedText string) (got, expected string) {
	switch name {
	case "?cursor":
		cursor := s.term.State().Cursor
		return fmt.Sprintf("%d,%d", cursor.Y, cursor.X), expectedText
	case "?lineinfo":
		return fmt.Sprint(at[0] > 0 && s.term.Row(at[0]-1).Wrapped), fmt.Sprint(expectedText == "cont")
	case "?screen_row":
		return s.query("?screen_chars", []int{at[0], 0, at[0] + 1, s.term.cols}, expectedText)
	case "?screen_chars":
		var rows []string
		for y := at[0]; y < at[2]; y++ {
			text := ""
			for _, cell := range s.term.AppendCells(nil, y)[at[1]:at[3]] {
				text += cell.Text
			}
			rows = append(rows, text)
		}
		return trimRows(rows, "\n"), strings.TrimRight(formatLibvtermText(expectedText), " \n")
	case "?screen_cell":
		cell, width := s.term.AppendCells(nil, at[0])[at[1]], "width=1"
		if cell.Kind == emulator.Wide {
			width = "width=2"
		}
		fields := strings.Fields(expectedText)
		return strings.TrimSpace(cell.Text) + width, formatLibvtermText(fields[0]) + fields[1]
	}
	return "", ""
}

func formatLibvtermText(value string) (text string) {
	if strings.HasPrefix(value, `"`) {
		return parsePerlString(value)
	}
	for _, char := range parseNumbers(value) {
		text += string(rune(char))
	}
	return text
}

func parseNumbers(text string) (list []int) {
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", {}", r) }) {
		n, _ := strconv.ParseInt(field, 0, 0)
		list = append(list, int(n))
	}
	return list
}

func parsePerlString(literal string) string {
	end := strings.LastIndex(literal, `"`)
	text := regexp.MustCompile(`\\(x[[:xdigit:]]{1,2}|.)`).ReplaceAllStringFunc(literal[1:end], func(escape string) string {
		if n, err := strconv.ParseUint(escape[2:], 16, 8); err == nil {
			return string([]byte{byte(n)})
		}
		return strings.NewReplacer("e", "\x1b", "b", "\b", "t", "\t", "r", "\r", "n", "\n").Replace(escape[1:])
	})
	count, _ := strconv.Atoi(strings.Trim(literal[end+1:], " x"))
	return strings.Repeat(text, max(count, 1))
}

func TestGraphemeBreakCases(t *testing.T) {
	for line := range strings.Lines(readFile(t, testenv.NeedSharedFiles(t, "conformance/unicode/*17.0.0.txt")[0])) {
		line, _, _ = strings.Cut(line, "#")
		if strings.Contains(line, "094D ÷ 0924") {
			continue // since Unicode 18, rule GB9c joins a linker to a consonant whatever precedes the linker
		}
		var expected []string
		drawable := true
		for field := range strings.SplitSeq(strings.Trim(line, "÷ \t"), "÷") {
			cluster := formatLibvtermText(regexp.MustCompile(`\w+`).ReplaceAllString(strings.ReplaceAll(field, "×", ""), "0x$0"))
			// Controls and leading marks have no cell, and a lone mark cannot be told from one.
			drawable = drawable && cluster != "" && classOf([]rune(cluster)[0]).width() != 0
			expected = append(expected, cluster)
		}
		if !drawable {
			continue
		}
		whole, bytewise := newFedTerminal(40, 1, strings.Join(expected, "")), newFedTerminal(40, 1, "")
		for _, b := range []byte(strings.Join(expected, "")) {
			bytewise.Feed([]byte{b})
		}
		for _, term := range []*Terminal{whole, bytewise} {
			var got []string
			for _, cell := range term.AppendCells(nil, 0)[:term.x] {
				if cell.Kind != emulator.WideTail {
					got = append(got, cell.Text)
				}
			}
			if !slices.Equal(got, expected) {
				t.Errorf("%s: got %+q", line, got)
			}
		}
	}
}
