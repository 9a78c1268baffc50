package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// ServeStdio is Serve on standard input and output.
func (s *Server) ServeStdio(ctx context.Context) error {
	return s.Serve(ctx, &stdio{in: os.Stdin, out: os.Stdout})
}

// stdio is the SDK's transport, without two of its behaviours. It disconnects on an
// invalid line, which would end the client's sessions. And it answers a cancelled
// call if the client's version is before 2026-07-28, though all ask for silence.
type stdio struct {
	sdk.Connection
	in  io.Reader
	out io.WriteCloser

	cancelled sync.Map // whether each running call is, by id
}

// Connect implements sdk.Transport.
func (c *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	messages, w := io.Pipe()
	if c.Connection, err = (&sdk.IOTransport{Reader: messages, Writer: c.out, MaxLineLength: -1}).Connect(ctx); err != nil {
		return nil, err
	}
	go func() { w.CloseWithError(c.forwardLines(ctx, w)) }()
	return c, nil
}

// forwardLines passes the SDK the lines that it can use, and answers the others.
func (c *stdio) forwardLines(ctx context.Context, dst io.Writer) (err error) {
	for lines := bufio.NewReader(c.in); err == nil; {
		line, end := ipc.Lines.Read(lines, protocol.MaxMessage)
		switch line = bytes.TrimSpace(line); {
		case errors.Is(end, ipc.ErrTooLong):
			err, end = c.rejectLine(ctx, nil, protocol.CodeInvalidRequest, fmt.Sprintf("a request may be at most %d MiB", protocol.MaxMessage>>20)), nil
		case len(line) == 0:
		case !protocol.IsValidJSON(line):
			err = c.rejectLine(ctx, nil, protocol.CodeParse, "not JSON")
		case !c.acceptLine(line):
			err = c.rejectLine(ctx, line, protocol.CodeInvalidRequest, `a request is an object with "jsonrpc":"2.0", a method, and an id of its own`)
		default:
			_, err = dst.Write(ipc.Lines.Frame(line))
		}
		err = cmp.Or(err, end)
	}
	return err
}

// acceptLine reports whether a line is a message or a batch of them, and follows the calls in it.
func (c *stdio) acceptLine(line []byte) bool {
	parts, isBatch := []jsontext.Value{line}, line[0] == '['
	if isBatch {
		parts = nil
		_ = protocol.Unmarshal(line, &parts) // it is valid
	}
	calls := map[jsonrpc.ID]bool{}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		switch req, _ := message.(*jsonrpc.Request); {
		case err != nil:
			return false
		case req == nil:
		case !req.IsCall():
			c.noteCancellation(req)
		case calls[req.ID]:
			return false
		case isBatch: // whose one answer needs all its parts
			calls[req.ID] = true
		default:
			c.cancelled.LoadOrStore(req.ID, false)
		}
	}
	return len(parts) > 0
}

func (c *stdio) noteCancellation(req *jsonrpc.Request) {
	var params sdk.CancelledParams
	if req.Method == "notifications/cancelled" && protocol.Unmarshal(req.Params, &params) == nil {
		id, _ := jsonrpc.MakeID(params.RequestID) // a bad one names no call
		c.cancelled.CompareAndSwap(id, false, true)
	}
}

// rejectLine answers an invalid line, with its id if that is readable. An error response is not
// answered, which could loop between two peers.
func (c *stdio) rejectLine(ctx context.Context, line []byte, code int64, why string) error {
	var message struct{ ID, Error any }
	if _ = protocol.Unmarshal(line, &message); message.Error != nil {
		return nil
	}
	id, _ := jsonrpc.MakeID(message.ID)
	return c.Connection.Write(ctx, &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: why}})
}

// Write implements sdk.Connection.
func (c *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	if answer, ok := message.(*jsonrpc.Response); ok {
		if cancelled, _ := c.cancelled.LoadAndDelete(answer.ID); cancelled == true {
			return nil
		}
	}
	return c.Connection.Write(ctx, message)
}
