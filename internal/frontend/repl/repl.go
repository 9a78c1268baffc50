// Package repl evaluates Lua whose globals drive adapters on a server: at a
// prompt, from a pipe or from a file. The globals are in globals.lua, on top of
// the few functions of bindings.go. It holds no terminal logic.
package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/charmbracelet/x/term"
	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

var (
	errIncomplete = errors.New("the input ends in the middle of a statement")
	errQuit       = errors.New("quit")
)

type repl struct {
	lua    *lua.LState
	hooks  *lua.LTable // what globals.lua returns
	styled bool        // the output is a terminal

	server        *client.Conn
	daemons       map[string]*client.Conn // of the command line's sessions that were adopted
	notifications *notificationQueue

	lastFailure *protocol.Error // of a call, in case Lua does not catch it
	lastRaised  lua.LValue      // the Lua error that was raised for lastFailure
}

// Run executes the repl command on this process's standard streams.
func Run(ctx context.Context, a *protocol.ReplArgs) error {
	if err := protocol.Normalize(a); err != nil {
		return err
	}
	stream, err := connectToServer(a)
	if err != nil {
		return err
	}
	r := &repl{
		lua:    lua.NewState(lua.Options{RegistryMaxSize: 1 << 22, RegistryGrowStep: 1 << 14}),
		styled: term.IsTerminal(os.Stdout.Fd()), daemons: map[string]*client.Conn{}, notifications: newNotificationQueue(),
	}
	r.server = client.ConnOptions{Framing: a.Framing, OnEvent: r.notifications.add}.NewConn(stream)
	defer r.close()
	if err := r.bind(); err != nil {
		return err
	}
	for _, place := range a.Plugin {
		if _, err := client.Call(ctx, &client.Terminal{Transport: r.server}, protocol.PluginLoad, protocol.PluginLoadArgs{ManifestPath: place}); err != nil {
			return err
		}
	}
	switch {
	case a.File != "" && !a.Stdio:
		return r.runFile(ctx, a.File, a.Args)
	case r.styled && term.IsTerminal(os.Stdin.Fd()):
		return r.runInteractive(ctx)
	}
	return r.runPiped(ctx)
}

func (r *repl) close() {
	r.lua.Close()
	for _, daemon := range r.daemons {
		_ = daemon.Close() // it only disconnects
	}
	_ = r.server.Close() // a server that failed has printed its own error
}

func (r *repl) runFile(ctx context.Context, path string, args []string) error {
	chunk, err := compileFile(r.lua, path)
	if err != nil {
		return protocol.Usagef("%s", transcript.Printable(err.Error()))
	}
	table, values := r.lua.NewTable(), make([]lua.LValue, len(args))
	table.RawSetInt(0, lua.LString(path))
	for i, arg := range args {
		values[i] = lua.LString(arg)
		table.Append(values[i])
	}
	r.lua.SetGlobal("arg", table)
	_, err = r.call(ctx, chunk, values...)
	return err
}

// runPiped takes lines as the prompt does, but stops at the first failure.
func (r *repl) runPiped(ctx context.Context) error {
	scanner, pending := bufio.NewScanner(files.Decoded(os.Stdin)), ""
	scanner.Buffer(nil, lua54.MaxSourceBytes)
	for scanner.Scan() {
		input := pending + scanner.Text() + "\n"
		switch err := r.eval(ctx, input); {
		case errors.Is(err, errIncomplete):
			pending = input
		case errors.Is(err, errQuit):
			return nil
		case err != nil:
			return err
		default:
			pending = ""
		}
	}
	switch {
	case errors.Is(scanner.Err(), bufio.ErrTooLong):
		return protocol.Usagef("a line of input is longer than the limit of %d MiB", lua54.MaxSourceBytes>>20)
	case pending != "":
		return protocol.Usagef("%v", errIncomplete)
	}
	return scanner.Err()
}

// eval runs a : command or a chunk, and prints its values.
func (r *repl) eval(ctx context.Context, input string) error {
	values, err := r.evaluateValues(ctx, input)
	for _, value := range values {
		fmt.Println(formatValue(value))
	}
	return err
}

func (r *repl) evaluateValues(ctx context.Context, input string) ([]lua.LValue, error) {
	if line, isCommand := strings.CutPrefix(strings.TrimSpace(input), ":"); isCommand {
		if line == "quit" || line == "q" {
			return nil, errQuit
		}
		return r.callHook(ctx, "command", lua.LString(line))
	}
	chunk, asExpression := lua54.Compile(r.lua, "return "+input, "input")
	if asExpression != nil {
		var err error
		if chunk, err = lua54.Compile(r.lua, input, "input"); isIncomplete(err) || err != nil && isIncomplete(asExpression) {
			return nil, errIncomplete
		} else if err != nil {
			return nil, protocol.Usagef("%s", getErrorMessage(err))
		}
	}
	return r.call(ctx, chunk)
}

// isIncomplete reports whether more lines could fix a syntax error.
func isIncomplete(err error) bool {
	syntaxError, ok := errors.AsType[*lua54.SyntaxError](err)
	return ok && syntaxError.Incomplete
}

func (r *repl) callHook(ctx context.Context, name string, args ...lua.LValue) ([]lua.LValue, error) {
	return r.call(ctx, r.hooks.RawGetString(name), args...)
}

// call runs a function until it returns, or Ctrl+C is pressed.
func (r *repl) call(ctx context.Context, function lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	r.lua.SetContext(ctx)
	defer r.lua.SetTop(0)
	err := r.lua.CallByParam(lua.P{Fn: function, NRet: lua.MultRet, Protect: true}, args...)
	if err == nil {
		values := make([]lua.LValue, r.lua.GetTop())
		for i := range values {
			values[i] = r.lua.Get(i + 1)
		}
		return values, nil
	}
	failure := protocol.Errorf(protocol.KindAssertion, "%s", getErrorMessage(err))
	if ctx.Err() != nil {
		failure.Message = "interrupted"
	} else if raised, ok := errors.AsType[*lua.ApiError](err); ok && r.lastFailure != nil && raised.Object == r.lastRaised {
		failure.Kind, failure.Details = r.lastFailure.Kind, r.lastFailure.Details
	}
	return nil, failure
}

// getErrorMessage leaves out the traceback.
func getErrorMessage(err error) string {
	if raised, ok := errors.AsType[*lua.ApiError](err); ok {
		return strings.TrimSpace(formatValue(raised.Object))
	}
	return transcript.Printable(err.Error())
}
