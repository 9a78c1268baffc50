package mcp

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// answer is a call's structured result. Some hosts show their model only this and others only the
// text block, so each must be complete.
type answer struct {
	Text     string       `json:"text"`
	ExitCode *int         `json:"exit_code,omitempty"`
	Revision string       `json:"revision,omitempty"`
	Error    *answerError `json:"error,omitempty"`
}

type answerError struct {
	Kind   protocol.Kind   `json:"kind"`
	Reason protocol.Reason `json:"reason,omitempty"`
	Step   int             `json:"step,omitempty"` // from 1
}

// call is one invocation of a tool, and its partial answer.
type call struct {
	*Server
	ctx context.Context
	req *sdk.CallToolRequest

	session *session // set by selectSession
	answer  answer
	lines   []string
	image   []byte
	step    atomic.Int64

	progress *progressReporter
}

// bindTool returns a handler that decodes the arguments and calls a function with them.
func bindTool[A any](fn func(*call, *A) error) func(*call) error {
	return func(c *call) error {
		var args A
		if err := decodeArguments(c.req.Params.Arguments, &args); err != nil {
			return err
		}
		return fn(c, &args)
	}
}

func decodeArguments(raw jsontext.Value, args any) error {
	var value any
	if err := protocol.Unmarshal(raw, &value); err != nil && len(raw) > 0 {
		return protocol.Usagef("%v", err)
	}
	if fields, ok := value.(map[string]any); ok {
		delete(fields, "wait_for_previous") // Gemini CLI adds its own scheduling field to every call
	}
	plain, _ := protocol.Marshal(value) // to a schema, 100.0 is an integer too
	err := protocol.UnmarshalStrict(plain, args)
	if typeErr, ok := errors.AsType[*protocol.TypeError](err); ok {
		name := typeErr.Field[strings.LastIndex(typeErr.Field, ".")+1:]
		return protocol.Usagef("%s cannot be a JSON %s; see the tool's schema", cmp.Or(name, "the arguments"), typeErr.Actual)
	} else if err != nil {
		return protocol.Usagef("%v; see the tool's schema", err)
	}
	return nil
}

// selectSession picks the call's session, which is not idle until the call is over.
func (c *call) selectSession(name string) {
	c.session = c.sessions.enter(c.resolveSessionName(name))
}

// callSession runs an operation on the call's session, and forwards its warning. Undelivered input
// is a failure, as later steps depend on it.
func callSession[A, R any](c *call, op protocol.Op[A, R], args A) (result R, err error) {
	if err = c.ctx.Err(); err != nil {
		return result, err
	}
	result, err = client.Call(c.ctx, c.session.Terminal, op, args)
	if input, ok := any(result).(protocol.InputResult); ok && input.Sent != nil && !*input.Sent {
		return result, protocol.Errorf(protocol.KindAssertion, "%s", input.Warning)
	}
	if noter, ok := any(result).(protocol.WarningReporter); ok && noter.GetWarning() != "" {
		c.addLines("note: " + noter.GetWarning())
	}
	return result, err
}

func (c *call) addLines(lines ...string) { c.lines = append(c.lines, lines...) }

func (c *call) buildResult(err error) *sdk.CallToolResult {
	if err != nil {
		c.addError(protocol.AsError(err))
	}
	if c.session != nil {
		c.sessions.leave(c.session)
	}
	c.answer.Text = cmp.Or(strings.Join(c.lines, "\n"), "(nothing)")
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: c.answer.Text}}, StructuredContent: c.answer, IsError: err != nil}
	if c.image != nil {
		result.StructuredContent = nil // given both, Codex drops the content
		result.Content = append(result.Content, &sdk.ImageContent{Data: c.image, MIMEType: "image/png"})
	}
	return result
}

// addError reports e, followed by the screen as numbered rows.
func (c *call) addError(e *protocol.Error) {
	c.answer.Error = &answerError{Kind: e.Kind, Reason: protocol.ReasonOf(e), Step: c.getStep()}
	e.Localize(protocol.DialectMCP)
	message := e.Message
	if e.Kind == protocol.KindNoSession && c.session != nil {
		message = c.sessions.describeMissing(c.session)
	}
	c.addLines(fmt.Sprintf("error (%s)%s: %s", cmp.Or(string(protocol.ReasonOf(e)), string(e.Kind)), formatStep(c.getStep()), message))
	if c.session != nil && (e.Screen != "" || c.getStep() > 0) {
		_ = c.addScreen(protocol.LookArgs{Show: protocol.ShowScreen}) // the error is reported even without the screen
	}
}

// addScreen adds the session's current screen to the answer, and records it as the client's baseline.
func (c *call) addScreen(a protocol.LookArgs) error {
	changes, err := callSession(c, protocol.Look, a)
	if err != nil {
		return err
	}
	c.addLines(changes.FormatText())
	c.recordExit(changes, a.Grep)
	c.answer.Revision = changes.Revision
	if a.Region == "" && a.Show != protocol.ShowNone && c.ctx.Err() == nil { // a cancelled call's answer is never seen
		c.sessions.setSeen(c.session, c.req.Session.ID(), changes.Revision)
	}
	return nil
}

// recordExit keeps an exit code for programs to branch on, and explains what the answer lacks.
func (c *call) recordExit(changes protocol.Changes, grep string) {
	if ran := changes.Command; ran != nil {
		if c.answer.ExitCode = ran.ExitCode; ran.OmittedLines > 0 {
			c.addLines(`note: read with what "output" and grep, from or tail gives the rest`)
		} else if ran.Output == "" && grep != "" {
			c.addLines(noLineMatches)
		}
	}
	if changes.Exited != nil && c.answer.Error != nil {
		c.addLines("note: this session's program has ended; start another with open")
	}
	c.answer.ExitCode = cmp.Or(changes.Exited, c.answer.ExitCode)
}

// getSeenRevision is the revision that the client last saw.
func (c *call) getSeenRevision() string { return c.sessions.getSeen(c.session, c.req.Session.ID()) }

func (c *call) report(message string) { c.progress.report(message) }

// getStep returns the number of the running step, from 1, or 0. It is safe for concurrent use.
func (c *call) getStep() int { return int(c.step.Load()) }

func (c *call) setStep(step int) { c.step.Store(int64(step)) }

func (c *call) abs(path string) string { return protocol.Caller{Dir: c.opts.Terminal.Dir}.Abs(path) }
