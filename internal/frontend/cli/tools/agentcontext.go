package tools

import (
	"context"
	"reflect"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/synopsis"
	"tuitest.example/tui-test/internal/frontend/mcp"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.AgentContext, func(_ context.Context, in *invocation, _ *protocol.None) error {
		return in.PrintJSON(buildAgentContext(), true)
	})
}

type listedCommand struct {
	About       string                    `json:"about,omitempty"`
	Args        []listedArg               `json:"args,omitempty"`
	Subcommands map[string]*listedCommand `json:"subcommands,omitempty"`
}

type listedArg struct {
	Default    string   `json:"default,omitempty"`
	Help       string   `json:"help,omitempty"`
	Long       string   `json:"long,omitempty"`
	Name       string   `json:"name"`
	Positional bool     `json:"positional,omitempty"`
	Repeatable bool     `json:"repeatable,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Short      string   `json:"short,omitempty"`
	Type       string   `json:"type"`
	Values     []string `json:"values,omitempty"`
}

func buildAgentContext() map[string]any {
	var root listedCommand
	for _, op := range cli.ListOperations(nil) {
		node := &root
		for word := range strings.SplitSeq(op.Name, ".") {
			if node.Subcommands == nil {
				node.Subcommands = map[string]*listedCommand{}
			}
			if node.Subcommands[word] == nil {
				node.Subcommands[word] = &listedCommand{}
			}
			node = node.Subcommands[word]
		}
		node.About, node.Args = op.Help, listArgs(protocol.ParamsOf(op.Args))
	}
	exits := map[string]string{}
	for code, exit := range protocol.Exits() {
		exits[strconv.Itoa(code)] = exit.Help
	}
	return map[string]any{
		"about": cli.About, "commands": root.Subcommands, "exit_codes": exits, "global_flags": listArgs(cli.GetGlobalParams()),
		"mcp_tools": mcp.Tools(), "name": "tui-test", "schema_version": "1", "version": protocol.Version,
	}
}

func listArgs(params []protocol.Param) (args []listedArg) {
	for _, p := range params {
		arg := listedArg{
			Default: p.Default, Help: p.Help, Name: p.Listed, Values: p.Enum,
			Positional: p.Positional, Repeatable: p.IsRepeatable(), Required: p.Required,
		}
		for _, flag := range synopsis.ListSpellings(&p) {
			if !strings.HasPrefix(flag, "--") {
				arg.Short = flag
			} else if arg.Long == "" {
				arg.Long = flag
			}
		}
		if p.IsSwitch() {
			arg.Values = []string{"true", "false"}
		}
		switch {
		case p.Type.Kind() == reflect.Bool:
			arg.Type = "bool"
		case arg.Values != nil:
			arg.Type = "enum"
		case p.Positional:
			arg.Type = "value"
		default:
			arg.Type = "string"
		}
		if p.Positional || p.Flags != nil {
			args = append(args, arg)
		}
	}
	return args
}
