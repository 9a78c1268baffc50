package client

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// While a call waits, the server is pinged. If it misses maxMissedPings in a row, it is stopped or
// hung, and the call fails.
const (
	pingInterval   = time.Second
	maxMissedPings = 5
)

var errUnresponsive = errors.New("the daemon is not responding")

// Conn is a Transport over one JSON-RPC connection.
type Conn struct {
	stream        io.ReadWriteCloser
	opts          ConnOptions
	writeMu       sync.Mutex
	receivedCount atomic.Uint64 // messages received
	done          chan struct{}

	mu      sync.Mutex
	lastID  int
	pending map[string]chan *protocol.Message
	err     error // why the connection ended
}

// ConnOptions are the settings of a Conn. The zero value suits a daemon.
type ConnOptions struct {
	// Framing is the server's --framing.
	Framing string
	// OnEvent gets the notifications that protocol.Subscribe asked for, in order.
	// No reply is read until it returns, so it must not wait for a call.
	OnEvent func(method string, event protocol.Event)
}

// NewConn takes over a stream that a server reads and writes.
func NewConn(stream io.ReadWriteCloser) *Conn { return ConnOptions{}.NewConn(stream) }

// NewConn is the function NewConn, with these options.
func (o ConnOptions) NewConn(stream io.ReadWriteCloser) *Conn {
	c := &Conn{stream: stream, opts: o, done: make(chan struct{}), pending: map[string]chan *protocol.Message{}}
	go c.read()
	return c
}

// Done is closed once the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close disconnects, which cancels the calls in progress.
func (c *Conn) Close() error { return c.end(errors.New("the connection was closed")) }

func (c *Conn) end(why error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return nil
	}
	c.err = why
	close(c.done)
	return c.stream.Close()
}

func (c *Conn) read() {
	lines := bufio.NewReaderSize(c.stream, 16<<10)
	for {
		var msg *protocol.Message
		line, err := ipc.Framing(c.opts.Framing).Read(lines, math.MaxInt)
		if err == nil {
			msg, err = protocol.ParseReply(line)
		}
		if err != nil {
			_ = c.end(fmt.Errorf("the daemon hung up: %w", err))
			return
		}
		c.receivedCount.Add(1)
		var event protocol.Event
		if msg.Method != "" && c.opts.OnEvent != nil && protocol.Unmarshal(msg.Params, &event) == nil {
			c.opts.OnEvent(msg.Method, event)
		}
		c.mu.Lock()
		if reply := c.pending[string(msg.ID)]; reply != nil {
			reply <- msg
			delete(c.pending, string(msg.ID))
		}
		c.mu.Unlock()
	}
}

func (c *Conn) send(id, method string, params []byte) {
	line := []byte(`{"jsonrpc":"2.0",`)
	if id != "" {
		line = fmt.Appendf(line, `"id":%s,`, id)
	}
	line = ipc.Framing(c.opts.Framing).Frame(fmt.Appendf(line, `"method":%q,"params":%s}`, method, params))
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	_, _ = c.stream.Write(line) // the reader learns of a broken stream too, after any last reply
}

// Call implements Transport.
func (c *Conn) Call(ctx context.Context, req *protocol.Request, result any) error {
	params, err := req.EncodeParams()
	if err != nil {
		return protocol.AsError(err)
	}
	if len(params) > protocol.MaxMessage-1024 {
		return protocol.Usagef("the request is larger than %d MiB; send it in parts", protocol.MaxMessage>>20)
	}
	reply := make(chan *protocol.Message, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.pending[id] = reply
	c.mu.Unlock()

	defer c.watch()()
	c.send(id, req.Op.Name, params)
	defer context.AfterFunc(ctx, func() { c.send("", protocol.MethodCancel, []byte(`{"id":`+id+`}`)) })()
	select {
	case msg := <-reply:
		return decode(msg, result)
	case <-c.done:
	}
	if len(reply) > 0 {
		return decode(<-reply, result)
	}
	failure := protocol.Errorf(protocol.KindDaemon, "request failed: %v", c.err)
	if errors.Is(c.err, errUnresponsive) {
		failure.Message += "; `tui-test daemon stop --session " + req.Session + "` kills it"
		return failure.WithReason(protocol.ReasonUnresponsive)
	}
	return failure.WithReason(protocol.ReasonConnectionLost)
}

// watch pings the server until stop is called.
func (c *Conn) watch() (stop func()) {
	stopped := make(chan struct{})
	timer := time.AfterFunc(pingInterval, func() {
		ticks := time.NewTicker(pingInterval)
		defer ticks.Stop()
		for silent, receivedCount := 0, c.receivedCount.Load(); ; silent++ {
			if now := c.receivedCount.Load(); now != receivedCount {
				silent, receivedCount = 0, now
			}
			if silent == maxMissedPings {
				_ = c.end(errUnresponsive)
				return
			}
			go c.send("0", protocol.MethodPing, []byte("{}"))
			select {
			case <-ticks.C:
			case <-stopped:
				return
			}
		}
	})
	return func() {
		timer.Stop()
		close(stopped)
	}
}

func decode(msg *protocol.Message, result any) error {
	var failure protocol.WireError
	data := msg.Result
	if msg.Error != nil {
		data, result = msg.Error, &failure
	}
	if raw, ok := result.(*jsontext.Value); ok && data != nil {
		*raw = data // it was validated with its message
		return nil
	}
	if string(msg.Result) == "{}" { // the usual result; preparing a decoder takes 3% of a CLI call
		return nil
	}
	if err := protocol.Unmarshal(data, result); err != nil {
		return protocol.Errorf(protocol.KindDaemon, "request failed: the reply cannot be read: %v", err)
	}
	if msg.Error != nil {
		return failure.Err()
	}
	return nil
}
