package daemon

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// The client starts this test binary as its daemon.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == protocol.DaemonCommand {
		if version := os.Getenv("DAEMON_VERSION"); version != "" {
			protocol.Version = version
		}
		os.Exit(Main(os.Args[2]))
	}
	m.Run()
}

// newTerminal returns a session that is not open yet, and the notes that its caller gets.
func newTerminal(t *testing.T) (*client.Terminal, *[]string) {
	t.Helper()
	testenv.Need(t, "cat")
	t.Setenv("TUI_TEST_HOME", t.TempDir())
	var notes []string
	daemons := client.NewDaemons()
	daemons.Notify = func(note string) { notes = append(notes, note) }
	t.Cleanup(func() { _, _ = daemons.Stop(context.Background(), "s") })
	return &client.Terminal{Transport: daemons, Session: "s"}, &notes
}

func runCat(t *testing.T, term *client.Terminal) protocol.OpenResult {
	t.Helper()
	opened, err := client.Call(t.Context(), term, protocol.Run, protocol.RunArgs{Program: "cat"})
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func TestAnotherVersionIsReplacedOnlyWithoutALiveChild(t *testing.T) {
	term, notes := newTerminal(t)
	t.Setenv("DAEMON_VERSION", "0.0.1")
	old := runCat(t, term)
	t.Setenv("DAEMON_VERSION", "")
	if again := runCat(t, term); again.PID != old.PID || !again.Reused || len(*notes) > 0 {
		t.Fatalf("a live terminal was disturbed: %+v, %q", again, *notes)
	}
	if _, err := client.Call(t.Context(), term, protocol.Kill, protocol.None{}); err != nil {
		t.Fatal(err)
	}
	if next := runCat(t, term); next.PID == old.PID || len(*notes) != 1 || !strings.Contains((*notes)[0], "0.0.1") {
		t.Fatalf("the old daemon was not replaced, or silently: %+v, %q", next, *notes)
	}
}

func TestInvalidMessagesAreAnsweredAndIgnored(t *testing.T) {
	term, _ := newTerminal(t)
	opened := runCat(t, term)
	conn, err := ipc.Dial(paths.Find().Socket("s"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	replies := bufio.NewReader(conn)
	const call = `{"jsonrpc":"2.0","id":1,"method":`
	for _, c := range []struct{ request, reply string }{
		{"\x00\xffGET / HTTP/1.1", `"id":null,"error":{"code":-32700`},
		{`[1,2]`, `"code":-32600`},
		{`{"jsonrpc":"2.0","id":[1],"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{call + `"fly"}`, `"code":-32601`},
		{call + `"text","params":[true]}`, "params must be an object"},
		{call + `"sessions","params":[]}`, `"result":`},
		{call + `"ping","params":"bar"}`, `"code":-32600`},
		{call + `"text","params":{"a\nb":1}}`, `"message":"text: a\\nb: no such`},
		{call + `"text","params":{"ful":true}}`, "ful: no such parameter"},
		{call + `"resize","params":{"cols":"wide"}}`, `"code":-32602`},
		{call + `"resize","params":{"cols":10}}`, "ROWS"},
		{call + `"signal"}`, "NAME"},
		{call + `"text","params":{"caller":{"version":"9.0.0","revision":99}}}`, "cannot talk to"},
		{call + `"wait.exit"}` + "\n" + `{"jsonrpc":"2.0","method":"cancel","params":{"id":1}}`, `"code":-32005`},
		{strings.Repeat("x", protocol.MaxMessage+4096), "at most 32 MiB"},
	} {
		go func() { _, _ = io.WriteString(conn, c.request+"\n") }()
		if reply, err := replies.ReadString('\n'); !strings.Contains(reply, c.reply) {
			t.Errorf("%.80q: got %q, %v; expected %q", c.request, reply, err, c.reply)
		}
	}
	if again := runCat(t, term); again.ShellPID != opened.ShellPID {
		t.Errorf("the session was lost")
	}
}

func TestACancelledWaitEnds(t *testing.T) {
	term, _ := newTerminal(t)
	runCat(t, term)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := client.Call(ctx, term, protocol.WaitExit, protocol.Wait{Timeout: new(int64(600000))})
	if _, typed := errors.AsType[*protocol.Error](err); !typed || protocol.ReasonOf(err) != protocol.ReasonCancelled {
		t.Errorf("got %v", err)
	}
}
