package tools

import (
	"cmp"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/protocol"
)

func TestEveryOperationHasHelpAndAHandler(t *testing.T) {
	engine := engine.NewManager(engine.Options{})
	for _, op := range protocol.Specs() {
		if op.Help == "" || protocol.Lookup(op.Name) != op {
			t.Errorf("%s has no help, or shares its name", op.Name)
		}
		for _, p := range protocol.ParamsOf(op.Args) {
			if p.Help == "" {
				t.Errorf("%s: %s has no help", op.Name, p.Label())
			}
		}
		if family, _, _ := strings.Cut(op.Name, "."); op.WireOnly && slices.Contains([]string{"server", "adapter", "plugin", "report", "hold"}, family) { // a server's own, and tested there
			continue
		}
		if _, isTranslated := reflect.New(op.Args).Interface().(protocol.QueryCommand); isTranslated {
			continue
		}
		command := cli.Command{Op: op}
		// The engine looks for a handler first, then refuses the empty session name.
		err := engine.Call(t.Context(), &protocol.Request{Op: op, Args: reflect.New(op.Args).Interface()}, nil)
		if served := strings.HasPrefix(err.Error(), "invalid session name"); command.IsTool() && handlers[op] == nil || !op.Local && !served {
			t.Errorf("%s has no handler", op.Name)
		}
	}
}

// getListedArgs returns what agent-context says that an operation takes.
func getListedArgs(t *testing.T, op *protocol.Spec) []listedArg {
	node := &listedCommand{Subcommands: buildAgentContext()["commands"].(map[string]*listedCommand)}
	for word := range strings.SplitSeq(op.Name, ".") {
		if node = node.Subcommands[word]; node == nil {
			t.Fatalf("%s is not listed", op.Command())
		}
	}
	return node.Args
}

// getSampleValue returns an argument as a user might, going only by its listing.
func getSampleValue(arg listedArg, flag string) []string {
	value := "1"
	if arg.Values != nil {
		value = arg.Values[0]
	}
	switch {
	case arg.Positional:
		return []string{value}
	case arg.Type == "bool":
		return []string{flag}
	}
	return []string{flag + "=" + value}
}

func TestEveryFlagIsListedAndParses(t *testing.T) {
	for _, op := range cli.ListOperations(nil) {
		listed, params := getListedArgs(t, op), protocol.ParamsOf(op.Args)
		var required []string
		for _, arg := range listed {
			if _, isText := reflect.New(op.Args).Interface().(protocol.TextProvider); arg.Required || arg.Positional && isText {
				required = append(required, getSampleValue(arg, "")...)
			}
		}
		for _, p := range params {
			if p.Flags == nil {
				continue
			}
			i := slices.IndexFunc(listed, func(arg listedArg) bool { return arg.Long == p.Label() })
			if i < 0 || cli.FindFlag(cli.GetGlobalParams(), p.Label()) != nil {
				t.Errorf("%s %s is not listed, or is also a global flag", op.Command(), p.Label())
				continue
			}
			line := strings.Fields(op.Command())
			if j := slices.IndexFunc(listed, func(arg listedArg) bool { return arg.Long == "--"+p.Requires }); j >= 0 {
				line = append(line, getSampleValue(listed[j], listed[j].Long)...)
			}
			for _, flag := range []string{listed[i].Long, cmp.Or(listed[i].Short, listed[i].Long)} {
				words := slices.Concat(line, getSampleValue(listed[i], flag), required)
				cmd, err := cli.Parse(words)
				if outOfRange := err != nil && strings.Contains(err.Error(), "expected at least"); !outOfRange && (err != nil || p.Field(cmd.Args).IsZero()) {
					t.Errorf("%q did not set %s: %v", words, p.Label(), err)
				}
			}
		}
		for _, arg := range listed {
			if !arg.Positional && cli.FindFlag(params, arg.Long) == nil {
				t.Errorf("%s lists %s, which it does not take", op.Command(), arg.Long)
			}
		}
	}
}

func TestResultKeysAreSorted(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		if seen[typ] || typ.Implements(reflect.TypeFor[json.Marshaler]()) {
			return
		}
		switch seen[typ] = true; typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			check(typ.Elem())
		case reflect.Struct:
			var keys []string
			for _, p := range protocol.ParamsOf(typ) {
				if p.Key != "" {
					keys = append(keys, p.Key)
					check(p.Type)
				}
			}
			if !slices.IsSorted(keys) {
				t.Errorf("the keys of %s are not in order: %v", typ, keys)
			}
		}
	}
	for _, op := range cli.ListOperations(nil) {
		check(op.Result)
	}
}
