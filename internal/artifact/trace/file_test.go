package trace

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/protocol"
)

// firstJournal and firstCast are format 1 as it was released. They must open for ever.
const (
	firstJournal = `{"trace":{"version":1,"writer":"0.2.0","session":"default","command":["sh"],"started":"2027-01-02T03:04:05Z","duration_ms":900,"exited":2,"last":1}}
{"screen":{"cols":10,"rows":2,"dump":"\u001bc"}}
{"screen":{"cols":10,"rows":2,"dump":"\u001bc\u001b[31mdone"}}
{"step":{"args":{"text":"nope"},"end_ms":800,"error":"timed out","operation":"expect.text","start_ms":5,"before":0,"after":1}}
{"marker":{"kind":"crash","label":"the child exited with 2","time_ms":850,"screen":1}}
`
	firstCast = `{"version":2,"width":10,"height":2}
[0.1,"o","wait"]
[0.5,"o","\r\u001b[31mdone"]
`
)

func buildArchive(journal, cast string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{journalName: journal, castName: cast, "from-a-later-release": ""} {
		member, _ := archive.Create(name) // into memory
		_, _ = member.Write([]byte(content))
	}
	_ = archive.Close()
	return data.Bytes()
}

func openData(t *testing.T, data []byte) (*Trace, error) {
	path := filepath.Join(t.TempDir(), "t"+Extension)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path)
}

func TestFirstFormatOpensWithLaterAdditions(t *testing.T) {
	later := strings.Replace(firstJournal, `{"step":{`, `{"tree":{"role":"dialog"}}`+"\n"+`{"step":{"new":1,`, 1)
	for _, journal := range []string{firstJournal, later} {
		tr, err := openData(t, buildArchive(journal, firstCast))
		if err != nil {
			t.Fatal(err)
		}
		for at, expected := range map[string]string{"before:1": "", "99": "", "100": "wait", "499ms": "wait", "500": "done", "": "done", "crash": "done"} {
			if frame, err := tr.Frame(at, protocol.TextArgs{}); err != nil || frame.Text != expected {
				t.Errorf("at %q: %q, %v; expected %q", at, frame.Text, err, expected)
			}
		}
		if o := tr.Overview(); o.Steps[0].Line != "expect text nope" || o.FailedSteps[0] != 1 {
			t.Errorf("overview: %+v", o)
		}
	}
}

func TestMalformedTraceNamesThePositionAndCause(t *testing.T) {
	whole := buildArchive(firstJournal, firstCast)
	edited := func(old, with string) []byte {
		return buildArchive(strings.Replace(firstJournal, old, with, 1), firstCast)
	}
	for expected, data := range map[string][]byte{
		"t.tuitrace: invalid or truncated trace file":                       whole[:len(whole)/2],
		"t.tuitrace: journal.jsonl line 4: screen 7 is missing":             edited(`"after":1`, `"after":7`),
		"line 2: a screen cannot be 0x2":                                    edited(`"cols":10`, `"cols":0`),
		"line 5: invalid character":                                         edited(`"marker":`, `marker:`),
		"line 1: the first line, and no other":                              edited(`"trace"`, `"other"`),
		"line 1: tui-test 0.2.0 wrote this in format 2; upgrade":            edited(`"version":1`, `"version":2`),
		"session.cast line 4: expected string, found ]; an event is [secon": buildArchive(firstJournal, firstCast+"[1]\n"),
	} {
		tr, err := openData(t, data)
		if err == nil {
			_, err = tr.Frame("899", protocol.TextArgs{})
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(firstJournal, "step:1")
	f.Add(firstJournal, "300")
	f.Fuzz(func(_ *testing.T, journal, at string) {
		if tr := (&Trace{Cast: []byte(firstCast)}); tr.readJournal(strings.NewReader(journal)) == nil {
			tr.Overview().FormatText()
			_, _ = tr.Diff(at, "")
		}
	})
}
