package shellinteg

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func result(s State) string {
	command, exit := "nil", "nil"
	if s.Command != nil {
		command = fmt.Sprintf("%q", *s.Command)
	}
	if s.Exit != nil {
		exit = fmt.Sprint(*s.Exit)
	}
	return command + " " + exit
}

// stream spells a mark as <body>.
func stream(s string) []byte {
	return []byte(strings.NewReplacer("<", "\x1b]", ">|", "> ", ">", "\a").Replace(s))
}

// track feeds p in pieces of the given size. It returns a letter for each
// event, the offsets at which they came, and the final state.
func track(token string, p []byte, size int) (events string, offsets []int, final State) {
	tracker := NewTracker(token)
	offset := 0
	for piece := range slices.Chunk(p, size) {
		for len(piece) > 0 {
			n, ev := tracker.Scan(piece)
			piece, offset = piece[n:], offset+n
			if ev != None {
				events += " PKSE."[ev : ev+1]
				offsets = append(offsets, offset)
			}
		}
	}
	return events, offsets, tracker.State()
}

type trackerCase struct{ name, token, stream, events, result, cwd string }

func trackerCases() []trackerCase {
	const ran = "<133;B;id=T.1><133;C;id=T.2;cmdline_url=a%3Bb%><133;D;7;id=T.3;cwd=/x%20y><133;B;id=T.4>"
	return []trackerCase{
		{"a command", "T", ran, "PSEP", `"a;b%" 7`, "/x y"},
		{"a repaint", "T", ran + "<133;B;id=T.4>", "PSEP.", `"a;b%" 7`, "/x y"},
		{"a replay", "T", ran + "<133;C;id=T.5>" + ran, "PSEPS", "nil nil", "/x y"},
		{"foreign marks", "T", "<133;C;id=T.1><133;D;0><133;D;0;id=U.9><133;D;0;id=T><7;file:///z>", "S", "nil nil", ""},
		{"a silent rejection", "T", ran + "<133;A;id=T.5;s=7><133;B;id=T.6>", "PSEP.P", "nil nil", "/x y"},
		{"a rejection", "T", ran + "<133;E;id=T.5;cmdline_url=fi><133;D;2;id=T.6>", "PSEP.E", `"fi" 2`, "/x y"},
		{"an empty line", "T", ran + "<133;D;7;id=T.5><133;B;id=T.6>", "PSEP.P", `"a;b%" 7`, "/x y"},
		{"an end marked by the prompt", "T", "<133;C;id=T.1><133;A;id=T.2;s=3><133;B;id=T.3>", "SEP", "nil 3", ""},
		{
			"a paste that ends unfinished", "T",
			"<133;C;id=T.1><133;C;id=T.2><133;B;id=T.3;k=s><133;C;id=T.4><133;E;id=T.5;cmdline_url=all><133;D;1;id=T.6>",
			"S.K..E", `"all" 1`, "",
		},
		{"a prompt on cue", "T", "<133;B;id=T.1;cue=frame>???>|\x1b[?25h\r>|\x1b[?25h", ".P", "nil nil", ""},
		{
			"cmd", "T", "<133;B;id=T;cue=line>dir\r\nout\r\n<133;D;id=T;raw_cwd=C:\\a;b%41\x1b\\>|<133;B;id=T;cue=line>",
			"PSEP", `"dir" nil`, `C:\a;b%41`,
		},
		{
			"standard marks", "", "<133;A>$ <133;B>lx\b \b\x1b[1ms é\b\r\n<133;C>out<133;D;2\x1b\\<7;file://host/a%20b#c>",
			".PSE.", `"ls" 2`, "/a b#c",
		},
		{"a standard repaint", "", "<133;A><133;B><133;A><133;B><133;D><133;A><133;B>", ".P....P", "nil nil", ""},
		{"a standard continuation", "", "<133;B><133;A;k=s><133;B>", "P.K", "nil nil", ""},
		{"VS Code's marks", "", `<633;E;a\x3bb\\x41;nonce><633;C><633;D><633;P;Cwd=/v>`, ".SE.", `"a;b\\x41" nil`, "/v"},
		{"a Windows directory", "", "<7;file:///C:/x>", ".", "nil nil", "C:/x"},
		{"other strings", "", "<0;133;C><1337;C><133;Z><133;><7;><>]133;C>", "", "nil nil", ""},
		{"strings cut short", "", "<133;C\x18><133;C\x1b[m><0;title<133;C\x1b\x1b]133;B>", "P", "nil nil", ""},
	}
}

func TestTracker(t *testing.T) {
	for _, c := range trackerCases() {
		for _, size := range []int{1, 2, 3, 1000} {
			events, _, s := track(c.token, stream(c.stream), size)
			if events != c.events || result(s) != c.result || s.Cwd != c.cwd {
				t.Errorf("%s, in pieces of %d: got %s, %s, %q; expected %s, %s, %q", c.name, size, events, result(s), s.Cwd, c.events, c.result, c.cwd)
			}
		}
	}
}

func TestOversizedMarkCountsWithoutItsText(t *testing.T) {
	p := stream("<133;C;id=T.1;cmdline_url=" + strings.Repeat("x", 2*maxBody) + ">")
	if events, _, s := track("T", p, 4096); events != "S" || s.Command != nil {
		t.Errorf("got %s with text %t", events, s.Command != nil)
	}
}

func FuzzSplittingChangesNothing(f *testing.F) {
	for _, c := range trackerCases() {
		f.Add(stream(c.stream), c.token, uint8(1))
	}
	f.Fuzz(func(t *testing.T, p []byte, token string, size uint8) {
		describe := func(size int) string {
			events, offsets, s := track(token, p, size)
			return fmt.Sprint(events, offsets, s.Phase, s.Prompts, s.Continuations, s.Commands, result(s), s.Cwd)
		}
		if whole, split := describe(len(p)+1), describe(int(size)+1); whole != split {
			t.Errorf("whole: %s\nsplit: %s", whole, split)
		}
	})
}

func markFreeOutput() map[string][]byte {
	output := map[string][]byte{
		"plain":    []byte("2026-01-02 03:04:05 [info] request served in 12 ms\r\n"),
		"colour":   []byte("\x1b[1;31mred\x1b[0m \x1b[38;5;208mx\x1b[m"),
		"brackets": []byte("\x1b[2m03:04:05\x1b[0m [\x1b[32minfo\x1b[0m] request served in 12 ms\r\n"),
		"links":    []byte("\x1b]8;;file:///home/user/notes.txt\x1b\\notes.txt\x1b]8;;\x1b\\\r\n"),
	}
	for name, line := range output {
		output[name] = bytes.Repeat(line, 1000)
	}
	return output
}

func TestScanDoesNotAllocate(t *testing.T) {
	for name, p := range markFreeOutput() {
		tracker := NewTracker("T")
		if allocs := testing.AllocsPerRun(10, func() { tracker.Scan(p) }); allocs != 0 {
			t.Errorf("%s: %v allocations", name, allocs)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	for name, p := range markFreeOutput() {
		b.Run(name, func(b *testing.B) {
			tracker := NewTracker("T")
			b.SetBytes(int64(len(p)))
			for b.Loop() {
				tracker.Scan(p)
			}
		})
	}
}
