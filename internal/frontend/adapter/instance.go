package adapter

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/frontend/adapter/sandbox"
	"tuitest.example/tui-test/protocol"
)

// The functions of a plugin that are not intents.
const (
	classifyFunction = "classify"
	replyFunction    = "reply"
	describeFunction = "describe"
	matcherSuffix    = "_matcher"
)

// instance is a plugin with a Lua state of its own.
type instance struct {
	*plugin
	lua         *sandbox.Module
	isPtywright bool
}

func (p *plugin) instantiate() (instance, error) {
	source, _ := p.sources.read(p.Entrypoint) // readPlugin cached it
	module, err := sandbox.Load(p.Entrypoint, source, p.readModule)
	if err == nil && cmp.Or(p.Kind, "adapter") == "adapter" && !slices.Contains(module.Functions, classifyFunction) {
		module.Close()
		err = errors.New("it has no function " + classifyFunction)
	}
	return instance{p, module, p.usesPtywrightAPI()}, p.wrapError("loading", err)
}

func (in instance) has(function string) bool { return slices.Contains(in.lua.Functions, function) }

func (in instance) call(function string, result any, args ...any) error {
	return in.wrapError(function, in.lua.Call(function, result, args...))
}

// listExports sorts the functions that callers may name.
func (in instance) listExports() (intents, matchers []string) {
	intents, matchers = []string{keyIntent}, []string{}
	for _, name := range in.lua.Functions {
		if strings.HasSuffix(name, matcherSuffix) {
			matchers = append(matchers, name)
		} else if !slices.Contains([]string{classifyFunction, replyFunction, describeFunction, keyIntent}, name) {
			intents = append(intents, name)
		}
	}
	slices.Sort(intents)
	return intents, matchers
}

// callExport calls a function that a caller chose from among those offered.
func (in instance) callExport(c protocol.PluginCall, kind string, offered []string, result any) error {
	if !slices.Contains(offered, c.Intent) {
		return protocol.Usagef("plugin '%s' has no %s '%s'; it has [%s]", in.Name, kind, c.Intent, strings.Join(offered, ", "))
	}
	if c.Params == nil {
		c.Params = map[string]any{}
	}
	return in.call(c.Intent, result, c.Params)
}

func (p *plugin) describe() (protocol.PluginDescription, error) {
	d := protocol.PluginDescription{Plugin: p.Name, Manifest: p.Manifest}
	in, err := p.instantiate()
	if err != nil {
		return d, err
	}
	defer in.lua.Close()
	var declared struct {
		Intents, States []declaredName
		WaitMatchers    []declaredName `json:"wait_matchers"`
	}
	if in.has(describeFunction) {
		err = in.call(describeFunction, &declared)
	}
	intents, matchers := in.listExports()
	d.Intents, d.WaitMatchers = listNames(declared.Intents, intents), listNames(declared.WaitMatchers, matchers)
	d.States = listNames(declared.States, []string{})
	return d, err
}

// declaredName is an entry in the result of describe: "name", or {name = "name"}.
type declaredName struct{ Name string }

// UnmarshalJSON implements json.Unmarshaler.
func (n *declaredName) UnmarshalJSON(data []byte) error {
	if protocol.Unmarshal(data, &n.Name) == nil {
		return nil
	}
	return protocol.Unmarshal(data, (*struct{ Name string })(n))
}

func listNames(declared []declaredName, defaultNames []string) (names []string) {
	if declared == nil {
		return defaultNames
	}
	for _, entry := range declared {
		names = append(names, entry.Name)
	}
	return names
}
