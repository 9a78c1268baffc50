package cli

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/frontend/cli/synopsis"
	"tuitest.example/tui-test/protocol"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/commands.md")

const (
	referencePath   = "../../../docs/commands.md"
	referenceMarker = "<!-- `make generate` writes the rest of this page from the declarations in protocol/. -->\n"
)

func TestReference(t *testing.T) {
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	prose, generated, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), referenceMarker)
	switch expected := newReference().String(); {
	case *update:
		if err := os.WriteFile(referencePath, []byte(prose+referenceMarker+expected), 0o666); err != nil {
			t.Fatal(err)
		}
	case generated != expected:
		t.Error("docs/commands.md is out of date; run `make generate`")
	}
}

// reference lists the commands. Flags that several of them get from one struct
// are described once, under that struct's name.
type reference struct {
	users  map[reflect.Type]int
	flags  map[reflect.Type][]protocol.Param
	owners []reflect.Type // in order of appearance
}

// forEachFlag visits an operation's flags, with the struct that declares each.
func forEachFlag(op *protocol.Spec, visit func(owner reflect.Type, p protocol.Param)) {
	fields := slices.DeleteFunc(reflect.VisibleFields(op.Args), func(f reflect.StructField) bool { return f.Anonymous || !f.IsExported() })
	for i, p := range protocol.ParamsOf(op.Args) {
		owner := op.Args
		if path := fields[i].Index; len(path) > 1 {
			owner = op.Args.FieldByIndex(path[:len(path)-1]).Type
		}
		if p.Flags != nil {
			visit(owner, p)
		}
	}
}

func newReference() *reference {
	r := &reference{users: map[reflect.Type]int{}, flags: map[reflect.Type][]protocol.Param{}}
	for _, op := range ListOperations(nil) {
		own := map[reflect.Type][]protocol.Param{}
		forEachFlag(op, func(owner reflect.Type, p protocol.Param) {
			if own[owner] = append(own[owner], p); !slices.Contains(r.owners, owner) {
				r.owners = append(r.owners, owner)
			}
		})
		for owner, flags := range own {
			r.users[owner]++
			r.flags[owner] = flags
		}
	}
	return r
}

func (r *reference) isSet(owner reflect.Type) bool {
	return r.users[owner] > 1 && len(r.flags[owner]) > 2
}

func (r *reference) isCommon(owner reflect.Type) bool { return r.users[owner] > 2 && !r.isSet(owner) }

// setName turns a type's name into words, as in "Pane scope flags".
func setName(owner reflect.Type) string {
	name := strings.TrimSuffix(strings.TrimSuffix(owner.Name(), "Args"), "Options")
	words := regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(name, " $0")
	return words[:1] + strings.ToLower(words[1:]) + " flags"
}

func formatCell(text string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "__", `\_\_`).Replace(text)
}

func (r *reference) row(op *protocol.Spec) string {
	lines, shared := []string{formatCell(op.Help)}, []string(nil)
	for _, p := range protocol.ParamsOf(op.Args) {
		if p.Positional && (p.Enum != nil || p.Default != "") {
			lines = append(lines, fmt.Sprintf("`%s` %s", p.Label(), formatCell(synopsis.FormatParamHelp(&p))))
		}
	}
	forEachFlag(op, func(owner reflect.Type, p protocol.Param) {
		switch link := fmt.Sprintf("[%s](#%s)", setName(owner), strings.ToLower(strings.ReplaceAll(setName(owner), " ", "-"))); {
		case r.isCommon(owner) && p.Label() == "--timeout" && op.Timeout != "":
			shared = append(shared, fmt.Sprintf("`--timeout` (%s)", op.Timeout))
		case r.isCommon(owner):
			shared = append(shared, "`"+p.Label()+"`")
		case !r.isSet(owner):
			lines = append(lines, fmt.Sprintf("`%s` %s", synopsis.FormatParam(&p), formatCell(synopsis.FormatParamHelp(&p))))
		case !slices.Contains(shared, link):
			shared = append(shared, link)
		}
	})
	return fmt.Sprintf("| `%s` | %s | %s |\n", synopsis.FormatCommand(op), strings.Join(lines, "<br>"), strings.Join(shared, ", "))
}

func (r *reference) String() string {
	var b strings.Builder
	for _, group := range splitByGroup(ListOperations(nil)) {
		fmt.Fprintf(&b, "\n## %s\n\n| Command | What it does, and its own flags | Shared flags |\n|---|---|---|\n", group[0].Group)
		for _, op := range group {
			b.WriteString(r.row(op))
		}
	}
	table := func(title string, flags []protocol.Param) {
		fmt.Fprintf(&b, "\n### %s\n\n| Flag | Meaning |\n|---|---|\n", title)
		for _, p := range flags {
			fmt.Fprintf(&b, "| `%s` | %s |\n", synopsis.FormatParam(&p), formatCell(synopsis.FormatParamHelp(&p)))
		}
	}
	b.WriteString("\n## Shared flags\n")
	table("Global flags", GetGlobalParams())
	var common []protocol.Param
	for _, owner := range r.owners {
		if r.isSet(owner) {
			table(setName(owner), r.flags[owner])
		} else if r.isCommon(owner) {
			common = append(common, r.flags[owner]...)
		}
	}
	table("Single flags", common)
	b.WriteString("\n## Timeouts\n\n| Class | Default |\n|---|---|\n")
	for _, class := range protocol.TimeoutClasses() {
		fmt.Fprintf(&b, "| %s | %d ms |\n", class, class.DefaultMillis())
	}
	b.WriteString("\n## Exit codes\n\n| Code | `kind` | Meaning |\n|---|---|---|\n")
	for code, exit := range protocol.Exits() {
		fmt.Fprintf(&b, "| %d | %s | %s |\n", code, exit.Kind, exit.Help)
	}
	return b.String()
}
