package main

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"os/exec"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
)

func act(step string) string { return `act "steps":[{` + step + `}]` }

// mcpCalls are a tool and its arguments. An act also waits for the program to react and reports
// what changed, and long text is cut to 8 KB.
var mcpCalls = map[string]string{
	"open --restart --shell bash --cols {} --rows {}": `open "restart":true,"shell":"bash","size":"%dx%d"`,
	"run --restart termwright-probe textual-form":     `open "restart":true,"command":"termwright-probe textual-form"`,
	"run --restart sh -c {}":                          `open "restart":true,"command":"sh -c '%s'"`,
	"close":                                           `session "op":"close"`,
	"sessions":                                        `session "op":"list"`,

	"text":                 `read "format":"plain"`,
	"text --full":          `read "what":"history"`,
	"text --styles":        `read "format":"styles"`,
	"state":                `read "what":"state"`,
	"get output":           `read "what":"output"`,
	"get output --tail 10": `read "what":"output","tail":10`,
	"get program-log":      `read "what":"logs"`,
	"journal":              `read "what":"steps"`,
	"find text {}":         `read "target":%q`,
	"find text --regex {}": `read "target":"/%s/"`,
	"tree":                 `read "what":"tree"`,
	"tree --timeout 30000": act(`"expect":"role=checkbox","timeout":30000`),

	"get panes":                    `read "what":"panes"`,
	"expect pane {}":               act(`"expect":%q,"in":"panes"`),
	"expect text {} --pane {}":     act(`"expect":%q,"pane":%q`),
	"expect lines --line -2 {}":    act(`"lines":[%q],"line":-2`),
	"expect file {} --contains {}": act(`"file":%q,"value":%q`),

	"trace frame a.tuitrace": `read "trace":"a.tuitrace"`,
	"screenshot {}":          `session "op":"save","overwrite":true,"path":%q`,
	"trace save {}":          `session "op":"save","overwrite":true,"path":%q`,
	"save a.tui --force":     `session "op":"save","overwrite":true,"path":"a.tui"`,

	"expect text {}":       act(`"expect":%q`),
	"expect text --not {}": act(`"expect":%q,"not":true`),
	"expect output {}":     act(`"expect":%q,"in":"output"`),
	"expect title {}":      act(`"expect":%q,"in":"title"`),
	"wait command":         act(`"wait":"command"`),
	"wait idle":            act(`"wait":"idle"`),
	"wait ready":           act(`"wait":"ready"`),
	"wait bell":            act(`"wait":"bell"`),
	"wait exit":            act(`"wait":"exit"`),

	"submit {}":          act(`"submit":%q`),
	"exec {}":            act(`"submit":%q`),
	"type {}":            act(`"type":%q`),
	"write {}":           act(`"raw":%q`),
	"paste {}":           act(`"paste":%q`),
	"key press {}":       act(`"press":%q`),
	"resize {} {}":       act(`"resize":"%dx%d"`),
	"signal INT":         act(`"signal":"INT"`),
	"kill":               act(`"signal":"KILL"`),
	"mark here":          act(`"mark":"here"`),
	"click text {}":      act(`"click":%q`),
	"mouse click 1 1":    act(`"click":"@1,1"`),
	"mouse move 2 2":     act(`"hover":"@2,2"`),
	"mouse drag 1 1 5 1": act(`"drag":"@1,1","to":"@5,1"`),
	"mouse scroll up":    act(`"scroll":-3`),

	"fill {} --role textbox --name user": act(`"fill":"role=textbox name=user","value":%q`),
	"check --role checkbox":              act(`"check":"role=checkbox"`),
	"uncheck --role checkbox":            act(`"uncheck":"role=checkbox"`),
}

// mcp calls the server as a host does, on standard input and output.
func mcp(b *Bench) contender {
	ctx := context.Background()
	server := &sdk.CommandTransport{Command: exec.Command(b.Binary, "mcp")}
	host := Must(sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(ctx, server, nil))
	return contender{"MCP", newInProcessTimer(func(s step) func() {
		if s.Line == "paste --file {}" {
			s = do("paste {}", string(Must(os.ReadFile(pasteFile))))
		}
		tool, args, ok := strings.Cut(mcpCalls[s.Line], " ")
		if !ok {
			return nil
		}
		params := &sdk.CallToolParams{Name: tool, Arguments: jsontext.Value(`{"session":"mcp",` + fmt.Sprintf(args, s.Args...) + "}")}
		return func() {
			if result := Must(host.CallTool(ctx, params)); result.IsError {
				Check(fmt.Errorf("MCP's %s gave:\n%s", s.Line, result.Content[0].(*sdk.TextContent).Text))
			}
		}
	}), func() { _ = host.Close() }}
}
