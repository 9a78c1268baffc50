package semantic

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// fixture is a terminal with a channel, and a program's end of it.
type fixture struct {
	*testing.T
	*Channel
	changed *sync.Cond
	term    emulator.Emulator
	conn    io.ReadWriteCloser
}

func newFixture(t *testing.T) *fixture {
	h := paths.At(t.TempDir())
	if err := h.PrepareSocket("t"); err != nil {
		t.Fatal(err)
	}
	c, err := Listen(h.Socket("t"))
	if err != nil {
		t.Fatal(err)
	}
	r := &fixture{T: t, Channel: c, changed: sync.NewCond(new(sync.Mutex))}
	r.term = native.New(emulator.Config{Cols: 20, Rows: 5, Palette: emulator.DefaultPalette()})
	c.Serve(r.changed.L, r.changed.Broadcast)
	t.Cleanup(c.Close)
	return r
}

func (r *fixture) send(format string, args ...any) {
	body := fmt.Sprintf(format, args...)
	if _, err := r.conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)); err != nil {
		r.Fatal(err)
	}
}

func (r *fixture) expect(kind, code string) {
	r.Helper()
	if m, err := readMessage(r.conn); err != nil || m.Type != kind || m.Code != code {
		r.Fatalf("got %+v, %v; expected %s %s", m, err, kind, code)
	}
}

func (r *fixture) sendHello(token, version string) {
	conn, err := ipc.Dial(r.address)
	if err != nil {
		r.Fatal(err)
	}
	r.conn = conn
	r.Cleanup(func() { _ = conn.Close() })
	r.send(`{"type":"hello","protocol":%q,"token":%q,"capabilities":["states","render-revisions","logs","new"]}`, version, token)
}

// flush returns once everything that was sent has been processed.
func (r *fixture) flush() {
	r.send(`{"type":"semantic-delta","delta":{"revision":99,"baseRevision":98}}`)
	r.expect("semantic-resync-request", "")
}

// write feeds output a byte at a time.
func (r *fixture) write(output string) {
	for i := range len(output) {
		r.withLock(func() { r.Feed(r.term, []byte{output[i]}) })
	}
}

func (r *fixture) formatMarker(revision uint64) string {
	return fmt.Sprintf("%s%d;%s\a", markerStart, revision, computeMarkerMAC(r.token, "s1", revision))
}

func (r *fixture) listNodes() (text string) {
	r.withLock(func() { text = protocol.Tree{Nodes: r.Tree.ListNodes(true, strings.Clone)}.FormatText() })
	return text
}

func formatGeometry(row, column, width int) string {
	return fmt.Sprintf(`{"row":%d,"column":%d,"width":%d,"height":1}`, row, column, width)
}

func formatNode(id, parent, role, name, at, more string) string {
	return fmt.Sprintf(`{"id":%q,"parentId":%q,"role":%q,"name":%q,"geometry":{"visibleRect":{"status":"known","value":%s}}%s}`, id, parent, role, name, at, more)
}

func formatTree(more string, nodes ...string) string {
	return `{"sessionId":"s1","revision":1,"coordinateSpace":{"status":"known","value":"viewport-cells"},"nodes":[` + strings.Join(nodes, ",") + `]` + more + `}`
}

func TestMarkerMAC(t *testing.T) {
	if actual := computeMarkerMAC("secret", "s1", 1); actual != "rZl6kI6YwqlgB518LER4Mw" {
		t.Errorf("got %s", actual)
	}
}

func TestATreeNeedsItsMarker(t *testing.T) {
	r := newFixture(t)
	r.sendHello(r.token, wireVersion)
	r.expect("hello-ack", "")
	r.send(`{"type":"semantic-full","snapshot":%s}`, formatTree("", formatNode("a", "", "button", "OK", formatGeometry(0, 0, 2), "")))
	r.send(`{"type":"log","record":{"level":"warn","message":"careful"}}`)
	r.flush()
	if r.write("OK" + markerStart + "1;" + strings.Repeat("A", 22) + "\a"); r.listNodes() != "" {
		t.Fatal("a forged marker committed the tree")
	}
	r.withLock(func() { r.Feed(r.term, []byte(r.formatMarker(1)+" later")) })
	if actual := r.listNodes(); actual != `button "OK" ref=a@1 at=0,0,2,1` || r.Log[0].Message != "careful" {
		t.Fatalf("got %s, and the log %v", actual, r.Log)
	}
	if actual := string(r.Tree.Screen.AppendText(nil, 0)); actual != "OK" {
		t.Errorf("the frame is %q, and not the screen at the marker", actual)
	}

	r.write(strings.Replace(r.formatMarker(2), "\a", "\x1b\\", 1)) // this time the marker is first
	r.send(`{"type":"semantic-delta","delta":{"revision":2,"baseRevision":1,"addNodes":[%s],"updateNodes":[{"id":"a","set":{"state":{"checked":false}}}]}}`,
		formatNode("k:b", "a", "textbox", "", formatGeometry(1, 0, 2), `,"value":{"status":"known","value":"hunter2","sensitivity":"sensitive"}`))
	r.flush()
	if actual, expected := r.listNodes(), "button \"OK\" unchecked ref=a@1 at=0,0,2,1\n  textbox ref=k:b@1 at=0,1,2,1"; actual != expected {
		t.Errorf("got\n%s\nexpected\n%s", actual, expected)
	}

	_ = r.conn.Close()
	r.withLock(func() {
		for r.Tree != nil {
			r.changed.Wait()
		}
	})
}

