package explore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// formatSetup returns the lines with which every generated test starts the program.
func (e *explorer) formatSetup() (string, error) {
	isolateWords := []string{"isolate"}
	if !e.NoSandbox {
		isolateWords = append(isolateWords, "--sandbox")
	}
	for _, path := range e.Copy {
		isolateWords = append(isolateWords, e.formatFixture(path))
	}
	var startLine string
	var fixtures []string
	if e.From == "" {
		startLine, fixtures = e.formatRunLine()
	} else {
		path := e.resolvePath(e.From)
		content, err := files.ReadText(path)
		if err != nil {
			return "", protocol.Usagef("cannot read --from: %v", err)
		}
		source, err := e.harness.Parse(path, content)
		if err != nil {
			return "", err
		}
		if startLine = "extend " + script.Quote(e.formatPath(path)); !source.IsIsolated() {
			fixtures = []string{e.formatPath(filepath.Dir(path)) + "/."}
		}
	}
	return script.Join(append(isolateWords, fixtures...)) + "\n" + startLine + "\n", nil
}

// formatRunLine refers to a program or a script in place, where it finds its modules.
// Any other argument that names a file by a relative path gets a copy.
func (e *explorer) formatRunLine() (line string, fixtures []string) {
	// Without ESCDELAY, curses waits a second after each Escape.
	words := []string{"run", "--env", "ESCDELAY=2", "--"}
	hasScript := false
	for index, word := range append([]string{e.Program}, e.Args...) {
		_, err := os.Stat(e.resolvePath(word))
		isScript := !hasScript && index > 0 && isInterpreter(e.Program) && filepath.Ext(word) != "" && word != "."
		switch {
		case err != nil, word == "", filepath.IsAbs(word), index == 0 && filepath.Base(word) == word:
			word = script.Quote(word)
		case index == 0 || isScript:
			hasScript = index > 0
			if word = e.formatPath(word); filepath.IsAbs(word) {
				word = script.Quote(word)
			} else {
				word = `"${TEST_DIR}"` + script.Quote("/"+word)
			}
		default:
			fixture := e.formatFixture(word)
			fixtures, word = append(fixtures, fixture), script.Quote("./"+filepath.Base(fixture))
		}
		words = append(words, word)
	}
	return strings.Join(words, " "), fixtures
}

func isInterpreter(program string) bool {
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789.")
	return slices.Contains(strings.Fields("python pypy uv textual node deno bun tsx ruby perl lua php java sh bash zsh"), name)
}

func (e *explorer) resolvePath(path string) string {
	return protocol.Caller{Dir: e.Runner.Dir}.Abs(path)
}

// formatPath returns a path relative to the tests if they are under the caller's directory, and otherwise an absolute one.
func (e *explorer) formatPath(path string) string {
	path = filepath.Clean(e.resolvePath(path))
	relative, err := filepath.Rel(e.outputDirectory, path)
	if err != nil || !strings.HasPrefix(e.outputDirectory, e.Runner.Dir+string(filepath.Separator)) {
		return path
	}
	return filepath.ToSlash(relative)
}

// formatFixture returns an argument of isolate. It keeps the meanings of DIR/. and ~/PATH.
func (e *explorer) formatFixture(path string) string {
	switch {
	case strings.HasPrefix(path, "~/"):
		return path
	case filepath.Base(path) == ".":
		return e.formatPath(path) + "/."
	}
	return e.formatPath(path)
}
