// Package luavalue converts values between Lua and JSON.
package luavalue

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/protocol"
)

const maxDepth = 64

// From returns the Lua form of a value as encoding/json decodes it into an any.
func From(state *lua.LState, value any) lua.LValue {
	switch v := value.(type) {
	case bool:
		return lua.LBool(v)
	case float64:
		return lua.LNumber(v)
	case string:
		return lua.LString(v)
	case []any:
		list := state.CreateTable(len(v), 0)
		for i, item := range v {
			list.RawSetInt(i+1, From(state, item))
		}
		return list
	case map[string]any:
		table := state.CreateTable(0, len(v))
		for key, item := range v {
			table.RawSetString(key, From(state, item))
		}
		return table
	}
	return lua.LNil
}

// JSON encodes a Lua value. An empty table is null, as it could be a list or an
// object; a userdata is the Go value that it holds.
func JSON(value lua.LValue) (jsontext.Value, error) {
	plain, err := toGo(value, 0)
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(plain)
}

func toGo(value lua.LValue, depth int) (any, error) {
	switch v := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool, lua.LNumber, lua.LString:
		return v, nil
	case *lua.LUserData:
		return v.Value, nil
	case *lua.LTable:
		if depth == maxDepth {
			return nil, fmt.Errorf("a table holds itself, or is nested more than %d deep", maxDepth)
		}
		return tableToGo(v, depth+1)
	}
	return nil, fmt.Errorf("a %s cannot be sent as data", value.Type())
}

func tableToGo(table *lua.LTable, depth int) (any, error) {
	var list []any
	object := map[string]any{}
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		item, err := toGo(value, depth)
		if err != nil {
			return nil, err
		}
		if key == lua.LNumber(len(list)+1) {
			list = append(list, item)
		} else {
			object[key.String()] = item
		}
	}
	switch {
	case len(object) == 0:
		return list, nil
	case list != nil:
		return nil, errors.New("a table must be a list without gaps, or have only named keys")
	}
	return object, nil
}
