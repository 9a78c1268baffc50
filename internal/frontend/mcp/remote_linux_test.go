package mcp

import (
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func TestFiveRemoteCommandsTakeOneCall(t *testing.T) {
	server := testenv.StartSSH(t, t.TempDir(), t.TempDir(), testenv.Need(t, "bash"))
	t.Cleanup(server.Close)
	a := newAgent(t, protocol.MCPArgs{})
	a.act(`{"submit":"`+server.Command+`"},{"submit":"test -n \"$SSH_TTY\" && echo remote"},{"submit":"cd /usr"},{"submit":"sleep 1; pwd"},`+
		`{"submit":"(exit 4)"},{"submit":"echo last"}`,
		`\Astep 2: exit code 0\nremote\nstep 3: exit code 0\nstep 4: exit code 0\n/usr\nstep 5: exit code 4\nexit code 0\nlast\n\[ssh at the prompt`)
}
