package testgen

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/protocol"
)

// Call is an operation with decoded JSON arguments, in which a script.Variable may stand for a string.
type Call struct {
	Op   *protocol.Spec
	Args map[string]any
}

// Language is the language of a generated test, named by its file extension.
type Language string

// The languages.
const (
	Script     Language = ".tui"
	Go         Language = ".go"
	Python     Language = ".py"
	TypeScript Language = ".ts"
)

// method holds an operation's names in the libraries. TypeScript's is Python's in camel case.
type method struct {
	pythonName, goName string
	// These list keys of the arguments: the positional ones, and those that Python and TypeScript take as options.
	positional, options string
}

const (
	scopeKeys    = " pane focused border line selected region"
	locatorKeys  = "regex word full whitespace" + scopeKeys
	modifierKeys = " alt ctrl shift force"
)

func findMethod(op *protocol.Spec) (m method, ok bool) {
	m, ok = map[string]method{
		"type":             {"type", "Type", "text", "secret delay"},
		"submit":           {"submit", "Submit", "text", "secret delay"},
		"paste":            {"paste", "Paste", "text", "secret"},
		"write":            {"write", "Write", "data", "secret"},
		"exec":             {"exec", "Exec", "command", "check timeout"},
		"key.press":        {"press", "Press", "keys", ""},
		"key.down":         {"keyboard.down", "KeyDown", "keys", ""},
		"key.repeat":       {"keyboard.repeat", "KeyRepeat", "keys", ""},
		"key.up":           {"keyboard.up", "KeyUp", "keys", ""},
		"mouse.click":      {"mouse.click", "Click", "x y", "button clicks" + modifierKeys},
		"mouse.move":       {"mouse.move", "MouseMove", "x y", modifierKeys},
		"mouse.down":       {"mouse.down", "MouseDown", "x y", "button" + modifierKeys},
		"mouse.up":         {"mouse.up", "MouseUp", "x y", "button" + modifierKeys},
		"mouse.drag":       {"mouse.drag", "Drag", "x1 y1 x2 y2", "button" + modifierKeys},
		"click.text":       {"click", "", "text", "button clicks timeout" + modifierKeys},
		"resize":           {"resize", "Resize", "cols rows", ""},
		"signal":           {"signal", "Signal", "name", ""},
		"kill":             {"kill", "Kill", "", ""},
		"mark":             {"mark", "Mark", "label", ""},
		"wait.command":     {"wait_command", "WaitCommand", "", "timeout"},
		"wait.input":       {"wait_input", "WaitInput", "", "timeout"},
		"wait.idle":        {"wait_idle", "WaitIdle", "", "timeout mask" + scopeKeys},
		"wait.exit":        {"wait_exit", "WaitExit", "", "timeout"},
		"wait.ready":       {"wait_ready", "WaitReady", "", "timeout"},
		"wait.bell":        {"wait_bell", "WaitBell", "", "timeout"},
		"expect.text":      {"expect", "Expect", "text", "not new count timeout"},
		"expect.exit-code": {"expect_exit_code", "ExpectExitCode", "code", "timeout"},
		"expect.output":    {"expect_output", "ExpectOutput", "text", "regex not timeout"},
		"expect.title":     {"expect_title", "ExpectTitle", "text", "regex not timeout"},
		"expect.pane":      {"expect_pane", "ExpectPane", "title", "focused not timeout"},
		"expect.clean":     {"expect_clean", "ExpectClean", "", "timeout"},
		"expect.file":      {"expect_file", "ExpectFile", "path", "contains not absent snapshot mask timeout"},
		"expect.snapshot":  {"expect_snapshot", "ExpectSnapshot", "name", "mask styles include_colors include_style include_title timeout" + scopeKeys},
	}[op.Name]
	return m, ok
}

// codeWriter writes one test in a library's language.
type codeWriter struct {
	language Language
	// copiedRoot matches the absolute path of the directory that the test runs in a copy of. It may be nil.
	copiedRoot                                    *regexp.Regexp
	usesWorkspace, usesEnvironment, usesGoOptions bool
}

// FormatCode returns the source of a test that is to be saved in directory.
func (d *Draft) FormatCode(language Language, directory string, plan IsolationPlan, spawn Call) string {
	w := &codeWriter{language: language}
	if plan.root != "" {
		w.copiedRoot = regexp.MustCompile(regexp.QuoteMeta(plan.root) + `($|[^\w.-])`)
	}
	spawn.Args = removeDefaults(spawn)
	redactCredentials(spawn.Args)
	var paths []any
	for _, path := range plan.paths {
		paths = append(paths, path)
	}
	words := slices.DeleteFunc(regexp.MustCompile(`[\pL\pN]+`).FindAllString(d.name, -1), func(word string) bool { return word == "test" || word == "spec" })
	if len(words) == 0 {
		words = []string{"session"}
	}
	if language == Go {
		return w.formatGoTest(words, findGoPackage(directory), paths, spawn, d.calls)
	}
	return w.formatDynamicTest(words, paths, spawn, d.calls)
}

