package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// maxInFlight bounds the requests that one connection may have running.
const maxInFlight = 4096

// service is what a connection serves.
type service interface {
	// begin is called as a request arrives, and end once its reply is written.
	begin() (end func())
	// call answers a request. If it could not be decoded, the error is passed too, since a version
	// mismatch is the better explanation.
	call(ctx context.Context, req *protocol.Request, malformed error, result any) error
	// handles reports whether call knows an operation.
	handles(op *protocol.Spec) bool
	engine() *engine.Manager
}

// connection serves JSON-RPC on one stream. Its requests run concurrently.
type connection struct {
	stream     io.ReadWriter
	framing    ipc.Framing
	service    service
	feed       *engine.Feed
	disconnect context.CancelFunc
	writeMu    sync.Mutex
	running    sync.WaitGroup
	// unanswered is closed when the latest request without an id has ended. Its
	// sender has no reply to wait for, so later requests wait for it here.
	unanswered chan struct{}

	mu       sync.Mutex
	inFlight int
	cancels  map[string]context.CancelFunc
}

// serve answers a client of the daemon. A disconnect cancels its waits.
func serve(ctx context.Context, stream io.ReadWriter, svc service) {
	c := &connection{stream: stream, service: svc}
	_ = c.read(ctx) // any disconnect ends the connection
	c.end(0)
	c.running.Wait()
}

