package testgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

// The Python and TypeScript libraries have one API in two spellings, so this file writes both.

const pythonTemplate = `%sfrom tui_test.pytest_plugin import Tui


def test_%s(tui: Tui) -> None:
    %s
`

const typeScriptTemplate = `import { test as base } from "vitest";
import { fixtures, type Terminals } from "brisk-tui-test/test";

const test = base.extend<{ tui: Terminals }>(fixtures);

test(%s, { timeout: 60_000 }, async ({ tui }) => {
  %s;
});
`

func (w *codeWriter) formatDynamicTest(nameWords []string, paths []any, spawn Call, calls []Call) string {
	await, declare := w.choose("", "", "await "), w.choose("", "", "const ")
	statements := []string{declare + "term = " + await + w.formatSpawn(spawn)}
	for _, call := range calls {
		statements = append(statements, await+w.formatDynamicCall(call))
	}
	isolate := await + formatCall("tui.isolate", w.formatArgumentList(paths)...)
	if w.usesWorkspace {
		isolate = declare + "workspace = " + isolate
	}
	statements = slices.Insert(statements, 0, isolate)
	if w.language == TypeScript {
		return fmt.Sprintf(typeScriptTemplate, w.quote(strings.Join(nameWords, " ")), strings.Join(statements, ";\n  "))
	}
	var imports string
	if w.usesEnvironment {
		imports = "import os\n\n"
	}
	return fmt.Sprintf(pythonTemplate, imports, strings.Join(nameWords, "_"), strings.Join(statements, "\n    "))
}

// formatArgumentList formats values that Python takes as separate arguments, and TypeScript as an array.
func (w *codeWriter) formatArgumentList(values []any) []string {
	if w.language == Python {
		return w.formatValues(values)
	}
	return []string{w.formatValue(values)}
}

func (w *codeWriter) formatSpawn(spawn Call) string {
	options, timeouts, environment := map[string]any{}, map[string]any{}, map[string]any{}
	for key, value := range spawn.Args {
		switch class, isTimeout := strings.CutPrefix(key, "timeout_"); {
		case isTimeout:
			timeouts[class] = value
		case key == "redact_pattern":
			options["redact_patterns"] = value
		case key == "no_wait_ready":
			options["wait_ready"] = false
		case slices.Contains(strings.Fields("shell no_rc backend cols rows cwd unset_env wait_ready redact"), key): // the rest do not affect the program
			options[key] = value
		}
	}
	for _, entry := range getList(spawn.Args, "env") {
		if variable, ok := entry.(script.Variable); ok {
			environment[strings.TrimSuffix(variable.Prefix, "=")] = script.Variable{Name: variable.Name}
		} else {
			name, value, _ := strings.Cut(fmt.Sprint(entry), "=")
			environment[name] = value
		}
	}
	for key, fields := range map[string]map[string]any{"timeouts": timeouts, "env": environment} {
		if len(fields) > 0 {
			options[key] = expression(w.formatMapping(fields))
		}
	}
	if w.language == TypeScript {
		options["snapshot_directories"] = expression("[import.meta.dirname]")
	}
	if spawn.Op == protocol.Open.Spec {
		return formatCall("tui.open", w.formatOptions(options))
	}
	return formatCall("tui.run", slices.Concat([]string{w.formatValue(spawn.Args["program"])}, w.formatArgumentList(getList(spawn.Args, "args")), []string{w.formatOptions(options)})...)
}

// formatDynamicCall calls an operation by its wire name if no method takes all of its arguments.
func (w *codeWriter) formatDynamicCall(call Call) string {
	if m, ok := findMethod(call.Op); ok {
		args, receiver := removeDefaults(call), "term"
		positional, ok := w.takePositional(call, m, args)
		if call.Op == protocol.ExpectText.Spec || call.Op == protocol.ClickText.Spec {
			receiver, positional = formatCall("term."+w.convertName("get_by_text"), append(positional, w.formatOptions(takeKeys(args, locatorKeys)))...), nil
			ok = ok && call.Args["text"] != nil
		}
		if options := takeKeys(args, m.options); ok && len(args) == 0 {
			return formatCall(receiver+"."+w.convertName(m.pythonName), append(positional, w.formatOptions(options))...)
		}
	}
	return formatCall("term.call", w.quote(call.Op.Name), w.choose("", "**", "")+w.formatMapping(removeDefaults(call)))
}

// takeKeys moves the entries with the listed keys out of args.
func takeKeys(args map[string]any, keys string) map[string]any {
	taken := map[string]any{}
	for key := range strings.FieldsSeq(keys) {
		if value, ok := args[key]; ok {
			taken[key] = value
			delete(args, key)
		}
	}
	return taken
}

// convertName converts a name in snake case to the language's convention.
func (w *codeWriter) convertName(name string) string {
	words := strings.Split(name, "_")
	if name == "not" {
		return w.choose("", "not_", name)
	}
	return w.choose("", name, words[0]+capitalizeAll(words[1:]))
}

func (w *codeWriter) formatOptions(options map[string]any) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		value := w.formatValue(options[key])
		if numbers := strings.Split(fmt.Sprint(options[key]), ","); key == "region" && len(numbers) == 4 {
			value = fmt.Sprintf(w.choose("", "(%s, %s, %s, %s)", "{ x: %s, y: %s, w: %s, h: %s }"), numbers[0], numbers[1], numbers[2], numbers[3])
		}
		entries = append(entries, w.convertName(key)+w.choose("", "=", ": ")+value)
	}
	if w.language == Python || entries == nil {
		return strings.Join(entries, ", ")
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

func (w *codeWriter) formatMapping(fields map[string]any) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		entries = append(entries, w.quote(key)+": "+w.formatValue(fields[key]))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}
