package repl

import (
	_ "embed"
	"fmt"
	"io"
	"os"

	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/sys/files"
)

//go:embed loader.lua
var loaderSource string

// installLanguage makes every way of loading code use the Lua 5.4 compiler.
func installLanguage(state *lua.LState) error {
	if err := lua54.ExtendLibraries(state); err != nil {
		return err
	}
	state.SetGlobal("loadstring", lua54.NewLoader(state, func(state *lua.LState) (*lua.LFunction, error) {
		return lua54.Compile(state, state.CheckString(1), state.OptString(2, "<string>"))
	}))
	state.SetGlobal("loadfile", lua54.NewLoader(state, func(state *lua.LState) (*lua.LFunction, error) {
		return compileFile(state, state.CheckString(1))
	}))
	return lua54.Run(state, loaderSource, "loader.lua")
}

func compileFile(state *lua.LState, path string) (*lua.LFunction, error) {
	var source []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		source, err = io.ReadAll(io.LimitReader(files.Decoded(file), lua54.MaxSourceBytes+1))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the script: %w", err)
	}
	return lua54.Compile(state, string(source), path)
}
