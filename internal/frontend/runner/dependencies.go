package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// GetSourceFiles returns the absolute paths of the test's file and of those that it includes.
func (t *Test) GetSourceFiles() []string { return append([]string{t.File}, t.includes...) }

// IsIsolated reports whether the test's programs work on copies.
func (t *Test) IsIsolated() bool { return t.isolated }

// FindDependencies returns the absolute paths of the fixtures of tests, and of
// the files and programs that their commands name.
func (o *Options) FindDependencies(tests []*Test) []string {
	var paths []string
	visited := map[[2]string]bool{}
	for _, t := range tests {
		paths = append(paths, t.fixtures...)
		directory := filepath.Dir(t.File)
		env := o.getParserEnv(t.File)
		for _, text := range t.commandTexts {
			if expanded, err := script.ExpandVariables(text, env.Lookup); err == nil {
				text = expanded
			}
			for _, word := range append(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n;|&<>()='\"", r) }), text) {
				if key := [2]string{directory, word}; !visited[key] && word != "" {
					visited[key] = true
					paths = append(paths, resolveWord(word, directory, env.Get)...)
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// resolveWord returns the regular file or the program that word names, and the target if that is a symlink.
func resolveWord(word, directory string, getenv func(string) string) []string {
	path := protocol.Caller{Dir: directory}.Abs(word)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		if path, err = pty.LookPath(word, directory, getenv); err != nil {
			return nil
		}
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return []string{path, target}
	}
	return []string{path}
}
