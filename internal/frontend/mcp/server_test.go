package mcp

import (
	"context"
	"encoding/json/jsontext"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

func TestToolListIsSmall(t *testing.T) {
	if data, err := protocol.Marshal(Tools()); err != nil || len(data) >= 8000 {
		t.Errorf("%d bytes, %v", len(data), err)
	}
}

func TestCaps(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{Caps: "read"})
	list, err := a.client.ListTools(t.Context(), nil)
	if a.check(err); len(list.Tools) != 1 || !list.Tools[0].Annotations.ReadOnlyHint {
		t.Errorf("got %v", list.Tools)
	}
	if _, err := chooseTools("core,raed"); err == nil {
		t.Error("an invalid --caps was accepted")
	}
}

func TestCommands(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.act(`{"submit":"echo one; false"},{"submit":"sleep 0.4; echo two"}`, `\Astep 1: exit code 1\none\nexit code 0\ntwo\n\[bash at the prompt`)
	a.act(`{"submit":"seq 20000"}`, `lines, \d+ bytes left out\](.|\n)*^20000\n(.|\n)*gives the rest`)
	a.call("read", `{"what":"output","from":9000,"max_bytes":10}`, `\A9000\n9001\nnote: it goes on from 9002, to line 20000\z`)
	a.call("read", `{"what":"history","grep":"^1999[89]"}`, `\A19998\n19999\z`)

	// One that outlasts the call is left running, and nothing is typed into it.
	a.call("act", `{"timeout":200,"steps":[{"submit":"clear; sleep 100"},{"submit":"touch typed"}]}`, `error \(timed_out\) in step 1: still running`)
	a.act(`{"press":"Ctrl+C"},{"submit":"ls"}`, `step 1: exit code 130\n.*\nexit code 0\n\[`)
	a.act(`{"submit":"echo up$((1+1)); sleep 100"},{"expect":"up2"}`, `sleep still running`)
}

func TestFailures(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.act(`{"submit":"echo a1 a2"},{"press":"Retrun"}`, `error \(usage\) in step 2: .*did you mean(.|\n)*no step was run`)
	a.call("session", `{"op":"list"}`, `no sessions`)
	a.act(`{"press":"Enter"}`, `error \(no_session\)`)
	for steps, expected := range map[string]string{
		`{"keys":"x"}`:                  `unknown field "keys"`,
		`{"type":"x","press":"Enter"}`:  `has type and press`,
		`{"click":"x","not":true}`:      `not does not go with click`,
		`{"wait":"Done"}`:               `use expect`,
		`{"fill":"Name","value":"x"}`:   `need a node`,
		`{"expect":"role=a b"}`:         `'b' is no part of a target`,
		`{"drag":"ref=a@1","to":"end"}`: `only a click is proved`,
	} {
		a.act(steps, `error \(usage\).*`+expected)
	}
	a.act(`{"submit":"clear; echo a{1,2}"},{"click":"/a\\d/","timeout":100}`, `error \(locator_ambiguous\) in step 2(.|\n)*"a2" at row 0, col 3(.|\n)*^0\|a1 a2$`)
	a.call("read", `{"target":"text=a nth=1"}`, `\A@3,0 "a"\z`)
}

func TestUnsentInputStopsTheSteps(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{}`, `at the prompt`)
	a.act(`{"click":"@1,1"},{"type":"x"}`, `error.* in step 1: mouse click sent nothing.*; use keys\nscreen:\n0\|>\n`)
	a.act(`{"submit":"exit 3"},{"submit":"ls"},{"submit":"ls"}`, `error.* in step 2: submit sent nothing(.|\n)*start another with open\z`)
	a.call("open", `{}`, `at the prompt`)
}

func TestHintsNameNoFlag(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{"cwd":"missing"}`, `error.*; check cwd$`)
	a.write("draw", `echo first; seq 9; printf 'gone\r    \na  b 1+1 b\n'; read line`)
	a.call("open", `{"command":"sh draw","size":"40x5"}`, `1\+1`)
	for step, expected := range map[string]string{
		`"expect":"first"`:   `"in": "history"`,
		`"expect":"gone"`:    `"in": "stream"`,
		`"expect":"a b"`:     `a /regex/ with`,
		`"expect":"a.*b"`:    `between slashes`,
		`"expect":"/b 1+1/"`: `as text=`,
		`"click":"b"`:        `nth=0`,
		`"expect":"b","in":"history","region":"0,0,1,1"`: `"in": "history" cannot`,
		`"expect":"b","count":1,"not":true`:              `cannot be used with 'not'`,
		`"expect":"b","in":"stream","region":"0,0,1,1"`:  `"in": "stream"`,
	} {
		if actual := a.act(`{"timeout":0,`+step+`}`, `error(.|\n)*`+expected); strings.Contains(actual, "--") {
			t.Errorf("%s gave:\n%s", step, actual)
		}
	}
}

