package mcp

import (
	"testing"

	"tuitest.example/tui-test/protocol"
)

func TestForRequiresAnExpectationToKeepHolding(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.call("open", `{"command":"sh -c 'echo ready; read line; sleep 0.1; echo ERR$line; cat'"}`, `ready`)
	a.act(`{"expect":"ready","for":20}`, `\A(no change\n)?\[`)
	a.act(`{"submit":"OR"},{"expect":"ERROR","not":true,"for":60000,"timeout":200}`, `error .* in step 2`)
	a.act(`{"press":"a","for":20}`, `error .*for does not go with press`)
}
