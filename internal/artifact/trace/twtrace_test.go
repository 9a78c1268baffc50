package trace

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tuitest.example/tui-test/protocol"
)

// The session idled from 100 ms to 5,100 ms, which the cast shortens to 1,000 ms.
func newVersion4Members() map[string]string {
	return map[string]string{
		metaName:     `{"v":4,"sessionId":"s","command":["app"],"startedAt":"2027-01-02T03:04:05Z","exit":{"code":3,"signal":null},"crash":{}}`,
		castName:     "{\"version\":3,\"term\":{\"cols\":10,\"rows\":2}}\n[0.1,\"o\",\"one\"]\n[1,\"o\",\"\\rtwo\"]\n[0.1,\"r\",\"20x3\"]\n",
		timelineName: "{\"kind\":\"cast-anchor\",\"t\":100}\n{\"kind\":\"cast-anchor\",\"t\":5100}\n{\"kind\":\"cast-anchor\",\"t\":5200}\n",
		eventsName: `{"t":50,"kind":"assert","api":"toBeVisible","selector":"#ok","ok":true}
{"t":100,"kind":"step-start","stepId":"a","title":"outer"}
{"t":2600,"kind":"step-start","stepId":"b","parentStepId":"a","title":"inner\u001b[2J"}
{"t":5000,"kind":"action","api":"click","ok":false,"error":"disabled"}
{"t":5050,"kind":"step-end","stepId":"b","status":"failed","error":"disabled"}
{"t":5300,"kind":"crash"}
`,
		semanticsName: `{"kind":"keyframe","t":110,"revision":1,"snapshot":{"revision":1,"nodes":[{"id":"a","role":"dialog","name":"Quit"},{"id":"b","parentId":"a","role":"button","name":"Yes"}]}}
{"kind":"delta","t":5110,"revision":2,"baseRevision":1,"delta":{"removeNodeIds":["b"],"addNodes":[{"id":"c","parentId":"a","role":"button","name":"No"}]}}
`,
	}
}

