package repl

import (
	_ "embed"
	"encoding/json/jsontext"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/frontend/adapter/luavalue"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const globalsName = "globals.lua"

//go:embed globals.lua
var globals string

// bind runs globals.lua with the native functions that it needs.
func (r *repl) bind() error {
	if err := installLanguage(r.lua); err != nil {
		return err
	}
	r.wrapErrorFunction()
	host := r.lua.SetFuncs(r.lua.NewTable(), map[string]lua.LGFunction{
		"rpc": r.rpc, "cli_sessions": listCLISessions,
		"fail": func(l *lua.LState) int { return raise(l, addCallerPosition(l, l.CheckString(1))) },
	})
	host.RawSetString("styled", lua.LBool(r.styled))
	host.RawSetString("empty_list", &lua.LUserData{Value: []any{}, Metatable: lua.LNil})
	chunk, err := lua54.Compile(r.lua, globals, globalsName)
	if err == nil {
		err = r.lua.CallByParam(lua.P{Fn: chunk, NRet: 1, Protect: true}, host)
	}
	if err == nil {
		r.hooks = r.lua.CheckTable(-1)
		r.lua.Pop(1)
	}
	return err
}

// wrapErrorFunction makes error(err) re-raise a failed call's error unchanged,
// so that it is still recognized and keeps its exit code. It already has a position.
func (r *repl) wrapErrorFunction() {
	builtin := r.lua.GetGlobal("error").(*lua.LFunction).GFunction
	r.lua.SetGlobal("error", r.lua.NewFunction(func(l *lua.LState) int {
		if r.lastFailure != nil && l.Get(1) == r.lastRaised {
			return raise(l, r.lastRaised)
		}
		return builtin(l)
	}))
}

func raise(l *lua.LState, value lua.LValue) int {
	l.Error(value, 0)
	return 0
}

// addCallerPosition prefixes message with the file and line of the calling script, if there is one.
func addCallerPosition(l *lua.LState, message string) lua.LValue {
	for level := 1; level < lua.CallStackSize; level++ {
		frame, ok := l.GetStack(level)
		if !ok {
			break
		}
		if _, err := l.GetInfo("Sl", frame, lua.LNil); err == nil && frame.CurrentLine > 0 && frame.Source != globalsName {
			if frame.Source != "input" {
				message = fmt.Sprintf("%s:%d: %s", frame.Source, frame.CurrentLine, message)
			}
			break
		}
	}
	return lua.LString(message)
}

// rpc(method, params, tab) calls the server, or the session of a tab. The params
// are a table, or JSON.
func (r *repl) rpc(l *lua.LState) int {
	result, err := r.request(l)
	if err != nil {
		r.lastFailure = protocol.AsError(err)
		r.lastRaised = addCallerPosition(l, r.lastFailure.Message)
		return raise(l, r.lastRaised)
	}
	l.Push(luavalue.From(l, result))
	return 1
}

func (r *repl) request(l *lua.LState) (plain any, err error) {
	op := protocol.Lookup(l.OptString(1, ""))
	if op == nil || op.Local {
		return nil, protocol.Usagef("there is no method '%s'; `:rpc server.capabilities` lists them", l.Get(1))
	}
	params := jsontext.Value(lua.LVAsString(l.Get(2)))
	if l.Get(2).Type() != lua.LTString {
		if params, err = luavalue.JSON(l.Get(2)); err != nil {
			return nil, protocol.Usagef("%s: %v", op.Name, err)
		}
	}
	req, err := protocol.DecodeRequest(op, params)
	if err != nil {
		return nil, err
	}
	terminal := &client.Terminal{Transport: r.server, Session: req.Session}
	if tab, ok := l.Get(3).(*lua.LTable); ok {
		if terminal.Session = tab.RawGetString("session").String(); lua.LVAsBool(tab.RawGetString("cli")) {
			if terminal.Transport, err = r.connectDaemon(terminal.Session); err != nil {
				return nil, err
			}
		}
	}
	err = terminal.Do(l.Context(), op, req.Args, &plain)
	return plain, err
}

// connectDaemon connects to a CLI session's daemon, and receives its notifications.
func (r *repl) connectDaemon(session string) (*client.Conn, error) {
	if conn := r.daemons[session]; conn != nil && !isClosed(conn) {
		return conn, nil
	}
	stream, err := ipc.Dial(paths.Find().Socket(session))
	if err != nil {
		return nil, protocol.NoSession(session)
	}
	r.daemons[session] = client.ConnOptions{OnEvent: r.notifications.add}.NewConn(stream)
	return r.daemons[session], nil
}

func isClosed(conn *client.Conn) bool {
	select {
	case <-conn.Done():
		return true
	default:
		return false
	}
}

func listCLISessions(l *lua.LState) int {
	names := l.NewTable()
	for _, name := range client.NewDaemons().Running() {
		names.Append(lua.LString(name))
	}
	l.Push(names)
	return 1
}
