package chromium

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"tuitest.example/tui-test/protocol"
)

// ErrClosed means that the browser or the page has closed.
var ErrClosed = errors.New("the browser has closed")

const codeNoSession = -32001

type object = map[string]any

// message is a call, a reply or an event. On the pipe, a NUL ends each.
type message struct {
	ID      int64          `json:"id,omitempty"`
	Session string         `json:"sessionId,omitempty"`
	Method  string         `json:"method,omitempty"`
	Params  object         `json:"params,omitempty"`
	Result  jsontext.Value `json:"result,omitempty"`
	Error   *struct {
		Code    int
		Message string
	} `json:"error,omitempty"`
}

type conn struct {
	out     io.WriteCloser
	closed  chan struct{}
	lastID  atomic.Int64
	waiting sync.Map // id to chan message
}

func newConn(in io.ReadCloser, out io.WriteCloser) *conn {
	c := &conn{out: out, closed: make(chan struct{})}
	go c.read(in)
	return c
}

func (c *conn) read(in io.ReadCloser) {
	defer close(c.closed)
	defer in.Close()
	for reader := bufio.NewReader(in); ; {
		var m message
		data, err := reader.ReadBytes(0)
		if err != nil || protocol.Unmarshal(data[:len(data)-1], &m) != nil {
			return
		}
		if replies, ok := c.waiting.LoadAndDelete(m.ID); ok {
			replies.(chan message) <- m
		} else if m.Method == "Page.javascriptDialogOpening" { // it would stop the page
			go func() {
				_ = c.call(context.Background(), m.Session, "Page.handleJavaScriptDialog", object{"accept": false}, nil)
			}()
		}
	}
}

func (c *conn) call(ctx context.Context, session, method string, params object, result any) error {
	id, replies := c.lastID.Add(1), make(chan message, 1)
	c.waiting.Store(id, replies)
	defer c.waiting.Delete(id)
	data, err := protocol.Marshal(message{ID: id, Session: session, Method: method, Params: params})
	if err != nil {
		return err
	}
	if _, err := c.out.Write(append(data, 0)); err != nil {
		return ErrClosed
	}
	var reply message
	select {
	case reply = <-replies:
	case <-c.closed:
		return ErrClosed
	case <-ctx.Done():
		return fmt.Errorf("the page did not answer %s: %w", method, ctx.Err())
	}
	switch {
	case reply.Error != nil && reply.Error.Code == codeNoSession:
		return ErrClosed
	case reply.Error != nil:
		return fmt.Errorf("%s: %s", method, reply.Error.Message)
	case result == nil:
		return nil
	}
	return protocol.Unmarshal(reply.Result, result)
}
