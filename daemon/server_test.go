package daemon

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func newServer(t *testing.T) *Server {
	t.Helper()
	testenv.Need(t, "sh")
	t.Setenv("TUI_TEST_HOME", t.TempDir())
	s, err := NewServer()
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func connect(t *testing.T, s *Server, framing ipc.Framing) net.Conn {
	near, far := net.Pipe()
	go func() {
		c := &connection{stream: far, framing: framing, service: s}
		_ = c.read(t.Context())
		c.end(0)
	}()
	t.Cleanup(func() { _ = near.Close() })
	return near
}

func dial(t *testing.T, s *Server, o client.ConnOptions) *client.Terminal {
	return &client.Terminal{Transport: o.NewConn(connect(t, s, ipc.Framing(o.Framing))), Session: "s"}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func call[A, R any](t *testing.T, term *client.Terminal, op protocol.Op[A, R], args A) R {
	t.Helper()
	result, err := client.Call(t.Context(), term, op, args)
	check(t, err)
	return result
}

func newScriptArgs(text string) protocol.RunArgs {
	return protocol.RunArgs{Program: "sh", Args: []string{"-c", text}}
}

type received struct {
	method string
	protocol.Event
}

// subscriber's untilExit gives the output and the last event of one child.
func newSubscriber(t *testing.T, s *Server, framing string, expected protocol.SubscribeArgs) (term *client.Terminal, untilExit func() (string, received)) {
	events := make(chan received, 4096)
	term = dial(t, s, client.ConnOptions{Framing: framing, OnEvent: func(method string, e protocol.Event) { events <- received{method, e} }})
	call(t, term, protocol.Subscribe, expected)
	return term, func() (string, received) {
		var output strings.Builder
		for sequence := uint64(0); ; {
			e := <-events
			if e.Sequence < sequence || e.Session != "s" || e.Dropped {
				t.Errorf("after sequence %d came %s %+v", sequence, e.method, e.Event)
			}
			sequence = e.Sequence
			if output.WriteString(e.Output); e.method == protocol.EventExited {
				return output.String(), e
			}
		}
	}
}

func TestNotificationsAreWholeAndRedacted(t *testing.T) {
	for framing, redactions := range map[string][]string{"ndjson": {"hunter2222"}, "lsp": nil} {
		t.Run(framing, func(t *testing.T) {
			s := newServer(t)
			term, untilExit := newSubscriber(t, s, framing, protocol.SubscribeArgs{Sessions: []string{"s"}})
			call(t, &client.Terminal{Transport: s, Session: "other"}, protocol.Run, newScriptArgs("echo unwanted"))

			// A secret and a character each arrive in two parts.
			run := newScriptArgs(`stty -echo; printf 'key hunter'; read x; printf '2222 caf\303'; read x; printf '\251'; exit 7`)
			run.Redact = redactions
			call(t, term, protocol.Run, run)
			for _, text := range []string{"key", "caf"} {
				call(t, term, protocol.WaitText, protocol.ExpectTextArgs{Query: protocol.Query{Text: text}})
				call(t, term, protocol.Submit, protocol.TypeArgs{TypingOptions: protocol.TypingOptions{Delay: new(int64(30))}, Text: "x"})
			}
			output, last := untilExit()
			isExpected := output == "key hunter2222 café"
			if redactions != nil { // repaints of masked screens replace the program's bytes
				isExpected = strings.Contains(output, "key ********** café") && !strings.Contains(output, "hunt")
			}
			if !isExpected || last.ExitCode == nil || *last.ExitCode != 7 {
				t.Errorf("got %q, then %+v", output, last)
			}
		})
	}
}

func TestSubscriptionStartsAtThePresent(t *testing.T) {
	s := newServer(t)
	direct := &client.Terminal{Transport: s, Session: "s"}
	call(t, direct, protocol.Run, newScriptArgs("echo before; read x; seq 20000"))
	call(t, direct, protocol.WaitText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "before"}})
	_, untilExit := newSubscriber(t, s, "", protocol.SubscribeArgs{})
	call(t, direct, protocol.Submit, protocol.TypeArgs{})
	if output, _ := untilExit(); !strings.HasPrefix(output, "\r\n1\r\n") || strings.Count(output, "\n") != 20001 {
		t.Errorf("got %d lines, starting %.20q", strings.Count(output, "\n"), output)
	}
}

