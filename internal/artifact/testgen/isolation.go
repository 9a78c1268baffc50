package testgen

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/isolation"
)

// A directory beyond these limits is not copied whole.
const (
	maxFixtureCount = 50_000
	maxFixtureBytes = 1 << 30
)

// Origin describes the session that a test is drafted from. Its paths are absolute.
type Origin struct {
	TestDirectory, StartDirectory, HomeDirectory string
	StartTime                                    time.Time
	Command                                      []string
	LoadedStartupFiles                           bool
}

// IsolationPlan makes a saved test run on copies of the session's files.
type IsolationPlan struct {
	Cwd      string // relative to the work directory
	Warnings []string

	paths []string // for the isolate line
	// root is the directory whose contents are copied, or "" if only named paths are.
	root          string
	modifiedPaths []string // relative to root
}

// PlanIsolation chooses what to copy. A program can read any file, so that is
// the whole directory unless it is too large. It reads the file system.
func (d *Draft) PlanIsolation(o Origin) IsolationPlan {
	words := slices.Concat(o.Command, strings.FieldsFunc(strings.Join(slices.Concat(o.Command, d.Typed), " "), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n;|&<>()='\"", r)
	}))
	plan, root := IsolationPlan{Cwd: "."}, findFixtureRoot(o.StartDirectory, words)
	var modified []string
	fits := false
	if isShared := root == o.HomeDirectory || root == filepath.Clean(os.TempDir()) || root == filepath.Dir(root); !isShared {
		modified, fits = scanTree(root, o.StartTime)
	}
	switch {
	case !fits:
		plan.addNamedPaths(o, words)
		plan.addWarning("%s is too large or too widely shared to copy, so the test copies only the paths that its commands name; add any others to its isolate line", root)
	case isLinkedWorktree(root):
		entries, _ := os.ReadDir(root) // scanTree has read it
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		plan.addNamedPaths(Origin{TestDirectory: o.TestDirectory, StartDirectory: root}, slices.DeleteFunc(names, func(name string) bool { return name == ".git" }))
		plan.Cwd = filepath.ToSlash(filepath.Join(plan.Cwd, getRelativePath(root, o.StartDirectory)))
		plan.addWarning("%s is a linked Git worktree, so the test copies it without .git; if it needs a repository, create one with setup", root)
	default:
		plan.root, plan.Cwd, plan.modifiedPaths = root, getRelativePath(root, o.StartDirectory), modified
		if plan.paths = []string{strings.TrimPrefix(getRelativePath(o.TestDirectory, root)+"/.", "./")}; modified != nil {
			plan.addWarning("the session changed %s, which the test copies as it starts; undo the change before you run the test", summarizeList(modified))
		}
	}
	plan.addHomePaths(o, words)
	plan.warnAboutAbsolutePaths(words)
	if o.LoadedStartupFiles {
		plan.addWarning("the test has an empty home directory, so its shell has none of your start-up files; if it needs them, add --keep-home to its isolate line")
	}
	if plan.root != "" && slices.ContainsFunc(d.Snapshots, func(s Snapshot) bool { return strings.Contains(s.Content, root) }) {
		plan.addWarning("a snapshot shows %s, and the test runs in a copy of it; run the test once with -u", root)
	}
	return plan
}

// Apply returns lines after an isolate line. Absolute paths into the copied
// directory are redirected to the copy.
func (p *IsolationPlan) Apply(lines []string) []string {
	isolated := []string{script.Join(append([]string{"isolate"}, p.paths...))}
	for _, text := range lines {
		if line, err := script.NewReader(strings.NewReader(text)).Next(); err == nil && p.root != "" {
			text = line.ReplacePath(p.root, isolation.WorkDirectoryVariable)
		}
		isolated = append(isolated, text)
	}
	return isolated
}

func (p *IsolationPlan) addWarning(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *IsolationPlan) addPath(path string) {
	if path = filepath.ToSlash(path); !slices.Contains(p.paths, path) {
		p.paths = append(p.paths, path)
	}
}

// addNamedPaths copies the entries of the start directory that words name.
func (p *IsolationPlan) addNamedPaths(o Origin, words []string) {
	start := getRelativePath(o.TestDirectory, o.StartDirectory)
	for _, word := range words {
		name, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(word)), "/")
		if !filepath.IsLocal(name) || name == "." || !canCopy(filepath.Join(o.StartDirectory, name)) {
			continue
		}
		if p.addPath(strings.TrimPrefix(start+"/"+name, "./")); filepath.IsLocal(start) { // isolate keeps a local path's directories
			p.Cwd = start
		}
	}
}