func TestAnEmptyAnswerSaysWhy(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("act", `{"steps":[{"submit":"seq 3"}],"grep":"z"}`, `no line matches grep`)
	a.call("read", `{"what":"output","grep":"z"}`, `\Anote: no line matches grep\z`)
	a.call("read", `{"grep":"z","from":2}`, `\Anote: no line matches grep\z`)
	a.call("read", `{"what":"output","from":4}`, `\Anote: it ends at line 3\z`)
	a.call("read", `{"what":"screen","grep":"z"}`, `error \(usage\).*"history"`)
}

func TestNoStepsWaitsForAnEventLoop(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "node")
	a.call("open", `{"timeout":60000,"command":"node"}`, `Welcome`)
	if first := a.act(`{"submit":"await new Promise(done => setTimeout(done, 1000, 6 * 7))"}`, ``); !strings.Contains(first, "»42") {
		a.act(``, `»42\n\d+\|>$`)
	}
	a.call("act", `{"timeout":50}`, `\A\[node `)

	// A program that is blocked reading has no changes to report.
	a.call("open", `{"command":"cat","restart":true}`, `waiting for a line`)
	a.call("act", `{"timeout":3600000}`, `\A\[cat waiting for a line`)
}

func TestMouse(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.write("mouse", `stty raw -echo; printf '\033[?1003h\033[?1006hhere there\r\n'; cat -v`)
	a.call("open", `{"command":"sh mouse","size":"120x5"}`, `here there`)
	a.act(`{"hover":"there"},{"drag":"@1,2","to":"there"},{"scroll":-1,"on":"@4,4"},{"click":"@0,0","button":"right"},{"expect":"<2;1;1m"}`,
		`<35;8;1M.*<0;2;3M.*<0;8;1m.*<64;5;5M.*<2;1;1M`)
}

func TestReadsLiveAndFromATrace(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	first := a.act(`{"submit":"clear; printf '\\e[31mred\\e[m 12:30\\n'"},{"mark":"drawn"}`, `red`)
	revision := strings.TrimSuffix(first[strings.LastIndex(first, " ")+1:], "]")
	a.act(`{"type":"ab"}`, `\A1\|> ab\n`)
	a.act(`{"type":"c"}`, `\A1\|> abc\n`)
	a.call("read", `{"since":"`+revision+`"}`, `\A1\|> abc\n`)
	a.call("session", `{"op":"save","path":"t.tuitrace"}`, `saved`)
	a.call("session", `{"op":"save","path":"t.tuitrace"}`, `error.*exists`)
	for _, source := range []string{``, `"trace":"t.tuitrace",`} {
		a.call("read", `{`+source+`"mask":["\\d+:\\d+"]}`, `^0\|«red»red«/» ▒$`)
		a.call("read", `{`+source+`"format":"ansi","region":"0,0,2,1"}`, "^0\\|\x1b\\[[0;]*31mre\x1b")
		a.call("read", `{`+source+`"target":"abc"}`, `@2,1`)
		a.call("read", `{`+source+`"what":"steps"}`, `mark drawn`)
		a.call("read", `{`+source+`"format":"png"}`, `an image`)
	}
	a.call("read", `{"trace":"t.tuitrace","since":"drawn"}`, `\A1\|> abc\n\[step`)
}

