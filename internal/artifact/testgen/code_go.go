package testgen

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const goLibraryPath = "tuitest.example/tui-test/tuitest"

// findGoPackage returns the name of the external test package for a directory.
func findGoPackage(directory string) string {
	entries, _ := os.ReadDir(directory) // it may not exist yet
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != string(Go) {
			continue
		}
		source, _ := files.ReadText(filepath.Join(directory, entry.Name()))
		if match := regexp.MustCompile(`(?m)^package (\pL[\pL\pN_]*)`).FindStringSubmatch(source); match != nil && !strings.Contains(source, "//go:build ignore") {
			return strings.TrimSuffix(match[1], "_test") + "_test"
		}
	}
	return "main_test"
}

func (w *codeWriter) formatGoTest(nameWords []string, packageName string, paths []any, spawn Call, calls []Call) string {
	args := spawn.Args
	function, spawnArgs := "must.Open", []string{"t"}
	if spawn.Op == protocol.Run.Spec {
		function, spawnArgs = "must.Run", append(spawnArgs, w.formatValue(append([]any{args["program"]}, getList(args, "args")...)))
		delete(args, "program")
		delete(args, "args")
	}
	if args["cols"] != nil && args["rows"] != nil {
		spawnArgs = append(spawnArgs, formatCall("tuitest.Size", w.formatValue(args["cols"]), w.formatValue(args["rows"])))
		delete(args, "cols")
		delete(args, "rows")
	}
	statements := []string{"term := " + formatCall(function, append(spawnArgs, w.formatGoOptions(args)...)...)}
	for _, call := range calls {
		statements = append(statements, w.formatGoCall(call))
	}
	if len(calls) == 0 {
		statements[0] = strings.TrimPrefix(statements[0], "term := ")
	}
	isolate := formatCall("must.Isolate", "t", w.formatValue(paths))
	if w.usesWorkspace {
		isolate = "workspace := " + isolate
	}
	imports := []string{`"testing"`, "", strconv.Quote(goLibraryPath + "/must")}
	if w.usesGoOptions || slices.ContainsFunc(spawnArgs, func(arg string) bool { return strings.HasPrefix(arg, "tuitest.") }) {
		imports = slices.Insert(imports, 2, strconv.Quote(goLibraryPath))
	}
	if w.usesEnvironment {
		imports = slices.Insert(imports, 0, `"os"`)
	}
	return fmt.Sprintf("package %s\n\nimport (\n\t%s\n)\n\nfunc Test%s(t *testing.T) {\n\t%s\n\t%s\n}\n", packageName,
		strings.Replace(strings.Join(imports, "\n\t"), "\n\t\n", "\n\n", 1), capitalizeAll(nameWords), isolate, strings.Join(statements, "\n\t"))
}

func (w *codeWriter) formatGoCall(call Call) string {
	args := removeDefaults(call)
	if m, ok := findMethod(call.Op); ok && m.goName != "" {
		// Methods that Python returns no options have none in Go either.
		if positional, ok := w.takePositional(call, m, args); ok && (m.options != "" || len(args) == 0) {
			return formatCall("term."+m.goName, append(positional, w.formatGoOptions(args)...)...)
		}
	}
	return formatCall("term.Call", append([]string{w.quote(call.Op.Name)}, w.formatGoOptions(removeDefaults(call))...)...)
}

func (w *codeWriter) formatGoOptions(args map[string]any) (options []string) {
	names := map[string]string{
		"regex": "Regex", "not": "Not", "new": "New", "stream": "Stream", "full": "Full", "word": "Word", "secret": "Secret", "check": "Check",
		"focused": "Focused", "selected": "Selected", "absent": "Absent", "styles": "Styles", "no_rc": "NoRC", "pane": "Pane", "mask": "Mask",
		"contains": "Contains", "snapshot": "Snapshot", "shell": "Shell", "cwd": "Dir", "env": "Env", "redact": "Redact", "count": "Count",
	}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		w.usesGoOptions = true
		value, function := args[key], "tuitest."+names[key]
		switch list, isList := value.([]any); {
		case key == "region":
			options = append(options, formatCall("tuitest.Region", strings.Split(fmt.Sprint(value), ",")...))
		case names[key] == "" || value == false || key == "regex" && isList:
			options = append(options, formatCall("tuitest.With", w.quote(key), w.formatValue(value)))
		case value == true:
			options = append(options, formatCall(function))
		case isList:
			options = append(options, formatCall(function, w.formatValues(list)...))
		default:
			options = append(options, formatCall(function, w.formatValue(value)))
		}
	}
	return options
}
