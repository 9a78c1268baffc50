// Package cli is the command line. It parses words into an operation, sends that
// to a transport, and prints the result; commands, flags and help all come from
// the declarations in package protocol.
package cli

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"os"
	"reflect"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/cli/execution"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/protocol"
)

// Runner executes command lines.
type Runner struct {
	Transport client.Transport
	Session   string // for lines that name none
	// Dir and Env override this process's directory and environment.
	Dir string
	Env []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// RunTool executes the commands for which IsTool is true.
	RunTool            ToolRunner
	daemons            *client.Daemons   // the Transport, if it is a *client.Daemons
	InheritedExecution execution.Context // of the batch or test command that runs these lines
}

// ToolRunner executes a command whose handler is in package tools.
type ToolRunner func(context.Context, *Invocation) error

// NewRunner returns a Runner for this process's streams and the user's daemons.
func NewRunner(daemons *client.Daemons, runTool ToolRunner) *Runner {
	return &Runner{
		Transport: daemons, Session: os.Getenv("TUI_TEST_SESSION"),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, RunTool: runTool, daemons: daemons,
	}
}

// Invocation is one command line being executed.
type Invocation struct {
	*Runner
	Command
	Terminal  *client.Terminal
	Execution execution.Context
}

// localHandler executes a command in this process, instead of sending it to a session.
type localHandler func(ctx context.Context, in *Invocation) error

var locals = map[*protocol.Spec]localHandler{}

func local[A, R any](op protocol.Op[A, R], fn func(context.Context, *Invocation, *A) error) {
	locals[op.Spec] = func(ctx context.Context, in *Invocation) error { return fn(ctx, in, in.Args.(*A)) }
}

// IsTool reports whether the command's handler is in package tools.
func (c *Command) IsTool() bool {
	switch args := c.Args.(type) {
	case *protocol.RunArgs:
		return args.Attach || jsonfile.MayBeScript(args.Program)
	case *protocol.SnapshotArgs:
		return args.Update && !c.JSON
	case protocol.QueryCommand:
		return false
	}
	return c.Version || c.Op != nil && c.Op.Local && locals[c.Op] == nil
}

// Run executes a command line, and prints its result or its failure.
func (r *Runner) Run(ctx context.Context, args []string) error {
	cmd, err := Parse(args)
	return r.RunParsed(ctx, cmd, err)
}

// RunParsed is Run for the results of Parse.
func (r *Runner) RunParsed(ctx context.Context, cmd Command, err error) error {
	in := r.NewInvocation(cmd)
	if err == nil {
		err = in.Execute(ctx)
	}
	return in.ReportError(err)
}

// NewInvocation prepares a parsed command for execution.
func (r *Runner) NewInvocation(cmd Command) *Invocation {
	session := cmp.Or(cmd.Session, r.Session, protocol.DefaultSession)
	return &Invocation{Runner: r, Command: cmd, Terminal: &client.Terminal{Transport: r.Transport, Session: session, Dir: r.Dir, Env: r.Env}}
}

// Execute runs the command and prints its result, but not its error.
func (in *Invocation) Execute(ctx context.Context) error {
	if in.Version {
		return in.RunTool(ctx, in)
	}
	if in.Op == nil {
		_, err := io.WriteString(in.Stdout, in.Text)
		return err
	}
	if in.daemons != nil {
		in.daemons.Verbose, in.daemons.Notify = in.daemons.Verbose || in.Verbose, in.PrintNote
	}
	if err := in.resolveExecutionContext(); err != nil {
		return err
	}
	if err := in.readInputs(); err != nil {
		return err
	}
	if in.Show {
		return in.forwardAndShow(ctx)
	}
	if in.IsTool() {
		return in.RunTool(ctx, in)
	}
	if handler := locals[in.Op]; handler != nil {
		return handler(ctx, in)
	}
	return in.Forward(ctx)
}

// Forward sends the command to its session, and prints the result.
func (in *Invocation) Forward(ctx context.Context) error {
	result := in.newResult()
	if in.daemons != nil && (in.JSON || !hasTextFormat(result)) {
		result = new(jsontext.Value(emptyResult)) // it would only be decoded and encoded again
	}
	if err := in.Terminal.Do(ctx, in.Op, in.Args, result); err != nil {
		return err
	}
	return in.Print(result)
}

func (in *Invocation) newResult() any { return reflect.New(in.Op.Result).Interface() }

// PrintNote prints text on stderr, unless it is empty.
func (in *Invocation) PrintNote(text string) {
	if text != "" {
		fmt.Fprintln(in.Stderr, text)
	}
}

// RequireDaemons returns a usage error if the transport is not the daemons.
func (in *Invocation) RequireDaemons() error {
	if in.daemons == nil {
		return protocol.Usagef("%s cannot be used here, as these sessions have no daemon", in.Op.Command())
	}
	return nil
}
