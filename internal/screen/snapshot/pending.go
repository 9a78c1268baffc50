package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/sys/files"
)

const (
	// PendingSuffix follows a snapshot's path to name the content that last failed to match it.
	PendingSuffix = ".new"
	// ResultsSubdirectory holds copies of the pending files in a test run's results.
	ResultsSubdirectory = "pending-snapshots"
)

// WritePending stores content for review. It ignores errors, as in a read-only
// checkout, because they must not replace the mismatch that is being reported.
func WritePending(path, content string) { _ = files.WriteText(path+PendingSuffix, content) }

// RemovePending discards the pending change of a snapshot that has matched or been written.
func RemovePending(path string) { _ = os.Remove(path + PendingSuffix) }

// Pending is a change that awaits review. Its paths are absolute.
type Pending struct {
	Path        string // of the snapshot, which may not exist
	PendingPath string
}

// Accept replaces the snapshot with content, which the caller read from PendingPath.
func (p Pending) Accept(content string) error {
	if err := files.WriteText(p.Path, content); err != nil {
		return err
	}
	RemovePending(p.Path) // a local one, if this one came from downloaded results
	return p.Reject()
}

// Reject deletes the pending file.
func (p Pending) Reject() error {
	if err := os.Remove(p.PendingPath); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// FindPending lists the changes for the snapshots under projectDirectory. They
// are beside the snapshots, or else in resultsDirectory if that is not empty.
func FindPending(projectDirectory, resultsDirectory string) (found []Pending, err error) {
	isLocal, root := resultsDirectory == "", resultsDirectory
	if isLocal {
		root = projectDirectory
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == "." {
			return err
		}
		name, segments := entry.Name(), strings.Split(path, "/")
		if isLocal && entry.IsDir() && (name[0] == '.' || name == "node_modules" || name == ResultsSubdirectory) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && strings.HasSuffix(name, ".snap"+PendingSuffix) && filepath.Base(filepath.Dir(path)) == "__snapshots__" {
			relative := filepath.Join(segments[slices.Index(segments, ResultsSubdirectory)+1:]...)
			found = append(found, Pending{filepath.Join(projectDirectory, strings.TrimSuffix(relative, PendingSuffix)), filepath.Join(root, path)})
		}
		return nil // an unreadable subdirectory is skipped
	})
	return found, err
}

// DescribeChange shows what replacing before with after changes. An empty before is a new snapshot.
func DescribeChange(before, after string) string {
	_, beforeErr := parse(before)
	if _, afterErr := parse(after); beforeErr == nil && afterErr == nil {
		return Diff(before, after)
	}
	if before != "" {
		return DiffLines(before, after)
	}
	// Blank rows at the bottom of a screen are omitted.
	lines := strings.Split(strings.TrimRight(after, "\n"), "\n")
	bottomIndex := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "╰") })
	for ; bottomIndex > 2 && strings.Trim(lines[bottomIndex-1], "│ ") == ""; bottomIndex-- {
		lines = slices.Delete(lines, bottomIndex-1, bottomIndex)
	}
	const maxLineCount = 60
	if len(lines) > maxLineCount {
		lines = append(lines[:maxLineCount], "…")
	}
	return strings.Join(lines, "\n")
}
