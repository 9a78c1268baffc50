package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

const module = "tuitest.example/tui-test/"

// A layerRule forbids the packages under from to depend, even indirectly, on those under any of forbidden.
type layerRule struct {
	from, forbidden []string
}

func isUnder(pkg string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return pkg == prefix || strings.HasPrefix(pkg, prefix+"/") })
}

// TestImportsFollowTheLayers enforces the rules that docs/architecture.md states.
func TestImportsFollowTheLayers(t *testing.T) {
	const engine, frontend, artifact, ptywright = "internal/engine", "internal/frontend", "internal/artifact", "internal/ptywright"
	stateMachines := []string{engine + "/probe", engine + "/settle", engine + "/pacing", engine + "/prompt", engine + "/crash", engine + "/journal"}
	rules := []layerRule{
		{[]string{"protocol", "emulator", "shellinteg"}, []string{engine, frontend, artifact, ptywright, "internal/screen", "client", "daemon"}},
		{[]string{"internal/sys"}, []string{engine, frontend, artifact, ptywright, "internal/screen", "internal/secret", "client"}},
		{[]string{"internal/screen", "internal/secret", "internal/format"}, []string{engine, frontend, artifact, ptywright, "client"}},
		{[]string{artifact}, []string{engine, frontend, "client"}},
		{stateMachines, []string{engine + "/terminal", engine + "/session", artifact, ptywright}},
		{[]string{engine + "/terminal"}, append([]string{engine + "/session", artifact, ptywright}, stateMachines[1:]...)},
		{[]string{engine + "/session", engine + "/search"}, []string{engine + "/handler", artifact + "/render", artifact + "/report", artifact + "/testgen", ptywright}},
		{[]string{engine}, []string{frontend, "client", "daemon"}},
		{[]string{frontend, "client"}, []string{engine, "daemon"}},
	}
	output, err := exec.Command(testenv.Need(t, "go"), "list", "-f", "{{.ImportPath}} {{join .Deps \" \"}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			dependency, isOurs := strings.CutPrefix(path, module)
			if isOurs && slices.ContainsFunc(rules, func(r layerRule) bool { return isUnder(pkg, r.from) && isUnder(dependency, r.forbidden) }) {
				t.Errorf("%s must not depend on %s", pkg, dependency)
			}
		}
	}
}

// A template can call any method by name, so the linker would keep them all: a
// sixth more binary, which every call of the command line pays to map.
func TestNoTemplatesAreLinked(t *testing.T) {
	out, err := exec.Command(testenv.Need(t, "go"), "list", "-tags", "urfave_cli_no_template", "-deps", ".").Output()
	if err != nil || slices.Contains(strings.Fields(string(out)), "text/template") {
		t.Errorf("the binary depends on text/template, or go list failed: %v", err)
	}
}

// The client starts quickly only while it links few packages.
func TestClientLinksNoEngineOrTools(t *testing.T) {
	output, err := exec.Command(testenv.Need(t, "go"), "list", "-deps", module+"internal/frontend/cli/thinclient").Output()
	if err != nil {
		t.Fatal(err)
	}
	forbidden := []string{module + "internal/engine", module + "internal/artifact", module + "internal/frontend/cli/tools", "github.com/charmbracelet/x/ansi", "net/http"}
	for dependency := range strings.FieldsSeq(string(output)) {
		if isUnder(dependency, forbidden) {
			t.Errorf("the client must not depend on %s", dependency)
		}
	}
}
