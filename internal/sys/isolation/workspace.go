// Package isolation gives a test private working, home and temporary
// directories, and copies fixtures into them. It redirects programs through
// their environment and does not confine them: an absolute path still works.
package isolation

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// WorkDirectoryVariable is the environment variable that holds the directory in
// which a test's programs start.
const WorkDirectoryVariable = "TEST_WORK_DIR"

const (
	rootPrefix = "tui-test-"
	idLength   = 10
)

// Workspace is one test's directory tree. Its paths have the same length in every run.
type Workspace struct {
	Root          string
	WorkDirectory string
	HomeDirectory string
	TempDirectory string

	copies      []copiedTree
	copiedBytes int64
	copiedCount int
}

// Create makes an empty workspace under parent, which must be absolute.
func Create(parent string) (*Workspace, error) {
	parent, err := filepath.EvalSymlinks(parent) // so that $PWD and getcwd agree
	if err != nil {
		return nil, err
	}
	root := filepath.Join(parent, rootPrefix+strings.ToLower(rand.Text()[:idLength]))
	w := &Workspace{Root: root, WorkDirectory: filepath.Join(root, "work"), HomeDirectory: filepath.Join(root, "home"), TempDirectory: filepath.Join(root, "tmp")}
	if err := os.Mkdir(root, 0o700); err != nil {
		return nil, err
	}
	if err := errors.Join(os.Mkdir(w.WorkDirectory, 0o700), os.Mkdir(w.HomeDirectory, 0o700), os.Mkdir(w.TempDirectory, 0o700)); err != nil {
		w.Remove()
		return nil, err
	}
	return w, nil
}

// GetMaskPattern returns a regex for the part of the workspace's paths that
// varies between runs. It also matches a path that a program truncated at either end.
func (w *Workspace) GetMaskPattern() string {
	const minSuffixLength = 3 // a shorter one could match an unrelated path
	id := w.Root[len(w.Root)-idLength:]
	alternatives := []string{regexp.QuoteMeta(w.Root), rootPrefix + id, id}
	for length := idLength - 1; length > 0; length-- {
		alternatives = append(alternatives, regexp.QuoteMeta(w.Root[:len(w.Root)-idLength]+id[:length])+`\b`)
		if length >= minSuffixLength {
			alternatives = append(alternatives, `\b`+id[idLength-length:]+`[/\\](?:work|home|tmp)\b`)
		}
	}
	return strings.Join(alternatives, "|")
}

// Remove deletes the workspace, including read-only directories such as a Go
// module cache. It ignores errors, which must not fail a test.
func (w *Workspace) Remove() {
	if os.RemoveAll(w.Root) == nil {
		return
	}
	_ = filepath.WalkDir(w.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(w.Root)
}

// getRelativePath returns path relative to directory, and whether it is inside it.
func getRelativePath(directory, path string) (relative string, isInside bool) {
	relative, err := filepath.Rel(directory, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
