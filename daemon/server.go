package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// shutdownTimeout is how long requests may run on once a client has stopped sending.
const shutdownTimeout = time.Second

// Server is what `tui-test serve` runs: any number of sessions that belong to
// this process. It is also a client.Transport to them.
type Server struct {
	sessions *engine.Private
	added    map[*protocol.Spec]func(context.Context, *protocol.Request, any) error
	tests    *hostTests
}

// NewServer returns a Server of the engine's operations, with no sessions.
func NewServer() (*Server, error) {
	sessions, err := engine.NewPrivate(paths.Find())
	if err != nil {
		return nil, err
	}
	s := &Server{sessions: sessions, added: map[*protocol.Spec]func(context.Context, *protocol.Request, any) error{}}
	s.tests = newHostTests(s)
	return s, nil
}

// Handle adds an operation to a Server that is not yet serving. The handler runs
// concurrently, on arguments that are checked and have their defaults, and its
// context ends when the request is cancelled.
func Handle[A, R any](s *Server, op protocol.Op[A, R], handler func(context.Context, protocol.Caller, *A) (R, error)) {
	s.added[op.Spec] = func(ctx context.Context, req *protocol.Request, result any) (err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("internal error in %s: %v", op.Name, p)
			}
		}()
		if err = protocol.Normalize(req.Args); err == nil {
			*result.(*R), err = handler(ctx, req.Caller, req.Args.(*A))
		}
		return err
	}
}

// Call performs a request in this process. Any error is a *protocol.Error.
func (s *Server) Call(ctx context.Context, req *protocol.Request, result any) error {
	handler := s.added[req.Op]
	if handler == nil {
		handler = s.sessions.Call
	}
	if req.Op.Spawns || req.Op == protocol.Restart.Spec {
		defer func() { _ = s.tests.observeSession(req.Session) }() // the call reports a failed start
	}
	if err := handler(ctx, req, result); err != nil {
		return protocol.AsError(err)
	}
	return nil
}

// Names lists the open sessions in order.
func (s *Server) Names() []string { return s.sessions.Names() }

// Close ends the sessions, and deletes their recordings.
func (s *Server) Close() error { return s.sessions.Close() }

// Serve makes the process a server, until it is signalled or, on standard input,
// until the input ends. It then closes s.
func (s *Server) Serve(ctx context.Context, a *protocol.ServeArgs) error {
	closeInheritedFiles()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the default action would leave sessions running
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if a.Socket != "" {
		return errors.Join(s.serveSocket(ctx, a.Socket, ipc.Framing(a.Framing)), s.Close())
	}
	return s.serveStdio(ctx, ipc.Framing(a.Framing))
}

type stdio struct {
	io.Reader
	io.Writer
}

func (s *Server) serveStdio(ctx context.Context, framing ipc.Framing) error {
	c := &connection{stream: stdio{os.Stdin, os.Stdout}, framing: framing, service: s}
	ended := make(chan error, 1)
	go func() { ended <- c.read(ctx) }()
	select {
	case <-ctx.Done():
		return s.Close()
	case err := <-ended:
		c.end(shutdownTimeout)
		defer c.drain(shutdownTimeout) // the sessions do not wait for a client that has stopped reading
		return errors.Join(err, s.Close())
	}
}

func (s *Server) serveSocket(ctx context.Context, address string, framing ipc.Framing) error {
	listener, err := ipc.Listen(address)
	if err != nil {
		return protocol.Usagef("cannot listen: %v; give --socket a short, unused path in a directory that exists", err)
	}
	fmt.Fprintln(os.Stderr, "listening on", address)
	s.serveListener(ctx, listener, framing)
	return nil
}

func (s *Server) serveListener(ctx context.Context, listener *ipc.Listener, framing ipc.Framing) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	acceptAll(listener, func(stream io.ReadWriter) {
		c := &connection{stream: stream, framing: framing, service: s}
		_ = c.read(ctx) // the error was sent to the client
		c.end(shutdownTimeout)
		c.drain(shutdownTimeout)
	})
}

// acceptAll serves each client in a goroutine, until the listener is closed.
func acceptAll(listener *ipc.Listener, serve func(io.ReadWriter)) {
	for {
		stream, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, until some client leaves
			time.Sleep(replyDrainTimeout)
			continue
		}
		go func() {
			defer stream.Close()
			serve(stream)
		}()
	}
}

// begin implements service.
func (*Server) begin() (end func()) { return func() {} }

// call implements service.
func (s *Server) call(ctx context.Context, req *protocol.Request, malformed error, result any) error {
	if malformed != nil {
		return malformed
	}
	return s.Call(ctx, req, result)
}

// handles implements service.
func (s *Server) handles(op *protocol.Spec) bool { return s.added[op] != nil || engine.Handles(op) }

// engine implements service.
func (s *Server) engine() *engine.Manager { return s.sessions.Manager }
