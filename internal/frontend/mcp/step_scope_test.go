package mcp

import (
	"testing"

	"tuitest.example/tui-test/protocol"
)

func TestPanesLinesAndFiles(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{})
	a.write("screen", "┌Files──┐┌Log───┐\n│a(1)   ││500ms │\n│\x1b[7mb.txt\x1b[m  ││1500ms│\n└───────┘└──────┘\n")
	a.call("open", `{"command":"sh -c 'cat screen; read x'"}`, `1500ms`)
	a.call("read", `{"what":"panes"}`, `0 "Files" at 1,1,7,2, light, line 1 selected\n1 "Log"`)
	a.call("read", `{"pane":"Log","line":-1}`, `screen:\n0\|1500ms\n\[`)
	a.call("read", `{"target":"txt","pane":"Log"}`, `no match`)
	a.act(`{"expect":"Log","in":"panes"},{"lines":["a(1)","/^b/"],"pane":"Files"},{"expect":"b.txt","selected":true},`+
		`{"expect":"500ms","pane":"Log","word":true,"count":1},{"file":"screen","value":"/L.g/"},{"file":"missing","not":true}`, `\A(no change\n)?\[`)
	a.act(`{"expect":"x","not":true,"pane":"Fils","timeout":0}`, `error \(scope_unresolved\).*pane 'Fils' was not found`)
	a.act(`{"lines":[],"pane":"Log","timeout":0}`, `error .*expected 0 non-blank lines, found 2`)
	a.act(`{"press":"a","pane":"Log"}`, `error .*a pane, line or word does not go with press`)
}
