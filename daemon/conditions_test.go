package daemon

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

func newTextCondition(expected string) protocol.Condition {
	return protocol.Condition{Method: "wait.text", Params: map[string]any{"text": expected}}
}

func newGroupCondition(conditions ...protocol.Condition) protocol.ConditionsArgs {
	return protocol.ConditionsArgs{Conditions: conditions}
}

func expectFailure(t *testing.T, term *client.Terminal, op protocol.Op[protocol.ConditionsArgs, protocol.ConditionsResult], args protocol.ConditionsArgs, parts ...string) {
	t.Helper()
	args.Timeout = new(int64(20))
	_, err := client.Call(t.Context(), term, op, args)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, expected %q in it", err, part)
		}
	}
}

func TestAnyNamesTheConditionThatHeld(t *testing.T) {
	term := dial(t, newServer(t), client.ConnOptions{})
	call(t, term, protocol.Run, newScriptArgs("echo failed; read x"))
	both := protocol.Condition{Method: "wait.all", Params: map[string]any{"conditions": []protocol.Condition{newTextCondition("fail"), newTextCondition("led")}}}
	met := call(t, term, protocol.WaitAny, newGroupCondition(newTextCondition("passed"), protocol.Condition{Method: "wait.exit"}, both))
	if met.Index != 2 || met.Results[0] != nil || met.Results[2] == nil {
		t.Errorf("got %+v", met)
	}
	if steps := call(t, term, protocol.GetJournal, protocol.None{}).Steps; len(steps) != 2 || steps[1].Error != "" {
		t.Errorf("the conditions that lost are in the journal: %+v", steps)
	}
	expectFailure(t, term, protocol.WaitAny, newGroupCondition(newTextCondition("up"), newTextCondition("down")), "0: timed out after 20ms waiting for 'up'", "'down'", "│failed")
	expectFailure(t, term, protocol.WaitAny, newGroupCondition(), "from 1 to")
	expectFailure(t, term, protocol.WaitAny, newGroupCondition(newTextCondition("failed"), protocol.Condition{Method: "kill"}), "'kill' is not a condition")
	expectFailure(t, term, protocol.WaitAny, newGroupCondition(newTextCondition("failed"), protocol.Condition{Method: "wait.text", Params: map[string]any{"text": "(", "regex": true}}), "(")
}

func TestAllHoldTogether(t *testing.T) {
	term := dial(t, newServer(t), client.ConnOptions{})
	call(t, term, protocol.Run, newScriptArgs(`printf one; read x; printf '\033[2Jtwo'`))
	call(t, term, protocol.WaitAll, newGroupCondition(newTextCondition("on"), newTextCondition("ne")))
	failed := make(chan error)
	go func() {
		_, err := client.Call(t.Context(), term, protocol.WaitAll, newGroupCondition(newTextCondition("one"), newTextCondition("two")))
		failed <- err
	}()
	call(t, term, protocol.Submit, protocol.TypeArgs{Text: "x", TypingOptions: protocol.TypingOptions{Delay: new(int64(30))}})
	if err := <-failed; err == nil || !strings.Contains(err.Error(), "'one'") {
		t.Errorf("texts that were never there together gave %v", err)
	}
}