// read starts each request, until the peer stops sending.
func (c *connection) read(ctx context.Context) error {
	ctx, c.disconnect = context.WithCancel(ctx)
	c.cancels = map[string]context.CancelFunc{}
	c.feed = c.service.engine().NewFeed(c.notify)
	for messages := bufio.NewReader(c.stream); ; {
		message, err := c.framing.Read(messages, protocol.MaxMessage)
		if len(bytes.TrimSpace(message)) > 0 {
			c.dispatch(ctx, message)
		}
		switch {
		case errors.Is(err, ipc.ErrTooLong):
			c.rejectRequest(nil, protocol.CodeInvalidRequest, "a request may be at most %d MiB", protocol.MaxMessage>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			c.rejectRequest(nil, protocol.CodeParse, "%v", err)
			return protocol.Usagef("cannot read the next request: %v", err)
		}
	}
}

// end allows the running requests time to finish, and cancels the rest.
func (c *connection) end(grace time.Duration) {
	if grace > 0 {
		c.drain(grace)
	}
	c.disconnect()
	c.feed.Stop()
}

// drain waits, up to a limit, until every reply has been written.
func (c *connection) drain(limit time.Duration) {
	drained := make(chan struct{})
	go func() {
		c.running.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-time.After(limit):
	}
}

func (c *connection) dispatch(ctx context.Context, line []byte) {
	var msg protocol.Message
	switch err := protocol.UnmarshalPartial(line, &msg); { // an invalid request is answered by its id
	case err != nil && !protocol.IsValidJSON(line):
		c.rejectRequest(nil, protocol.CodeParse, "not JSON: %v", err)
	case msg.ID != nil && strings.ContainsRune("{[tf", rune(msg.ID[0])): // an object, an array or a boolean
		c.rejectRequest(nil, protocol.CodeInvalidRequest, "an id is a string, a number or null")
	case msg.Params != nil && !strings.ContainsRune("{[n", rune(msg.Params[0])):
		c.rejectRequest(msg.ID, protocol.CodeInvalidRequest, "params are an object")
	case err != nil || msg.JSONRPC != "2.0" || msg.Method == "":
		c.rejectRequest(msg.ID, protocol.CodeInvalidRequest, `a request is one object, never a batch, with "jsonrpc":"2.0" and a method`)
	default:
		c.route(ctx, &msg)
	}
}

func (c *connection) route(ctx context.Context, msg *protocol.Message) {
	switch op := protocol.Lookup(msg.Method); {
	case msg.Method == protocol.MethodPing:
		c.reply(msg.ID, protocol.None{}, nil)
	case msg.Method == protocol.MethodCancel:
		c.cancel(msg)
	case op != nil && c.handles(op):
		c.start(ctx, op, msg)
	case msg.ID != nil:
		c.rejectRequest(msg.ID, protocol.CodeNoMethod, "tui-test %s has no method '%s'", protocol.Version, msg.Method)
	}
}

func (c *connection) cancel(msg *protocol.Message) {
	var params protocol.CancelParams
	if err := protocol.Unmarshal(msg.Params, &params); err != nil {
		c.reply(msg.ID, nil, protocol.Usagef("cancel takes the id of a request: %v", err))
		return
	}
	c.mu.Lock()
	cancel := c.cancels[string(params.ID)]
	c.mu.Unlock()
	if cancel != nil {
		cancel()
	}
	c.reply(msg.ID, map[string]bool{"cancelled": cancel != nil}, nil)
}

func (c *connection) start(ctx context.Context, op *protocol.Spec, msg *protocol.Message) {
	id := string(msg.ID)
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	c.inFlight++
	isOverLimit := c.inFlight > maxInFlight
	if msg.ID != nil {
		c.cancels[id] = cancel
	}
	c.mu.Unlock()
	answer := func(result any, err error) {
		cancel()
		c.mu.Lock()
		delete(c.cancels, id)
		c.mu.Unlock()
		c.reply(msg.ID, result, err)
		c.mu.Lock()
		c.inFlight--
		c.mu.Unlock()
	}
	if isOverLimit {
		answer(nil, protocol.Usagef("more than %d requests are running on this connection; wait for some replies", maxInFlight))
		return
	}
	end, earlier := c.service.begin(), c.unanswered
	var ended chan struct{}
	if msg.ID == nil {
		ended = make(chan struct{})
		c.unanswered = ended
	}
	c.running.Go(func() {
		defer end()
		if ended != nil {
			defer close(ended)
		}
		if err := waitForPredecessor(ctx, earlier); err != nil {
			answer(nil, err)
			return
		}
		req, malformed := protocol.DecodeRequest(op, msg.Params)
		result := reflect.New(op.Result).Interface()
		err := c.call(ctx, req, malformed, result)
		if req.Caller.Attachments {
			result = detachText(result)
		}
		answer(result, err)
	})
}

func waitForPredecessor(ctx context.Context, earlier <-chan struct{}) error {
	if earlier == nil {
		return nil
	}
	select {
	case <-earlier:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return protocol.Errorf(protocol.KindAssertion, "cancelled before it started").WithReason(protocol.ReasonCancelled)
	}
	return nil
}

// reply answers a request, unless it was a notification.
func (c *connection) reply(id jsontext.Value, result any, failure error) {
	if id == nil {
		return
	}
	if failure != nil {
		c.write(id, "error", protocol.AsError(failure).Wire())
		return
	}
	c.write(id, "result", result)
}

func (c *connection) rejectRequest(id jsontext.Value, code int, format string, args ...any) {
	if id == nil {
		id = jsontext.Value("null")
	}
	c.write(id, "error", &protocol.WireError{Code: code, Message: fmt.Sprintf(format, args...)})
}

func (c *connection) write(id jsontext.Value, member string, value any) {
	header, value, attachment := splitAttachment(value)
	message, err := protocol.AppendReply(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s%q:`, []byte(id), header, member), value)
	if err != nil {
		c.reply(id, nil, err)
		return
	}
	c.send(append(message, '}'), attachment)
}

func (c *connection) notify(method string, event protocol.Event) {
	message, _ := protocol.AppendReply(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q,"params":`, method), event) // it holds only strings and numbers
	c.send(append(message, '}'), nil)
}

func (c *connection) send(message, attachment []byte) {
	message = c.framing.Frame(message)
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	_, _ = c.stream.Write(message) // the reader detects a disconnected peer
	if attachment != nil {
		_, _ = c.stream.Write(attachment)
	}
}
