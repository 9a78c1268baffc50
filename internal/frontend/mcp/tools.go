package mcp

import (
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/protocol"
)

// A model reads all of this in every conversation, so the descriptions are
// short. The schemas use only the keywords that every host understands.

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

type fields = map[string]schema

func text(about string) schema    { return schema{Type: "string", Description: about} }
func number(about string) schema  { return schema{Type: "integer", Description: about} }
func boolean(about string) schema { return schema{Type: "boolean", Description: about} }

func list(about string, of schema) schema {
	return schema{Type: "array", Description: about, Items: &of}
}

func oneOf(about, values string) schema {
	return schema{Type: "string", Description: about, Enum: strings.Fields(values)}
}

func object(properties fields, required ...string) schema {
	return schema{Type: "object", Properties: properties, Required: required}
}

type toolSpec struct {
	*sdk.Tool
	run func(*call) error
}

func listAllTools() []toolSpec {
	session := text("")
	failure := object(fields{"kind": text(""), "reason": text(""), "step": number("")})
	output := object(fields{"text": text(""), "exit_code": number(""), "revision": text(""), "error": failure}, "text")
	spec := func(name, about string, input schema, run func(*call) error) toolSpec {
		// A program in a terminal can do anything; the session tool acts only on this machine.
		annotations := &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(name != "session")}
		return toolSpec{&sdk.Tool{Name: name, Description: about, InputSchema: input, OutputSchema: output, Annotations: annotations}, run}
	}
	read := spec("read", "Read a session or a saved trace. Not needed after act.", object(fields{
		"session": session,
		"what": oneOf("screen by default; output: the last command's; tree: roles and refs, from a Termwright probe",
			"screen changes history output find panes tree state steps logs sessions"),
		"since":  text("for changes: a rev, or a trace's moment; by default your last answer"),
		"target": text("for find and tree; as in act"),
		"region": text("X,Y,W,H"), "pane": text(""),
		"mask":   list("regexes to mask", text("")),
		"format": oneOf("brief by default", "brief plain styles ansi png"),
		"grep":   text("regex for lines"), "context": number(""),
		"from": number("first line, from 1"), "tail": number(""), "max_bytes": number("8192 by default"),
		"trace": text("a .tuitrace or .twtrace"),
		"at":    text("its moment: ms, step:N, before:N or a mark; by default the failure"),
	}), bindTool((*call).read))
	read.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	read.OutputSchema = nil // a schema would require structured content beside an image

	return []toolSpec{
		spec("act", "Send input to a terminal and get the result. Opens a shell if there is no session. "+
			"Runs the steps in order, each once the program has reacted to the one before, and stops at a failure; a non-zero exit code is not one. "+
			"Returns when the command ends or the program wants input: a shell command's exit code and output, or else the rows changed since your last answer, as ROW|text or «row N»text. "+
			"«inverse», «dim», «red», «on blue», «121» (a palette colour) tag highlighted text up to «/» or the row's end. With no steps it waits for more. "+
			"To start a server, follow submit with expect. Commands are tracked inside ssh, sudo, tmux and nested shells too.\n"+
			`A TARGET is text on the screen, /regex/, @X,Y (from 0), text="OK" nth=1, or from the tree ref=w3@1 or role=button name="Save" (also testid=, state=; nest with >>).`,
			object(fields{
				"session": session,
				"steps": list("each has one verb", object(fields{
					"submit": text("type a line, then Enter"),
					"type":   text(""),
					"press":  text("keys, such as: Escape g g Ctrl+W Down F6 Enter"),
					"paste":  text(""),
					"raw":    text("bytes, as they are"),
					"secret": boolean("mask this text everywhere"),
					"expect": text("wait for a TARGET"), "not": boolean("to be absent"), "for": number("ms to keep holding"),
					"in":     oneOf("if not the screen", "history stream output title panes"),
					"region": text("X,Y,W,H"),
					"pane":   text("or a box's title"), "focused": boolean(""),
					"line": number("from 0"), "selected": boolean(""), "word": boolean(""),
					"lines": list("expect one per non-blank line", text("")),
					"file":  text("expect it, containing value"),
					"wait":  oneOf("", "command exit idle ready bell"),
					"click": text("TARGET"), "button": text(""), "count": number(""),
					"hover": text("TARGET"),
					"drag":  text("TARGET"), "to": text("TARGET"),
					"scroll": number("wheel notches; negative is up"), "on": text("TARGET"),
					"fill": text("tree TARGET"), "value": text(""),
					"check": text("tree TARGET"), "uncheck": text(""),
					"resize": text("COLSxROWS"),
					"signal": text("INT, TERM, KILL..."),
					"sleep":  number("ms"),
					"mark":   text("trace label"),
				})),
				"timeout": number("ms per step (10000); a command then keeps running"),
				"show":    oneOf("changes by default", "changes screen none"),
				"format":  oneOf("plain has no tags", "brief plain"),
				"grep":    text("regex for output lines"), "tail": number("last lines"),
			}), bindTool((*call).act)),
		spec("open", "Start a program or a shell, and get its first screen.", object(fields{
			"session": text(`"default" unless named, in every tool`),
			"command": text("program and arguments, run without a shell; omit for a shell"),
			"shell":   text("bash, zsh, fish, pwsh..."),
			"cwd":     text(""), "env": list("KEY=VALUE, or KEY to unset", text("")),
			"size":    text("80x30 by default"),
			"restart": boolean("replace a live session"), "no_rc": boolean("skip start-up files"),
			"timeout": number("ms to wait for it to want input or end (10000); for a server give 0, then expect"),
		}), bindTool((*call).open)),
		read,
		spec("session", "List sessions, close one, or save it: as a test (.tui), trace (.tuitrace), recording (.cast) or image (.png, .svg).", object(fields{
			"op": oneOf("", "list close save"), "session": session, "path": text(""), "overwrite": boolean(""),
		}, "op"), bindTool((*call).manageSession)),
		spec("test", "Run .tui tests (a tui-test command per line), or a Markdown file's console examples. A failure names a trace for read.", object(fields{
			"paths": list("files or directories", text("")), "filter": text("regex"), "update": boolean("write snapshots"),
			"explore":  text("a command or .tui to fuzz, sandboxed, on copies of paths; writes a test per bug"),
			"duration": number("ms"), "seed": number(""), "max_findings": number(""), "never": list("banned text", text("")),
		}), bindTool((*call).test)),
	}
}

// Tools describes every tool, as a client sees it.
func Tools() (tools []*sdk.Tool) {
	for _, t := range listAllTools() {
		tools = append(tools, t.Tool)
	}
	return tools
}

// chooseTools reads names of tools, or of the sets core and all.
func chooseTools(caps string) ([]toolSpec, error) {
	tools, selected := listAllTools(), map[string]bool{}
	for name := range strings.SplitSeq(caps, ",") {
		name = strings.TrimSpace(name)
		if name != "all" && name != "core" && !slices.ContainsFunc(tools, func(t toolSpec) bool { return t.Name == name }) {
			return nil, protocol.Usagef("invalid value '%s' for --caps: expected all, core, act, open, read, session or test", name)
		}
		selected[name] = true
	}
	return slices.DeleteFunc(tools, func(t toolSpec) bool {
		return !selected["all"] && !selected[t.Name] && (!selected["core"] || t.Name == "test")
	}), nil
}