func TestTree(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "termwright-probe", "textual-app")
	a.call("open", `{"timeout":60000,"command":"termwright-probe textual-app"}`, `syncing`)
	a.act(`{"click":"role=button name=Delete"},{"expect":"role=dialog"}`, `^\+ +button#confirm "Confirm" focused ref=w12@1$`)
	a.act(`{"click":"role=dialog >> role=button name=\"Confirm\""}`, `^- dialog(.|\n)*status: deleted`)
	a.act(`{"click":"ref=w12@1"}`, `error \(stale_ref\) in step 1: the ref w12@1 is stale`)
	a.call("read", `{"what":"tree","target":"role=table"}`, `\A  table ref=`)
	a.act(`{"press":"Ctrl+Q"},{"wait":"exit"}`, `exit`) // a probe that gets SIGHUP leaves its temporary directory
}

func TestCancellingFreesTheSession(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{}`, `at the prompt`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = client.Call(ctx, a.server.sessions.terminal("default"), protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "up2"}})
	}()
	args := jsontext.Value(`{"timeout":3600000,"steps":[{"submit":"echo up$((1+1)); sleep 3600"}]}`)
	if _, err := a.client.CallTool(ctx, &sdk.CallToolParams{Name: "act", Arguments: args}); err == nil {
		t.Fatal("the call was not cancelled")
	}
	a.act(`{"press":"Ctrl+C"}`, `exit code 130`)
}

func TestOnlyItsOwnSessionsAreCappedAndClosed(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{MaxSessions: 1})
	_, err := client.Call(t.Context(), a.server.sessions.terminal("theirs"), protocol.Run, protocol.RunArgs{Program: "cat"})
	a.check(err)
	a.call("open", `{"session":"theirs","command":"cat"}`, `nothing was started`)
	a.call("open", `{"command":"cat"}`, `waiting for a line`)
	a.call("open", `{"session":"second"}`, `error.*its limit`)
	a.check(a.server.Close())
	if left := a.sessions.Names(); !slices.Equal(left, []string{"theirs"}) {
		t.Errorf("left %v", left)
	}
}

func TestAnIdleSessionIsClosedAndNotReplaced(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{IdleLimit: new(int64(50))})
	a.act(`{"submit":"sleep 0.2"}`, `exit code 0`)
	for tick := time.Tick(10 * time.Millisecond); len(a.sessions.Names()) > 0; {
		<-tick
	}
	a.act(`{"submit":"ls"}`, `error \(no_session\).*closed after 50ms without a call`)
}

func TestHTTPRejectsUnauthorizedClients(t *testing.T) {
	handler := newAgent(t, protocol.MCPArgs{}).server.newHandler("token")
	for _, c := range []struct {
		host, origin, authorization string
		expected                    int
	}{
		{"127.0.0.1:7333", "", "Bearer token", http.StatusOK},
		{"localhost:7333", "http://localhost:6274", "bearer token", http.StatusOK},
		{"127.0.0.1:7333", "", "", http.StatusUnauthorized},
		{"127.0.0.1:7333", "", "Bearer other", http.StatusUnauthorized},
		{"127.0.0.1:7333", "https://site.example", "Bearer token", http.StatusForbidden},
		{"127.0.0.1:7333", "null", "Bearer token", http.StatusForbidden},
		{"localhost.example:7333", "", "Bearer token", http.StatusForbidden},
	} {
		r, w := httptest.NewRequest(http.MethodPost, "http://"+c.host+Path, strings.NewReader(newInitializeRequest("2025-11-25"))), httptest.NewRecorder()
		r.Header = http.Header{
			"Origin": {c.origin}, "Authorization": {c.authorization},
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		if handler.ServeHTTP(w, r); w.Code != c.expected {
			t.Errorf("%+v: got %d", c, w.Code)
		}
	}
}

func FuzzTarget(f *testing.F) {
	f.Add(`role=dialog >> text="a b" nth=1`)
	f.Add(`@1,2`)
	f.Fuzz(func(_ *testing.T, target string) { _, _ = parseMouseTarget(target, protocol.RegionOptions{}, false) })
}
