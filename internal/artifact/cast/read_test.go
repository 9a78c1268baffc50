package cast

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/emulator"
)

const (
	sampleHeader = `{"version":2,"width":80,"height":24}` + "\n"
	sampleV2     = sampleHeader + `[0.5,"o","a\u001b"]` + "\n" + `[1.5,"r","90x30"]` + "\n" + `[1.25,"m",""]` + "\n"
	sampleV1     = `{
  "version": 1, "width": 80, "height": 24,
  "env": {"stdout": null}, "title": null,
  "stdout": [
    [0.5, "a"],
    [1, "b"]
  ]
}`
	sampleV3 = `{"version":3,"term":{"cols":80,"rows":24}}` + "\n# note\n" +
		`[0.5,"o","a\u001b"]` + "\n" + `[1,"r","90x30"]` + "\n" + `[0,"m",""]`
)

func readAll(text string) (Header, []Event, error) {
	r, err := NewReader(strings.NewReader(text))
	if err != nil {
		return Header{}, nil, err
	}
	var events []Event
	for {
		event, err := r.Next()
		if errors.Is(err, io.EOF) {
			return r.Header, events, nil
		}
		if err != nil {
			return r.Header, events, err
		}
		events = append(events, event)
	}
}

func TestReaderGivesTheSameEventsForEveryForm(t *testing.T) {
	expected := []Event{
		{Time: 500 * time.Millisecond, Code: "o", Data: "a\x1b"},
		{Time: 1500 * time.Millisecond, Code: "r", Data: "90x30", Cols: 90, Rows: 30},
		{Time: 1500 * time.Millisecond, Code: "m"},
	}
	for name, text := range map[string]string{
		"v2":          sampleV2,
		"v3":          sampleV3,
		"BOM":         "\ufeff" + sampleV2,
		"CRLF":        strings.ReplaceAll(sampleV2, "\n", "\r\n"),
		"blank lines": "\n" + strings.ReplaceAll(sampleV2, "\n", "\n \n"),
	} {
		h, events, err := readAll(text)
		if err != nil || h.Cols != 80 || h.Rows != 24 || !slices.Equal(events, expected) {
			t.Errorf("%s: %dx%d, %v, %v", name, h.Cols, h.Rows, events, err)
		}
	}
}

func TestReaderAppliesTheTheme(t *testing.T) {
	h, _, err := readAll(`{"version":3,"term":{"cols":1,"rows":1,"theme":{"fg":"#010203","bg":"#fff",` +
		`"palette":"#000:#f10:#000:#000:#000:#000:#000:#000"}}}`)
	red, p := emulator.RGB{R: 0xff, G: 0x11}, h.Palette
	if err != nil || p.Foreground.String() != "#010203" || p.Background.String() != "#ffffff" || p.Slots[1] != red || p.Slots[9] != red {
		t.Errorf("got %v on %v with %v, %v", p.Foreground, p.Background, p.Slots[:16], err)
	}
}

func TestReaderAcceptsPartialThemes(t *testing.T) {
	for theme, expected := range map[string]string{
		`{}`:                              "#c0c0c0 #000000 #800000",
		`null`:                            "#c0c0c0 #000000 #800000",
		`{"bg":"#123","palette":null}`:    "#c0c0c0 #112233 #800000",
		`{"fg":"","palette":"#000:#f00"}`: "#c0c0c0 #000000 #ff0000",
	} {
		header, _, err := readAll(`{"version":2,"width":1,"height":1,"theme":` + theme + `}`)
		if actual := fmt.Sprint(header.Palette.Foreground, header.Palette.Background, header.Palette.Slots[1]); err != nil || actual != expected {
			t.Errorf("%s: got %s, %v", theme, actual, err)
		}
	}
}

