package mcp

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/protocol"
)

func TestEveryToolIsAnnotated(t *testing.T) {
	for _, tool := range Tools() {
		if a := tool.Annotations; a == nil || a.OpenWorldHint == nil || a.ReadOnlyHint != (tool.Name == "read") {
			t.Errorf("%s has %+v", tool.Name, a)
		}
	}
}

func TestGeminiSchedulingFieldIsAccepted(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("act", `{"wait_for_previous":true,"timeout":60000,"steps":[{"submit":"echo $((6*7))"}]}`, `^42$`)
	a.call("read", `{"wait_for_previous":false,"what":"sessions"}`, `^default: bash`)
}

func TestAnImageHasNoStructuredContent(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{"no_rc":true}`, `at the prompt`)
	result, err := a.client.CallTool(t.Context(), &sdk.CallToolParams{Name: "read", Arguments: json.RawMessage(`{"format":"png"}`)})
	if a.check(err); result.StructuredContent != nil || len(result.Content) != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestSubmitDoesNotJoinTextLeftAtThePrompt(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.act(`{"type":"echo left"}`, `> echo left`)
	a.act(`{"submit":"echo new"}`, `error \(needs_input\).*already holds text`)
	a.act(`{"submit":""}`, `\Aexit code 0\nleft\n`)
	a.act(`{"type":"echo con"},{"submit":"tinued"}`, `^continued$`)
}

func TestExpectIgnoresAnEarlierCommandsOutput(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.write("server", `test -e started && read line; touch started; echo ready on 80; exec sleep 100`)
	a.act(`{"submit":"sh server"},{"expect":"ready on"},{"press":"Ctrl+C"}`, `exit code 130`)
	a.act(`{"submit":"sh server"},{"expect":"ready on","timeout":100}`, `error.* in step 2`)
	a.act(`{"submit":"go"},{"expect":"ready on"}`, `ready on 80`)
}

func TestALongCallAnswersEarlyAndContinues(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{"timeout":60000}`, `at the prompt`)
	a.act(`{"submit":"mkfifo gate"}`, `exit code 0`)
	// callPending waits on until the call has reached the expected step, which load may delay.
	callPending := func(steps, expected string) {
		a.server.answerTimeout = 300 * time.Millisecond
		for text := ""; !regexp.MustCompile(expected).MatchString(text); steps = "" {
			result, err := a.client.CallTool(t.Context(), &sdk.CallToolParams{Name: "act", Arguments: json.RawMessage(`{"timeout":60000,"steps":[` + steps + `]}`)})
			a.check(err)
			if text = result.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, "still running after") {
				t.Fatalf("the call ended with:\n%s", text)
			}
		}
		a.server.answerTimeout = defaultAnswerTimeout
	}

	// A command that is still running is no error, and a call with no steps gets its result.
	callPending(`{"submit":"cat gate"}`, `note: still running after 300ms.*act with no steps`)
	a.write("gate", "opened\n")
	a.act(``, `\Aexit code 0\nopened\n`)

	// An unfinished assertion is an error, and the later steps still run.
	callPending(`{"submit":"cat gate"},{"expect":"again"},{"submit":"echo later"}`, `error \(timed_out\) in step 2: still running`)
	a.write("gate", "again\n")
	a.act(``, `^later$`)

	// Other steps cancel it.
	callPending(`{"submit":"cat gate"},{"expect":"never"},{"submit":"echo unsent"}`, `error \(timed_out\) in step 2`)
	a.act(`{"press":"Ctrl+C"}`, `cancelled in step 2\nthis call:\nexit code 130`)
}
