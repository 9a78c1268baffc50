package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const mustHead = `// %s

package must

import (
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
)
`

// generateMustMethods returns a wrapper, without the context and the error, for
// each method of package tuitest that must.go does not define.
func generateMustMethods(dir string) (string, error) {
	all, err := parseExportedMethods(filepath.Join(dir, "*.go"))
	if err != nil {
		return "", err
	}
	handWritten, err := parseExportedMethods(filepath.Join(dir, "must", "must.go"))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, mustHead, notice)
	for _, m := range all {
		if !slices.ContainsFunc(handWritten, func(o *ast.FuncDecl) bool {
			return formatReceiverType(o) == formatReceiverType(m) && o.Name.Name == m.Name.Name
		}) {
			text.WriteString(formatMustMethod(m))
		}
	}
	formatted, err := format.Source([]byte(text.String()))
	return string(formatted), err
}

func parseExportedMethods(pattern string) (methods []*ast.FuncDecl, err error) {
	paths, err := filepath.Glob(pattern)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if m, ok := decl.(*ast.FuncDecl); ok && m.Recv != nil && m.Name.IsExported() && (formatReceiverType(m) == "*Terminal" || formatReceiverType(m) == "Locator") {
				methods = append(methods, m)
			}
		}
	}
	return methods, err
}

func formatReceiverType(m *ast.FuncDecl) string { return types.ExprString(m.Recv.List[0].Type) }

var (
	localType = regexp.MustCompile(`^((?:\.\.\.|\[\]|\*)*)([A-Z])`)
	docLink   = regexp.MustCompile(`\[([A-Z]\w*)\]`)
)

// formatMustType qualifies a type of package tuitest for use in package must.
func formatMustType(expr ast.Expr) string {
	name := types.ExprString(expr)
	if name == "Locator" {
		return name
	}
	return localType.ReplaceAllString(name, "${1}tuitest.$2")
}

func formatMustMethod(m *ast.FuncDecl) string {
	self, owner, inner := "t", "t", "t.terminal"
	if formatReceiverType(m) == "Locator" {
		self, owner, inner = "l", "l.t", "l.locator"
	}
	params, args := formatMustParams(m, owner)
	call := fmt.Sprintf("%s.%s(%s)", inner, m.Name, args)
	results := m.Type.Results.List
	result, body := formatMustType(results[0].Type), ""
	switch {
	case result == "error":
		result, body = "", fmt.Sprintf("%s.tb.Helper()\n%[1]s.check(%s)", owner, call)
	case len(results) == 2:
		body = fmt.Sprintf("%s.tb.Helper()\nresult, err := %s\n%[1]s.check(err)\nreturn result", owner, call)
	case result == "Locator":
		body = fmt.Sprintf("return Locator{%s, %s}", owner, call)
	default:
		body = "return " + call
	}
	doc := strings.ReplaceAll(strings.TrimSpace(docLink.ReplaceAllString(m.Doc.Text(), "[tuitest.$1]")), "\n", "\n// ")
	return fmt.Sprintf("\n// %s\nfunc (%s %s) %s(%s) %s {\n%s\n}\n", doc, self, formatReceiverType(m), m.Name, params, result, body)
}

// formatMustParams returns a wrapper's parameters, and the arguments that it passes on.
func formatMustParams(m *ast.FuncDecl, owner string) (string, string) {
	var params, args []string
	for _, field := range m.Type.Params.List {
		typ := formatMustType(field.Type)
		if typ == "context.Context" {
			args = append(args, owner+".ctx")
			continue
		}
		var names []string
		for _, name := range field.Names {
			arg := name.Name
			if typ == "Locator" {
				arg += ".locator"
			} else if strings.HasPrefix(typ, "...") {
				arg += "..."
			}
			names, args = append(names, name.Name), append(args, arg)
		}
		params = append(params, strings.Join(names, ", ")+" "+typ)
	}
	return strings.Join(params, ", "), strings.Join(args, ", ")
}