func commitMembers(members map[string]string) map[string]string {
	checksums := map[string]string{}
	for name, content := range members {
		checksums[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	data, _ := protocol.Marshal(map[string]any{"checksums": checksums})
	members[commitName] = string(data)
	return members
}

func newDirectory(members map[string]string) fstest.MapFS {
	directory := fstest.MapFS{}
	for name, content := range members {
		directory[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return directory
}

func TestTermwrightTraceIsReadInCastTime(t *testing.T) {
	tr, err := readMembers(newDirectory(commitMembers(newVersion4Members())))
	if err != nil {
		t.Fatal(err)
	}
	expected := `app: 3 steps in 1300 ms, 1 failed
    1       50 ms  toBeVisible #ok
    2      100 ms  outer (unfinished)
    3      600 ms  inner�[2J
                   FAILED: disabled
          1080 ms  action: click: disabled
          1300 ms  crash: the child exited with 3`
	if actual := tr.Overview().FormatText(); actual != expected {
		t.Errorf("overview:\n%s\nexpected:\n%s", actual, expected)
	}
	for position, expected := range map[string]string{
		"99": `"" 10 step 1`, "outer": `"one" 10 step 2`, "": `"one" 10 step 3 Quit Yes`,
		"1100": `"two" 10 step 2 Quit Yes`, "1150": `"two" 10 step 2 Quit No`, "crash": `"two" 20 step 2 Quit No`,
	} {
		frame, err := tr.Frame(position, protocol.TextArgs{})
		actual := fmt.Sprintf("%q %d step %d", frame.Text, frame.Cols, frame.Step)
		for _, node := range frame.Tree {
			actual += " " + node.Name
		}
		if err != nil || actual != expected {
			t.Errorf("at %q: got %s, %v; expected %s", position, actual, err, expected)
		}
	}
}

func TestTermwrightVersion1NeedsNoChecksums(t *testing.T) {
	tr, err := readMembers(newDirectory(map[string]string{
		metaName:   `{"v":1,"command":["app"]}`,
		castName:   newVersion4Members()[castName],
		eventsName: "{\"t\":9000,\"castOffset\":500,\"kind\":\"assert\",\"api\":\"toHaveText\",\"ok\":false,\"error\":\"no match\"}\r\n\r\n",
		semanticsName: `{"t":8000,"castOffset":400,"revision":1,"snapshot":{"v":1,"revision":1,"nodes":[` +
			`{"id":"a","role":"textbox","name":"Name","value":"Ada","bounds":{"row":1,"column":2,"width":3,"height":1}}]}}`,
	}))
	if err != nil {
		t.Fatal(err)
	}
	frame, err := tr.Frame("", protocol.TextArgs{})
	if err != nil || frame.TimeMS != 500 || frame.Text != "one" || len(frame.Tree) != 1 {
		t.Fatalf("got %+v, %v", frame, err)
	}
	if node := frame.Tree[0]; *node.Value != "Ada" || *node.Bounds != (protocol.Region{X: 2, Y: 1, W: 3, H: 1}) {
		t.Errorf("got %+v", node)
	}
}

func TestTermwrightErrorNamesTheMember(t *testing.T) {
	type members = map[string]string
	replaceAndCommit := func(name, old, replacement string) func(members) {
		return func(m members) {
			m[name] = strings.Replace(m[name], old, replacement, 1)
			delete(m, commitName)
			commitMembers(m)
		}
	}
	for expected, corrupt := range map[string]func(members){
		"events.jsonl is corrupt or was edited":         func(m members) { m[eventsName] += "\n" },
		"meta.json is corrupt or was edited":            func(m members) { m[metaName] = "{" },
		"semantics.jsonl is missing":                    func(m members) { delete(m, semanticsName) },
		"logs.jsonl has no checksum in COMMITTED":       func(m members) { m[logsName] = "" },
		"COMMITTED, which has the checksums, is missin": func(m members) { delete(m, commitName) },
		"meta.json: unsupported .twtrace version 5":     replaceAndCommit(metaName, `"v":4`, `"v":5`),
		"timeline.jsonl has 2 anchors":                  replaceAndCommit(timelineName, "cast-anchor", "other"),
		"events.jsonl line 5: step \"b\" ends":          replaceAndCommit(eventsName, `"stepId":"b"`, `"stepId":"c"`),
		"semantics.jsonl line 2: revision 2 is a delta": replaceAndCommit(semanticsName, `"baseRevision":1`, `"baseRevision":7`),
		"session.cast has more than 2000000 lines":      replaceAndCommit(castName, "\n", strings.Repeat("\n", maxLines)),
		"larger than the limit of 8 MiB":                replaceAndCommit(semanticsName, "Quit", strings.Repeat("a", maxTreeBytes)),
		"semantics.jsonl: revision 2: a delta removes":  replaceAndCommit(semanticsName, `["b"]`, `["z"]`),
	} {
		m := commitMembers(newVersion4Members())
		corrupt(m)
		tr, err := readMembers(newDirectory(m))
		if err == nil {
			_, err = tr.Frame("end", protocol.TextArgs{})
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v; expected %s", err, expected)
		}
	}
}

func TestOversizedJournalIsRefused(t *testing.T) {
	header := strings.Join(slices.Collect(strings.Lines(firstJournal))[:3], "")
	for expected, journal := range map[string]string{
		"more than 100000 steps":        header + strings.Repeat("{\"step\":{}}\n", maxEntries),
		"more than 3000000 JSON values": header + `{"step":{"args":{"a":[` + strings.Repeat("0,", maxJournalValues) + "0]}}}\n",
		"more than 2000000 lines":       header + strings.Repeat("\n", maxLines),
	} {
		if err := new(Trace).readJournal(strings.NewReader(journal)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v; expected %s", err, expected)
		}
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: journalName, Method: zip.Deflate, UncompressedSize64: 200 << 20})
	_ = archive.Close()
	if _, err := openData(t, data.Bytes()); err == nil || !strings.Contains(err.Error(), "journal.jsonl is larger than the limit of 160 MiB") {
		t.Errorf("a 200 MiB journal: got %v", err)
	}
}

func FuzzTermwrightTrace(f *testing.F) {
	seed := newVersion4Members()
	f.Add(seed[eventsName], seed[semanticsName], seed[timelineName])
	f.Fuzz(func(_ *testing.T, events, semantics, anchors string) {
		members := newVersion4Members()
		members[eventsName], members[semanticsName], members[timelineName] = events, semantics, anchors
		if tr, err := readMembers(newDirectory(commitMembers(members))); err == nil {
			tr.Overview().FormatText()
			_, _ = tr.Diff("600", "end")
		}
	})
}