// addHomePaths copies the paths under ~ that words name, and the configuration
// of the programs that they name.
func (p *IsolationPlan) addHomePaths(o Origin, words []string) {
	for _, word := range words {
		var candidates []string
		for _, prefix := range []string{"~/", "$HOME/", "${HOME}/"} {
			if relative, ok := strings.CutPrefix(word, prefix); ok {
				candidates = append(candidates, filepath.Clean(relative))
			}
		}
		if isShell := strings.HasSuffix(word, "sh"); !isShell && !strings.ContainsAny(word, `/\.`) && word != "" {
			candidates = append(candidates, "."+word+"rc", "."+word+"config", "."+word+".conf", ".config/"+word)
		}
		for _, relative := range candidates {
			if o.HomeDirectory != "" && filepath.IsLocal(relative) && relative != "." && canCopy(filepath.Join(o.HomeDirectory, relative)) {
				p.addPath("~/" + relative)
			}
		}
	}
}

func (p *IsolationPlan) warnAboutAbsolutePaths(words []string) {
	var paths []string
	for _, word := range words {
		if !filepath.IsAbs(word) || p.root != "" && isInside(p.root, word) || strings.HasPrefix(word, "/dev/") || slices.Contains(paths, word) {
			continue
		}
		info, err := os.Stat(word)
		_, parentErr := os.Stat(filepath.Dir(word))
		isProgram := err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
		if isSlashCommand := err != nil && filepath.Dir(word) == "/"; parentErr == nil && !isProgram && !isSlashCommand {
			paths = append(paths, word)
		}
	}
	if paths != nil {
		p.addWarning("the test uses %s by absolute path, which isolate cannot redirect; it will read and change the originals", summarizeList(paths))
	}
}

// findFixtureRoot extends the start directory to the relative paths that words
// name, and to the repository if they run git.
func findFixtureRoot(start string, words []string) string {
	root := start
	for _, word := range words {
		if word == ".." || strings.HasPrefix(word, "../") {
			for !isInside(root, filepath.Join(start, word)) && root != filepath.Dir(root) {
				root = filepath.Dir(root)
			}
		}
	}
	if slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"git", "lazygit", "gitui", "tig", "gh"}, filepath.Base(word))
	}) {
		for directory := root; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
			if _, err := os.Stat(filepath.Join(directory, ".git")); err == nil {
				return directory
			}
		}
	}
	return root
}

func isLinkedWorktree(directory string) bool {
	info, err := os.Stat(filepath.Join(directory, ".git"))
	return err == nil && !info.IsDir()
}

func canCopy(path string) bool {
	_, fits := scanTree(path, time.Now())
	return fits
}

// scanTree returns the relative paths that were modified after a time, and
// whether the tree is readable and within the limits.
func scanTree(root string, after time.Time) (modified []string, fits bool) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, false
	}
	var fileCount, byteCount int64
	err = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if fileCount, byteCount = fileCount+1, byteCount+info.Size(); fileCount > maxFixtureCount || byteCount > maxFixtureBytes {
			return fs.ErrInvalid
		}
		// Hidden files are mostly tools' own state, apart from git's index and HEAD.
		relative := getRelativePath(root, path)
		isHidden := strings.Contains("/"+relative, "/.") && relative != "." && relative != ".git/index" && relative != ".git/HEAD"
		if info.ModTime().After(after) && !isHidden {
			if last := len(modified) - 1; last >= 0 && modified[last] == filepath.ToSlash(filepath.Dir(relative)) {
				modified = modified[:last] // the entry explains its directory's modification
			}
			modified = append(modified, relative)
		}
		return nil
	})
	return modified, err == nil
}

func summarizeList(items []string) string {
	const maxItemCount = 5
	if len(items) > maxItemCount {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxItemCount], ", "), len(items)-maxItemCount)
	}
	return strings.Join(items, ", ")
}

func isInside(directory, path string) bool {
	return filepath.IsLocal(getRelativePath(directory, path))
}

func getRelativePath(base, path string) string {
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