func TestStalledSubscriberLosesOutputAndDelaysNobody(t *testing.T) {
	s := newServer(t)
	stream := connect(t, s, "")
	lines := bufio.NewReader(stream)
	_, err := io.WriteString(stream, `{"jsonrpc":"2.0","id":1,"method":"server.subscribe"}`+"\n")
	check(t, err)
	_, err = lines.ReadString('\n')
	check(t, err)

	direct := &client.Terminal{Transport: s, Session: "s"}
	call(t, direct, protocol.Run, newScriptArgs("head -c 9000000 /dev/zero | tr '\\0' x"))
	call(t, direct, protocol.WaitExit, protocol.Wait{})
	for line := ""; !strings.Contains(line, `"dropped":true`); {
		if line, err = lines.ReadString('\n'); err != nil || strings.Contains(line, protocol.EventExited) {
			t.Fatalf("no loss was reported before %q, %v", line, err)
		}
	}
}

func TestCancelEndsOnlyThatWait(t *testing.T) {
	term := dial(t, newServer(t), client.ConnOptions{})
	call(t, term, protocol.Run, newScriptArgs("read x"))
	other := make(chan error)
	go func() {
		_, err := client.Call(t.Context(), term, protocol.WaitExit, protocol.Wait{})
		other <- err
	}()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.Call(ctx, term, protocol.WaitExit, protocol.Wait{}); protocol.ReasonOf(err) != protocol.ReasonCancelled {
		t.Errorf("got %v", err)
	}
	call(t, term, protocol.Submit, protocol.TypeArgs{})
	check(t, <-other)
}

func TestAddedOperations(t *testing.T) {
	s := newServer(t)
	Handle(s, protocol.Resize, func(_ context.Context, caller protocol.Caller, a *protocol.ResizeArgs) (protocol.None, error) {
		if a.Cols == 1 {
			panic("too narrow")
		}
		return protocol.None{}, errors.New("asked from " + caller.Dir)
	})
	term := dial(t, s, client.ConnOptions{})
	term.Dir = "/work"
	for cols, expected := range map[int]string{1: "internal error in resize: too narrow", 2: "asked from /work"} {
		if _, err := client.Call(t.Context(), term, protocol.Resize, protocol.ResizeArgs{Cols: cols, Rows: 1}); err == nil || err.Error() != expected {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
	methods := call(t, term, protocol.GetCapabilities, protocol.None{}).Methods
	if !slices.Contains(methods, "wait.any") || slices.Contains(methods, "serve") {
		t.Errorf("methods are %v", methods)
	}
}

func TestRecordingsArePrivateAndBounded(t *testing.T) {
	first := newServer(t)
	second, err := NewServer()
	check(t, err)
	servers := map[string]*Server{"first": first, "second": second}
	var path string
	for word, s := range servers {
		term := &client.Terminal{Transport: s, Session: "s"}
		if opened := call(t, term, protocol.Run, newScriptArgs("echo "+word)); s == second {
			path = opened.Recording
		}
		call(t, term, protocol.WaitExit, protocol.Wait{})
		call(t, term, protocol.Close, protocol.CloseArgs{All: true})
	}
	for word, s := range servers {
		if text := call(t, &client.Terminal{Transport: s, Session: "s"}, protocol.ReadRecording, protocol.None{}).Text; !strings.Contains(text, word) {
			t.Errorf("the %s server's recording is %q", word, text)
		}
	}
	check(t, second.Close())
	if _, err := os.Stat(filepath.Dir(path)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the recordings outlived their server: %v", err)
	}
}

func TestSocketSharesSessionsBetweenClients(t *testing.T) {
	s := newServer(t)
	dir, err := os.MkdirTemp("", "") // t.TempDir may be too long for a socket
	check(t, err)
	defer os.RemoveAll(dir)
	address := filepath.Join(dir, "s")
	listener, err := ipc.Listen(address)
	check(t, err)
	if err := s.serveSocket(t.Context(), address, ""); protocol.KindOf(err) != protocol.KindUsage {
		t.Errorf("a socket in use gave %v", err)
	}
	go s.serveListener(t.Context(), listener, "")
	for i := range 2 {
		stream, err := ipc.Dial(address)
		check(t, err)
		term := &client.Terminal{Transport: client.NewConn(stream), Session: "s"}
		if opened := call(t, term, protocol.Run, newScriptArgs("read x")); opened.Reused != (i == 1) {
			t.Errorf("client %d got %+v", i, opened)
		}
		check(t, term.Transport.Close())
	}
}