func TestReaderReadsVersion1(t *testing.T) {
	expected := []Event{{Time: 500 * time.Millisecond, Code: "o", Data: "a"}, {Time: 1500 * time.Millisecond, Code: "o", Data: "b"}}
	for name, text := range map[string]string{
		"indented":     sampleV1,
		"CRLF":         strings.ReplaceAll(sampleV1, "\n", "\r\n"),
		"events first": `{"stdout":[[0.5,"a"],[1,"b"]],"height":24,"version":1,"width":80}`,
		"truncated":    strings.Replace(sampleV1, "\n  ]\n}", `, [1, "c`, 1),
	} {
		if header, events, err := readAll(text); err != nil || header.Cols != 80 || !slices.Equal(events, expected) {
			t.Errorf("%s: %d columns, %v, %v", name, header.Cols, events, err)
		}
	}
}

func TestReaderStopsAtATruncatedLastLine(t *testing.T) {
	const lastLine = `[2.5, "o", "é\u001b\ud83d\ude00"]`
	for length := 1; length < len(lastLine); length++ {
		for _, suffix := range []string{"", "\n\n", "\x00\x00"} {
			reader, _ := NewReader(strings.NewReader(sampleHeader + `[1,"o","a"]` + "\n" + lastLine[:length] + suffix))
			first, _ := reader.Next()
			if _, err := reader.Next(); first.Data != "a" || !errors.Is(err, io.EOF) || reader.TruncatedLine != 3 {
				t.Errorf("%q: got %v, truncated line %d", lastLine[:length]+suffix, err, reader.TruncatedLine)
			}
		}
	}
}

func TestReaderNamesTheLineAndTheCause(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                   "line 1: the file is empty",
		"hello":                              "line 1: expected an asciicast header",
		"\x1f\x8b\x08\x00":                   "line 1: not UTF-8",
		"{\n  \"version\": 2,":               "line 1: the header is invalid JSON: unexpected EOF",
		`{"version":4}`:                      "line 1: asciicast version 4",
		`{"version":1,"width":9,"height":9}`: `line 1: a version 1 cast needs a "stdout" array`,
		"\n" + strings.Replace(sampleV1, `"b"`, "7", 1):           "line 7: expected string, found number; a version 1 event",
		`{"version":2,"width":"80"}`:                              `line 1: the header's "width" cannot be this string`,
		`{"version":2,"width":80}`:                                "line 1: the terminal size 80x0",
		`{"version":2,"width":60000,"height":2}`:                  "line 1: the terminal size 60000x2",
		`{"version":2,"theme":{"fg":"red"}}`:                      `line 1: theme: invalid hex color "red"`,
		sampleHeader + "\n" + `[1,"o","cut` + "\n" + `[2,"o",""]`: "line 3: invalid JSON: unexpected EOF",
		sampleHeader + `[1,"o"]`:                                  "line 2: expected string, found ]",
		sampleHeader + `["1","o","x"]`:                            "line 2: expected number, found string",
		sampleHeader + `[1,"o","x"][2,"o",""]`:                    "line 2: unexpected text after the event",
		sampleHeader + `[-1,"o","x"]`:                             "line 2: the time -1",
		sampleHeader + `[1e999,"o","x"]`:                          "line 2: the time +Inf",
		sampleHeader + `[1,"r","wide"]`:                           "line 2: a resize is COLSxROWS",
		sampleHeader + `[1,"r","60000x2"]`:                        "line 2: the terminal size 60000x2",
		sampleHeader + sampleHeader:                               "line 2: expected [, found {",
	} {
		if _, _, err := readAll(text); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(sampleV1)
	f.Add(sampleV2)
	f.Add(sampleV3)
	f.Fuzz(func(t *testing.T, text string) {
		_, events, err := readAll(text)
		if _, isSyntax := errors.AsType[*SyntaxError](err); err != nil && !isSyntax {
			t.Fatalf("an error without a line: %v", err)
		}
		var now time.Duration
		for _, event := range events {
			if event.Time < now || (event.Code == "r" && min(event.Cols, event.Rows) < 1) {
				t.Fatalf("after %v: %+v", now, event)
			}
			now = event.Time
		}
	})
}
