package jsonscript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

//go:embed host.mjs
var host string

// nodeTimeout is how long a module may take to load, or a handler to run.
const nodeTimeout = 5 * time.Minute

// replyPrefix starts each reply, since a program that a handler runs may share Node's output.
const replyPrefix = "\x00tui-test:"

// request is one job for host.mjs.
type request struct {
	Load    string      `json:"load,omitempty"`
	Frames  string      `json:"frames,omitempty"`
	Backend string      `json:"backend,omitempty"`
	Custom  *customCall `json:"custom,omitempty"`
}

// node runs host.mjs, from the first request on. They exchange lines of JSON.
type node struct {
	caller  protocol.Caller
	group   *process.Group
	in      io.WriteCloser
	out     *os.File
	replies *bufio.Reader
}

func (n *node) start() (err error) {
	cmd, err := process.Command(n.caller, "node", "--input-type=module", "--eval", host)
	if err != nil {
		return err
	}
	if n.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childEnd.Close()
	cmd.Stdout, n.out, n.replies = childEnd, out, bufio.NewReader(out)
	n.group, err = process.Start(cmd)
	return err
}

func (n *node) close() {
	if n.group != nil {
		n.group.Terminate(time.Second)
	}
	_ = n.out.Close() // if it was ever opened
}

func (n *node) receive(reply any) error {
	for {
		line, err := n.replies.ReadBytes('\n')
		printed, data, isReply := bytes.Cut(line, []byte(replyPrefix))
		_, _ = n.group.Write(printed) // it never fails
		if err != nil {
			return err
		}
		if isReply {
			return protocol.Unmarshal(data, reply)
		}
	}
}

// call sends a request, and handles callbacks until the response arrives.
func (n *node) call(ctx context.Context, req request, result any, grant func(*callback) (any, error)) error {
	if n.group == nil {
		if err := n.start(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, nodeTimeout, fmt.Errorf("it had run for %v", nodeTimeout))
	defer cancel()
	defer context.AfterFunc(ctx, func() { n.group.Terminate(0) })()
	var callbackErr error // of the last callback
	for message := any(req); ; {
		var reply struct {
			Value jsontext.Value
			Error *string
			// IsRethrown is set if Error is the last callback's, which the handler did not catch.
			IsRethrown bool `json:"isRethrown"`
			Callback   *callback
		}
		_, _ = fmt.Fprintln(n.in, jsonfile.Compact(message)) // if Node has exited, reading the reply fails
		switch err := n.receive(&reply); {
		case err != nil:
			n.group.Terminate(time.Second)
			return protocol.Errorf(protocol.KindAssertion, "node ended before it answered (%v); it printed:\n%s",
				cmp.Or[any](context.Cause(ctx), n.group.Status()), transcript.Tail(strings.TrimSpace(n.group.Output()), 20))
		case reply.IsRethrown && callbackErr != nil:
			return callbackErr // unlike the reply, it has the kind and the details
		case reply.Error != nil:
			return protocol.Errorf(protocol.KindAssertion, "%s", *reply.Error)
		case reply.Callback == nil:
			return protocol.Unmarshal(reply.Value, result)
		}
		var value any
		if value, callbackErr = grant(reply.Callback); callbackErr != nil {
			message = map[string]any{"error": callbackErr.Error(), "kind": protocol.KindOf(callbackErr)}
		} else {
			message = map[string]any{"value": value}
		}
	}
}
