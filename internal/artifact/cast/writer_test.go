package cast

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/protocol"
)

// recording is a Writer whose screen is the last thing that it was given.
type recording struct {
	*Writer
	mu   sync.Mutex
	last string
	now  time.Time
}

func startRecording(t *testing.T, options Options) *recording {
	t.Helper()
	r := &recording{now: time.Now()}
	var err error
	r.Writer, err = Create(Options{
		Path: filepath.Join(t.TempDir(), "a.cast"), Cols: 80, Rows: 30, Start: r.now,
		MaxBytes: options.MaxBytes, V3: options.V3, Env: map[string]string{"TERM": "xterm-256color"},
		NeedScreen: func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.Screen(r.now, 80, 30, []byte(r.last))
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r *recording) print(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last, r.now = text, r.now.Add(time.Second)
	r.Output(r.now, []byte(text))
}

// readOutput returns a recording's output and markers, checking its form on the way.
func readOutput(t *testing.T, path string) (output string, markers []string) {
	t.Helper()
	var file bytes.Buffer
	if err := Copy(&file, path); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	var before float64
	for _, line := range strings.Split(strings.TrimSpace(file.String()), "\n")[1:] {
		var event [3]any
		if err := protocol.Unmarshal([]byte(line), &event); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		if event[0].(float64) < before {
			t.Fatalf("time runs backwards at %s", line)
		}
		switch before = event[0].(float64); event[1] {
		case "o":
			text.WriteString(event[2].(string))
		case "m":
			markers = append(markers, event[2].(string))
		}
	}
	return text.String(), markers
}

func TestSplitCharactersAreJoined(t *testing.T) {
	r := startRecording(t, Options{})
	for _, b := range []byte("é你🙂\xff") {
		r.print(string([]byte{b}))
	}
	if err := r.Flush(); err != nil {
		t.Fatal(err)
	}
	if got, _ := readOutput(t, r.Path()); got != "é你🙂\uFFFD" {
		t.Errorf("got %q", got)
	}
}

func TestInvalidUTF8ReplaysAsItWasDisplayed(t *testing.T) {
	const output = "a\xe9\xe9\xe9b\xe2\x82c\xf0\x9f\xffd\xed\xa0\x80e\xc0\xaff"
	screen := func(text string) []byte {
		term := native.New(emulator.Config{Cols: 80, Rows: 1})
		term.Feed([]byte(text))
		return emulator.Dump(term)
	}
	for cut := range len(output) {
		r := startRecording(t, Options{})
		r.print(output[:cut])
		r.print(output[cut:])
		if err := r.Flush(); err != nil {
			t.Fatal(err)
		}
		if got, _ := readOutput(t, r.Path()); !bytes.Equal(screen(got), screen(output)) {
			t.Fatalf("cut at %d: the recording shows %q, and the terminal %q", cut, screen(got), screen(output))
		}
	}
}

func TestTimeNeverRunsBackwards(t *testing.T) {
	r := startRecording(t, Options{})
	r.Output(r.now.Add(-time.Second), []byte("a"))
	r.print("b")
	_ = r.Flush()
	r.Output(r.now.Add(-time.Millisecond), []byte("c"))
	if err := r.Flush(); err != nil {
		t.Fatal(err)
	}
	if got, _ := readOutput(t, r.Path()); got != "abc" {
		t.Errorf("got %q", got)
	}
}

func TestCapKeepsHeadAndEnd(t *testing.T) {
	const limit = 20000
	for _, flushEvery := range []int{10, 1000, 100000} {
		r := startRecording(t, Options{MaxBytes: limit})
		first := r.Path() + ".first" // keeps the file as it was just before the first cut
		if err := os.Link(r.Path(), first); err != nil {
			t.Fatal(err)
		}
		for n := range 5000 {
			if r.print(fmt.Sprintf("line %d;", n)); n%flushEvery == 0 {
				_ = r.Flush()
			}
			if info, _ := os.Stat(r.Path()); info.Size() > limit {
				t.Fatalf("the file has %d bytes", info.Size())
			}
		}
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(first); info.Size() > limit {
			t.Errorf("the file had %d bytes when it was cut", info.Size())
		}
		got, markers := readOutput(t, r.Path())
		if !strings.HasPrefix(got, "line 0;line 1;") || !strings.HasSuffix(got, "line 4999;") || len(markers) == 0 || markers[0] != cutLabel {
			t.Errorf("flushing every %d: markers %q, output %.20q ... %q", flushEvery, markers, got, got[len(got)-20:])
		}
	}
}

func TestRecordingContinuesAfterADiskError(t *testing.T) {
	r := startRecording(t, Options{})
	r.print("before;")
	_ = r.Flush()
	working := r.file.handle
	readOnly, err := os.Open(r.Path())
	if err != nil {
		t.Fatal(err)
	}
	defer readOnly.Close()
	r.file.handle = readOnly
	r.print("lost;")
	if r.Flush() == nil {
		t.Fatal("a flush to a failing disk succeeded")
	}
	r.file.handle = working
	r.print("after;")
	if err := r.Flush(); err != nil {
		t.Fatal(err)
	}
	if got, markers := readOutput(t, r.Path()); got != "before;\x18after;" || len(markers) != 1 || markers[0] != gapLabel {
		t.Errorf("got %q with markers %q", got, markers)
	}
	if err := r.Close(); err == nil || !strings.Contains(err.Error(), "part of the output is missing") {
		t.Errorf("Close after the disk recovered returned %v", err)
	}
}

// Output number n is printed at n seconds, which the intervals must add up to across cuts.
func TestV3IntervalsSumToEventTimes(t *testing.T) {
	for _, flushInterval := range []int{10, 1000} {
		r := startRecording(t, Options{V3: true, MaxBytes: 20000})
		for n := 1; n <= 3000; n++ {
			if r.print(strconv.Itoa(n)); n%flushInterval == 0 {
				_ = r.Flush()
			}
		}
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(r.Path())
		headerPattern := `^{"env":{"TERM":"xterm-256color"},"term":{"cols":80,"rows":30,"type":"xterm-256color"},"timestamp":\d+,"version":3}\n\[1.000000,"o","1"]\n\[1.000000,`
		_, events, err := readAll(string(text))
		if err != nil || !regexp.MustCompile(headerPattern).Match(text) || !bytes.Contains(text, []byte(cutLabel)) {
			t.Fatalf("%v in %.200s", err, text)
		}
		for _, event := range events {
			if n, err := strconv.Atoi(strings.TrimPrefix(event.Data, "\x18")); err == nil && event.Time != time.Duration(n)*time.Second {
				t.Fatalf("output %d is at %v", n, event.Time)
			}
		}
	}
}

func FuzzEscapingAgreesWithJSON(f *testing.F) {
	broken := regexp.MustCompile("\uFFFD+")
	f.Add([]byte("plain text, then \"quotes\", \\ and \x1b[1m\r\n\t\x00 你好 \x7f\xff"))
	f.Fuzz(func(t *testing.T, p []byte) {
		escaped := appendEscaped([]byte{'"'}, p)
		var got string
		if err := protocol.Unmarshal(append(escaped, '"'), &got); err != nil || !utf8.Valid(escaped) {
			t.Fatalf("%q: %v", escaped, err)
		}
		// How many U+FFFD stand for a broken piece is tested against the emulator.
		if expected := string([]rune(string(p))); broken.ReplaceAllString(got, "\uFFFD") != broken.ReplaceAllString(expected, "\uFFFD") {
			t.Fatalf("got %q, expected %q", got, expected)
		}
	})
}
