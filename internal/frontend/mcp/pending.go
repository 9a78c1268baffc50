package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/protocol"
)

// defaultAnswerTimeout is below the 60 s after which the TypeScript SDK and Codex
// abandon a call, whatever progress it reports.
const defaultAnswerTimeout = 50 * time.Second

// errSuperseded cancels a pending call when its client sends other input instead of waiting.
var errSuperseded = errors.New("superseded by a later call")

// A pendingCall is a call that runs on its own goroutine, and so can outlast its answer.
type pendingCall struct {
	call      *call
	arguments string
	cancel    context.CancelCauseFunc
	done      chan struct{}
	result    *sdk.CallToolResult // set before done is closed
}

// pendingKey identifies what a client can resume: one call for each session, and one test run.
type pendingKey struct{ client, session string }

// pendingCalls holds the calls that were answered before they finished.
type pendingCalls struct {
	mu    sync.Mutex
	calls map[pendingKey]*pendingCall
}

// swap stores next, which may be nil, and returns the call that it replaces.
func (all *pendingCalls) swap(key pendingKey, next *pendingCall) *pendingCall {
	all.mu.Lock()
	defer all.mu.Unlock()
	previous := all.calls[key]
	if delete(all.calls, key); next != nil {
		all.calls[key] = next
	}
	return previous
}

// handleCall runs a tool, or resumes its client's pending call, and answers within the answer timeout.
func (s *Server) handleCall(ctx context.Context, tool toolSpec, req *sdk.CallToolRequest) *sdk.CallToolResult {
	// This call only reports progress and pending state; the tool runs in another.
	c := &call{Server: s, ctx: ctx, req: req}
	c.progress = &progressReporter{ctx: ctx, req: req}
	defer c.progress.startHeartbeat()()

	var args struct {
		Session string `json:"session"`
		Steps   []any  `json:"steps"`
	}
	_ = protocol.Unmarshal(req.Params.Arguments, &args) // the tool reports invalid arguments
	key := pendingKey{client: req.Session.ID()}
	if tool.Name != "test" {
		key.session = s.resolveSessionName(args.Session)
	}
	isResumable := tool.Name == "act" || tool.Name == "open" || tool.Name == "test"
	var pending *pendingCall
	if isResumable {
		pending = s.pending.swap(key, nil)
	}
	resumes := tool.Name == "act" && len(args.Steps) == 0 || tool.Name == "test" && pending != nil && pending.arguments == string(req.Params.Arguments)
	if pending == nil || !resumes {
		pending = s.startCall(ctx, tool, &call{Server: s, req: req, progress: c.progress, lines: pending.supersede()})
	}

	defer context.AfterFunc(ctx, func() { pending.cancel(context.Canceled) })()
	var timeout <-chan time.Time
	if isResumable {
		timeout = time.After(s.answerTimeout)
	}
	select {
	case <-pending.done:
		return pending.result
	case <-timeout:
		s.pending.swap(key, pending).supersede()
		return c.describePending(pending.call, key.session)
	}
}

func (s *Server) startCall(ctx context.Context, tool toolSpec, c *call) *pendingCall {
	pending := &pendingCall{call: c, arguments: string(c.req.Params.Arguments), done: make(chan struct{})}
	c.ctx, pending.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		defer close(pending.done)
		defer pending.cancel(context.Canceled)
		defer context.AfterFunc(s.stopping, func() { pending.cancel(context.Canceled) })()
		err := tool.run(c)
		if err != nil && errors.Is(context.Cause(c.ctx), errSuperseded) {
			c.addLines("note: it was cancelled" + formatStep(c.getStep()))
			err = nil
		}
		pending.result = c.buildResult(err)
	}()
	return pending
}

// supersede cancels p, which may be nil, and returns the lines that its client has not seen.
func (p *pendingCall) supersede() []string {
	if p == nil {
		return nil
	}
	p.cancel(errSuperseded)
	<-p.done
	return []string{"the earlier call:", strings.Join(p.call.lines, "\n"), "this call:"}
}

// describePending answers for a call that continues. Steps or tests that have not
// finished make the answer an error, so that it cannot be taken for a pass.
func (c *call) describePending(running *call, sessionName string) *sdk.CallToolResult {
	message := fmt.Sprintf("still running after %s; answering before the host's timeout. ", c.answerTimeout)
	if sessionName == "" {
		return c.buildResult(protocol.Errorf(protocol.KindAssertion, "%sCall test with the same arguments to keep waiting", message).WithReason(protocol.ReasonTimedOut))
	}
	c.selectSession(sessionName)
	message += "Call act with no steps to keep waiting; other steps cancel the rest of this call"
	if c.setStep(running.getStep()); c.getStep() > 0 {
		return c.buildResult(protocol.Errorf(protocol.KindAssertion, "%s", message).WithReason(protocol.ReasonTimedOut))
	}
	c.addLines("note: " + message)
	return c.buildResult(c.addScreen(protocol.LookArgs{Show: protocol.ShowScreen}))
}

func formatStep(step int) string {
	if step == 0 {
		return ""
	}
	return fmt.Sprint(" in step ", step)
}