// removeDefaults returns a copy of a call's arguments without empty lists and default values.
func removeDefaults(call Call) map[string]any {
	args := map[string]any{}
	maps.Copy(args, call.Args)
	for _, p := range protocol.ParamsOf(call.Op.Args) {
		if list, isList := args[p.Key].([]any); isList && len(list) == 0 || !p.Positional && p.Default != "" && fmt.Sprint(args[p.Key]) == p.Default {
			delete(args, p.Key)
		}
	}
	return args
}

// redactCredentials masks the variables that `tui-test test` would mask by their names.
func redactCredentials(spawnArgs map[string]any) {
	for _, value := range slices.Concat(getList(spawnArgs, "env"), getList(spawnArgs, "args")) {
		if variable, ok := value.(script.Variable); ok && redact.IsCredentialName(variable.Name) {
			spawnArgs["redact"] = append(getList(spawnArgs, "redact"), script.Variable{Name: variable.Name})
		}
	}
}

func getList(args map[string]any, key string) []any {
	list, _ := args[key].([]any)
	return list
}

// takePositional removes the positional arguments of m from args, and formats them. A list is spread.
func (w *codeWriter) takePositional(call Call, m method, args map[string]any) (formatted []string, ok bool) {
	for _, p := range protocol.ParamsOf(call.Op.Args) {
		if _, isGiven := args[p.Key]; !isGiven && slices.Contains(strings.Fields(m.positional), p.Key) {
			if args[p.Key] = ""; p.IsNumeric() { // the wire omits zero values
				args[p.Key] = 0
			}
			if !p.Required && call.Op != protocol.Submit.Spec { // the call selects its target in another way
				return nil, false
			}
		}
	}
	for key := range strings.FieldsSeq(m.positional) {
		if list, isList := args[key].([]any); isList {
			formatted = append(formatted, w.formatValues(list)...)
		} else {
			formatted = append(formatted, w.formatValue(args[key]))
		}
		delete(args, key)
	}
	return formatted, true
}

func (w *codeWriter) formatValues(values []any) (formatted []string) {
	for _, value := range values {
		formatted = append(formatted, w.formatValue(value))
	}
	return formatted
}

// choose returns the spelling for the writer's language.
func (w *codeWriter) choose(goText, pythonText, typeScriptText string) string {
	return map[Language]string{Go: goText, Python: pythonText, TypeScript: typeScriptText}[w.language]
}

func (w *codeWriter) formatValue(value any) string {
	switch v := value.(type) {
	case expression:
		return string(v)
	case script.Variable:
		w.usesEnvironment = true
		variable := fmt.Sprintf(w.choose("os.Getenv(%q)", "os.environ[%q]", "process.env[%q]!"), v.Name)
		if v.Prefix == "" {
			return variable
		}
		return w.formatValue(v.Prefix) + " + " + variable
	case string:
		return w.formatString(v)
	case []any:
		return fmt.Sprintf(w.choose("[]string{%s}", "[%s]", "[%s]"), strings.Join(w.formatValues(v), ", "))
	case bool:
		return w.choose(fmt.Sprint(v), map[bool]string{true: "True", false: "False"}[v], fmt.Sprint(v))
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// expression is a value that is already source code.
type expression string

// formatString redirects absolute paths to the workspace's copy.
func (w *codeWriter) formatString(text string) string {
	var parts []string
	for w.copiedRoot != nil {
		match := w.copiedRoot.FindStringSubmatchIndex(text)
		if match == nil {
			break
		}
		if match[0] > 0 {
			parts = append(parts, w.quote(text[:match[0]]))
		}
		parts = append(parts, w.choose("workspace.WorkDirectory", "str(workspace.work_directory)", "workspace.workDirectory"))
		text, w.usesWorkspace = text[match[2]:], true
	}
	if text != "" || parts == nil {
		parts = append(parts, w.quote(text))
	}
	return strings.Join(parts, " + ")
}

func (w *codeWriter) quote(text string) string {
	if w.language != TypeScript {
		return strconv.Quote(text) // Python has the same escapes
	}
	quoted, _ := protocol.Marshal(text) // any string marshals
	return string(quoted)
}

func formatCall(function string, args ...string) string {
	return function + "(" + strings.Join(slices.DeleteFunc(args, func(arg string) bool { return arg == "" }), ", ") + ")"
}

func capitalizeAll(words []string) (joined string) {
	for _, word := range words {
		characters := []rune(word)
		joined += strings.ToUpper(string(characters[0])) + string(characters[1:])
	}
	return joined
}
