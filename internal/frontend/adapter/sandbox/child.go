package sandbox

import (
	"cmp"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/frontend/adapter/luavalue"
	"tuitest.example/tui-test/protocol"
)

// allowed lists the globals that a plugin has.
const allowed = "_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawset select " +
	"setmetatable string table tonumber tostring type unpack xpcall"

//go:embed globals.lua
var globalsSource string

// Main is the child: it answers requests until its input ends.
func Main() int {
	debug.SetMemoryLimit(MaxMemory / 2) // so that garbage is collected before it counts
	in, err := newInterpreter()
	if err != nil {
		return 1
	}
	for {
		var req request
		if json.UnmarshalDecode(in.requests, &req) != nil || json.MarshalEncode(in.responses, in.answer(req)) != nil {
			return 0
		}
	}
}

type interpreter struct {
	state     *lua.LState
	exports   *lua.LTable
	requests  *jsontext.Decoder
	responses *jsontext.Encoder
}

func newInterpreter() (*interpreter, error) {
	state := lua.NewState(lua.Options{SkipOpenLibs: true, RegistryMaxSize: 1 << 20, RegistryGrowStep: 1 << 14})
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	globals, names := state.G.Global, strings.Fields(allowed)
	globals.ForEach(func(name, _ lua.LValue) {
		if !slices.Contains(names, name.String()) {
			globals.RawSet(name, lua.LNil)
		}
	})
	if err := lua54.ExtendLibraries(state); err != nil {
		return nil, err
	}
	options := protocol.JSONOptions()
	in := &interpreter{state: state, requests: jsontext.NewDecoder(os.Stdin, options), responses: jsontext.NewEncoder(os.Stdout, options)}
	return in, lua54.Run(state, globalsSource, "globals.lua", lua54.NewLoader(state, in.compileModule))
}

// compileModule gets the source of the module that the Lua argument names from the parent.
func (in *interpreter) compileModule(state *lua.LState) (*lua.LFunction, error) {
	var file request
	err := cmp.Or(json.MarshalEncode(in.responses, response{RequiredModule: new(state.CheckString(1))}), json.UnmarshalDecode(in.requests, &file))
	if err != nil {
		return nil, err
	}
	if file.Fault != "" {
		return nil, errors.New(file.Fault)
	}
	return lua54.Compile(state, string(file.Source), file.Name)
}

func (in *interpreter) answer(req request) response {
	done := make(chan struct{})
	defer close(done)
	go enforceLimits(done)
	step := in.call
	if in.exports == nil {
		step = in.load
	}
	value, err := step(req)
	if raised, ok := errors.AsType[*lua.ApiError](err); ok {
		return response{Fault: cmp.Or(strings.TrimSpace(raised.Object.String()), "it raised an empty error")}
	} else if err != nil {
		return response{Fault: err.Error()}
	}
	return response{Value: value}
}

// load returns the names of the file's functions.
func (in *interpreter) load(req request) (jsontext.Value, error) {
	chunk, err := lua54.Compile(in.state, string(req.Source), req.Name)
	if err != nil {
		return nil, err
	}
	value, err := in.run(chunk)
	if err != nil {
		return nil, err
	}
	if in.exports, _ = value.(*lua.LTable); in.exports == nil {
		return nil, errors.New(req.Name + " must return a table of functions")
	}
	var names []string
	in.exports.ForEach(func(name, value lua.LValue) {
		if value.Type() == lua.LTFunction {
			names = append(names, name.String())
		}
	})
	slices.Sort(names)
	return protocol.Marshal(names)
}

func (in *interpreter) call(req request) (jsontext.Value, error) {
	args := make([]lua.LValue, len(req.Args))
	for i, arg := range req.Args {
		args[i] = luavalue.From(in.state, arg)
	}
	value, err := in.run(in.exports.RawGetString(req.Name), args...)
	if err != nil {
		return nil, err
	}
	return luavalue.JSON(value)
}

func (in *interpreter) run(function lua.LValue, args ...lua.LValue) (lua.LValue, error) {
	budget := newInstructionCounter()
	in.state.SetContext(budget)
	defer in.state.SetTop(0)
	err := in.state.CallByParam(lua.P{Fn: function, NRet: 1, Protect: true}, args...)
	return in.state.Get(-1), cmp.Or(err, budget.Err()) // a tail call of pcall hides the overrun
}