func TestInvalidMessagesAreRejected(t *testing.T) {
	r := newFixture(t)
	r.sendHello("guess", wireVersion)
	r.expect("error", "bad-token")
	r.sendHello(r.token, "termwright/1")
	r.expect("error", "bad-version")
	r.sendHello(r.token, wireVersion)
	r.expect("hello-ack", "")
	first := r.conn
	r.sendHello(r.token, wireVersion)
	r.expect("error", "internal")
	r.conn = first
	if _, err := first.Write([]byte{0xff, 0, 0, 0}); err != nil {
		t.Fatal(err)
	}
	r.expect("error", "limit-exceeded")
}

func TestBadTrees(t *testing.T) {
	n := func(id, parent string) string { return formatNode(id, parent, "text", "", formatGeometry(0, 0, 1), "") }
	deep := []string{n("0", "")}
	for i := range maxDepth {
		deep = append(deep, n(fmt.Sprint(i+1), fmt.Sprint(i)))
	}
	for name, nodes := range map[string][]string{
		"twice": {n("a", ""), n("a", "")}, "orphan": {n("a", "b")}, "cycle": {n("a", "b"), n("b", "a")}, "no id": {n("", "")}, "deep": deep,
	} {
		if _, err := parseTree([]byte(formatTree("", nodes...)), "s1", 1); err == nil {
			t.Errorf("%s: the tree was taken", name)
		}
	}
}

func newDialogTree(t *testing.T, strength string) *Tree {
	hits := fmt.Sprintf(`,"hitGrid":{"status":"known","evidence":{"strength":%q},"value":{"regions":[{"rect":%s,"recipientId":"d"},{"rect":%s,"recipientId":"ok"}]}}`,
		strength, formatGeometry(0, 0, 18), formatGeometry(1, 8, 2))
	parsed, err := parseTree([]byte(formatTree(hits,
		formatNode("under", "", "button", "OK", formatGeometry(0, 0, 4), ""),
		formatNode("d", "", "dialog", "Sure?", formatGeometry(0, 0, 20), ""),
		formatNode("ok", "d", "button", " OK then ", formatGeometry(1, 0, 10), `,"state":{"focused":true}`),
		formatNode("off", "d", "button", "Off", formatGeometry(2, 0, 0), ""),
	)), "s1", 1)
	if err != nil {
		t.Fatal(err)
	}
	parsed.hasStates, parsed.Screen = true, native.New(emulator.Config{Cols: 20, Rows: 5})
	return parsed
}

func TestQueries(t *testing.T) {
	for query, expected := range map[string]string{
		`{"node":{"role":"button"}}`:                                     "under ok",
		`{"node":{"name":"ok"},"nth":1}`:                                 "ok",
		`{"node":{"name":"ok"},"nth":2}`:                                 "",
		`{"node":{"name":"OK","exact":true}}`:                            "under",
		`{"node":{"name":"/^ok t/i"}}`:                                   "ok",
		`{"node":{"ref":"semantic:ok@1"}}`:                               "ok",
		`{"node":{"ref":"ok@2"}}`:                                        "",
		`{"node":{"state":["hidden"]}}`:                                  "off",
		`{"node":{"role":"button"},"parent":{"node":{"role":"dialog"}}}`: "ok",
		`{"node":{"role":"button"},"match":"unique"}`:                    "error",
		`{"parent":{"node":{"role":"button"}},"nth":1}`:                  "ok",
		`{"node":{"role":"buton"}}`:                                      "error",
		`{"node":{"state":["focussed"]}}`:                                "error",
	} {
		var l protocol.Locator
		if err := protocol.Unmarshal([]byte(query), &l); err != nil {
			t.Fatal(err)
		}
		var found []*Node
		q, err := Compile(&l)
		if err == nil {
			found, err = q.Find(newDialogTree(t, "authoritative"))
		}
		var ids []string
		for _, n := range found {
			ids = append(ids, n.id)
		}
		if err != nil {
			ids = []string{"error"}
		}
		if actual := strings.Join(ids, " "); actual != expected {
			t.Errorf("%s: got %q (%v), expected %q", query, actual, err, expected)
		}
	}
}

func TestAClickRequiresADeclaredTarget(t *testing.T) {
	proved := newDialogTree(t, "authoritative")
	if x, run, err := proved.FindClickTarget(proved.Nodes[2]); err != nil || x != 8 || run.Row != 1 {
		t.Errorf("aimed at %d in %v: %v", x, run, err)
	}
	if _, _, err := proved.FindClickTarget(proved.Nodes[0]); err == nil || !strings.Contains(err.Error(), "would reach dialog") {
		t.Errorf("a covered button: %v", err)
	}
	guessed := newDialogTree(t, "diagnostic")
	if _, _, err := guessed.FindClickTarget(guessed.Nodes[2]); !errors.Is(err, ErrUnproven) {
		t.Errorf("a diagnostic grid: %v", err)
	}
}

func FuzzTree(f *testing.F) {
	f.Add(formatTree("", formatNode("a", "", "button", "OK", formatGeometry(0, 0, 2), "")), `{"revision":2,"updateNodes":[{"id":"a","clear":["name"]}]}`)
	f.Add(`{"nodes":[null]}`, `{"updateNodes":[{"id":"","set":{"a":1}}]}`)
	screen := native.New(emulator.Config{Cols: 20, Rows: 5})
	f.Fuzz(func(_ *testing.T, base, change string) {
		var d delta
		_ = protocol.Unmarshal([]byte(change), &d)
		changed, _ := d.apply([]byte(base))
		for _, data := range [][]byte{[]byte(base), changed} {
			if t, err := parseTree(data, "s1", 1); err == nil {
				t.Screen = screen
				for _, n := range t.GetSubtrees(t.Nodes) {
					_, _, _ = t.FindClickTarget(n)
				}
			}
		}
	})
}
