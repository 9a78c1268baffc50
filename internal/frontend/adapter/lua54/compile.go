// Package lua54 runs Lua 5.4 source on gopher-lua, which implements Lua 5.1. It
// has its own parser, which lowers the newer syntax and avoids the constructs that
// gopher-lua miscompiles, and it completes the standard library. Numbers stay
// floats, so integers are exact up to 2^53.
package lua54

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Version is the language that Compile accepts.
const Version = "Lua 5.4"

// Limits on one chunk.
const (
	MaxSourceBytes    = 1 << 20
	maxTokenCount     = 100_000 // gopher-lua panics at 131,072 jump labels in a function
	maxDistinctTokens = 10_000  // gopher-lua searches a function's constants linearly
	maxNesting        = 200     // of blocks and expressions, as in the reference implementation
	maxChainLength    = 1000    // of operators, calls, indexes or elseifs in a row, which also deepen the tree
)

// SyntaxError is a chunk that cannot be compiled.
type SyntaxError struct {
	Chunk   string
	Line    int
	Message string
	// Incomplete means that more input could make the chunk valid.
	Incomplete bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Chunk, e.Line, e.Message) }

// Compile returns source as a function. Any error is a *SyntaxError.
func Compile(state *lua.LState, source, chunkName string) (*lua.LFunction, error) {
	if len(source) > MaxSourceBytes {
		return nil, &SyntaxError{Chunk: chunkName, Line: 1, Message: fmt.Sprintf("the source is larger than the limit of %d MiB", MaxSourceBytes>>20)}
	}
	body, err := parseChunk(source, chunkName)
	if err != nil {
		return nil, err
	}
	lua.CompatVarArg = false // otherwise every vararg function has a local named arg
	// The chunk is a closure over applyOperator, so that it needs no global.
	prototype, err := lua.Compile([]ast.Stmt{
		&ast.LocalAssignStmt{Names: []string{operatorFunction}, Exprs: []ast.Expr{&ast.Comma3Expr{}}},
		&ast.ReturnStmt{Exprs: []ast.Expr{body}},
	}, chunkName)
	if compileError, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, &SyntaxError{Chunk: chunkName, Line: compileError.Line, Message: compileError.Message}
	} else if err != nil {
		return nil, &SyntaxError{Chunk: chunkName, Line: 1, Message: err.Error()}
	}
	if ctx := state.RemoveContext(); ctx != nil { // that of an earlier call may be done
		defer state.SetContext(ctx)
	}
	state.Push(state.NewFunctionFromProto(prototype))
	state.Push(state.NewFunction(applyOperator))
	if err := state.PCall(1, 1, nil); err != nil {
		return nil, &SyntaxError{Chunk: chunkName, Line: 1, Message: err.Error()}
	}
	defer state.Pop(1)
	return state.CheckFunction(-1), nil
}

// ContainsName reports whether source has name as an identifier, outside comments and strings.
func ContainsName(source, name string) (found bool) {
	defer recoverSyntaxError(new(error)) // Compile reports it
	scanner := newLexer(source, "")
	for next := scanner.scanToken(); next.kind != tokenEOF; next = scanner.scanToken() {
		if next.kind == tokenName && next.text == name {
			return true
		}
	}
	return false
}

// recoverSyntaxError stores the *SyntaxError that the lexer or the parser panicked with.
func recoverSyntaxError(err *error) {
	switch recovered := recover().(type) {
	case nil:
	case *SyntaxError:
		*err = recovered
	default:
		panic(recovered)
	}
}

// NewLoader returns a Lua function that returns the result of compile as load
// does: a chunk, or nil and a message.
func NewLoader(state *lua.LState, compile func(*lua.LState) (*lua.LFunction, error)) *lua.LFunction {
	return state.NewFunction(func(state *lua.LState) int {
		chunk, err := compile(state)
		if err != nil {
			state.Push(lua.LNil)
			state.Push(lua.LString(err.Error()))
			return 2
		}
		state.Push(chunk)
		return 1
	})
}
