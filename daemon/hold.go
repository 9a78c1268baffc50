package daemon

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const holdVariable = "TUI_TEST_HOLD"

// hold serves a failed test's sessions to the command line, each on the socket that its daemon would have.
type hold struct {
	released  context.Context
	release   context.CancelFunc
	listeners []*ipc.Listener
}

func (h *hostTests) startHold(_ context.Context, _ protocol.Caller, args *protocol.TestReference) (output protocol.ReportOutput, _ error) {
	openNames := h.server.Names()
	h.mu.Lock()
	defer h.mu.Unlock()
	test := h.byID[args.TestID]
	if isEnabled, _ := strconv.ParseBool(os.Getenv(holdVariable)); !isEnabled || test == nil || test.hold != nil {
		return output, nil
	}
	held := &hold{}
	held.released, held.release = context.WithCancel(context.Background())
	var attachCommands []string
	var closeCommand string
	for _, name := range test.sessionNames {
		if !slices.Contains(openNames, name) {
			continue
		}
		if err := held.serveSession(h.server, name); err != nil {
			output.AddWarning(fmt.Sprintf("session '%s' cannot be held: %v", name, err))
			continue
		}
		attachCommands = append(attachCommands, "  tui-test attach --session "+script.Quote(name))
		closeCommand = "  tui-test close --session " + script.Quote(name)
	}
	if len(held.listeners) > 0 {
		test.hold = held
		output.Text = "The test failed, and its program is held open. From another terminal, run\n" + strings.Join(attachCommands, "\n") +
			"\nTo let the test run continue, run\n" + closeCommand
	}
	return output, nil
}

func (h *hostTests) waitForRelease(ctx context.Context, _ protocol.Caller, args *protocol.TestReference) (protocol.None, error) {
	var held *hold
	h.mu.Lock()
	if test := h.byID[args.TestID]; test != nil {
		held, test.hold = test.hold, nil
	}
	h.mu.Unlock()
	if held != nil {
		defer context.AfterFunc(ctx, held.release)()
		<-held.released.Done()
		for _, listener := range held.listeners {
			_ = listener.Close()
		}
	}
	return protocol.None{}, nil
}

func (h *hold) serveSession(server *Server, name string) error {
	home := paths.Find()
	if err := home.PrepareSocket(name); err != nil {
		return err
	}
	listener, err := ipc.Listen(home.Socket(name))
	if err != nil {
		return err
	}
	h.listeners = append(h.listeners, listener)
	go acceptAll(listener, func(stream io.ReadWriter) {
		serve(h.released, stream, &heldConnection{Server: server, hold: h, sessionName: name, stream: stream.(io.Closer)})
	})
	return nil
}

// heldConnection is the service for one client of a held session.
type heldConnection struct {
	*Server
	hold        *hold
	sessionName string
	stream      io.Closer
	isClosing   atomic.Bool
}

// begin implements service. A client that has sent close waits for the connection to end.
func (c *heldConnection) begin() (end func()) {
	return func() {
		if c.isClosing.Load() {
			_ = c.stream.Close()
			c.hold.release()
		}
	}
}

// call implements service. The test's fixture, not close, ends the session.
func (c *heldConnection) call(ctx context.Context, request *protocol.Request, malformed error, result any) error {
	if request.Session = c.sessionName; request.Op == protocol.Close.Spec {
		c.isClosing.Store(true)
		return nil
	}
	return c.Server.call(ctx, request, malformed, result)
}

// handles implements service.
func (*heldConnection) handles(op *protocol.Spec) bool { return engine.Handles(op) }
