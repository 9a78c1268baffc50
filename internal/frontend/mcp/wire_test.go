package mcp

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// host speaks to a server's stdio line by line.
type host struct {
	*agent
	transport *stdio
	requests  io.Writer
	answers   *bufio.Reader
}

func newHost(t *testing.T, version string) *host {
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	h := &host{newAgent(t, protocol.MCPArgs{}), &stdio{in: in, out: out}, requests, bufio.NewReader(answers)}
	t.Cleanup(func() { _, _ = requests.Close(), answers.Close() })
	go func() { _ = h.server.Serve(t.Context(), h.transport) }()
	h.sendRequest(newInitializeRequest(version), `serverInfo`)
	return h
}

func newInitializeRequest(version string) string {
	return formatRequest(0, "initialize", `{"protocolVersion":"`+version+`","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`)
}

func formatRequest(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func newCancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func (h *host) send(line string) {
	h.Helper()
	_, err := io.WriteString(h.requests, line+"\n")
	h.check(err)
}

// sendRequest sends a line. The next one back must match a regex.
func (h *host) sendRequest(line, expected string) {
	h.Helper()
	h.send(line)
	if actual, err := h.answers.ReadString('\n'); !regexp.MustCompile(expected).MatchString(actual) {
		h.Fatalf("%.200s gave %.400q, %v; expected a match of %s", line, actual, err, expected)
	}
}

func TestInvalidLinesAreAnsweredAndTheServerContinues(t *testing.T) {
	h, ping := newHost(t, "2025-11-25"), formatRequest(1, "ping", "{}")
	const invalid = `^{"jsonrpc":"2.0","error":{"code":-32600,` // an id that is unknown is left out, and never null
	for line, expected := range map[string]string{
		`hello?`: `^{"jsonrpc":"2.0","error":{"code":-32700,`,
		`{}`:     invalid, `[]`: invalid, `[1]`: invalid, `42`: invalid, `null`: invalid,
		`{"jsonrpc":"2.0","id":true,"method":"ping"}`: invalid,
		`{"id":"a","method":"ping"}`:                  `"id":"a","error":{"code":-32600,`,
		`{"jsonrpc":"2.0","id":2,"method":5}`:         `"id":2,"error":{"code":-32600,`,
		"[" + ping + "," + ping + "]":                 invalid,
		"[" + ping + "]":                              `^\[{.*"id":1,"result"`,
		"\ufeff" + ping + "\r":                        `"id":1,"result"`,
		strings.Repeat(" ", protocol.MaxMessage+1):    invalid + `.*32 MiB`,
	} {
		h.sendRequest(line, expected)
	}
	h.send(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}`)
	h.sendRequest(ping, `"id":1,"result"`)
}

func TestBothTransportsTakeALargeRequest(t *testing.T) {
	h, padding := newHost(t, "2025-11-25"), strings.Repeat(" ", 17<<20)
	h.sendRequest(formatRequest(1, "ping", padding+"{}"), `"id":1,"result"`)

	r, w := httptest.NewRequest(http.MethodPost, "http://localhost"+Path, strings.NewReader(newInitializeRequest("2025-11-25")+padding[:5<<20])), httptest.NewRecorder()
	r.Header = http.Header{"Authorization": {"Bearer token"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if h.server.newHandler("token").ServeHTTP(w, r); w.Code != http.StatusOK {
		t.Errorf("got %d", w.Code)
	}
}

func TestACancelledCallIsNotAnsweredOrRemembered(t *testing.T) {
	h := newHost(t, "2025-06-18")
	h.sendRequest(formatRequest(1, "tools/call", `{"name":"open","arguments":{"command":"cat"}}`), `"id":1,"result"`)
	h.send(newCancellation(1)) // too late
	h.send(formatRequest(2, "tools/call", `{"name":"act","arguments":{"steps":[{"type":"unseen"},{"sleep":3600000},{"type":"later"}]}}`))
	_, err := client.Call(t.Context(), h.server.sessions.terminal("default"), protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "unseen"}})
	h.check(err)
	h.send(newCancellation(2))
	// The cancelled call's output is still unreported.
	h.sendRequest(formatRequest(3, "tools/call", `{"name":"act","arguments":{}}`), `"id":3,"result".*0\|unseen\\n`)
	for id := range h.transport.cancelled.Range {
		if id := id.(jsonrpc.ID).Raw(); id != int64(2) { // which may yet be ending
			t.Errorf("call %v is remembered", id)
		}
	}
}

func TestArgumentsAreReadAsTheSchemaSays(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("act", `{"timeout":6.0e4,"steps":[{"submit":"echo $((6*7))"},{"sleep":1.0}]}`, `^42$`)
	a.call("act", `{"timeout":1.5}`, `error \(usage\): timeout cannot be a JSON number 1.5`)
	a.call("act", `{"steps":[{"type":1}]}`, `error \(usage\): type cannot be a JSON number`)
	a.call("read", `{"max_bytes":"x"}`, `error \(usage\): max_bytes cannot be a JSON string`)
}
