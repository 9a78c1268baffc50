package runner

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
)

// findObsoleteSnapshots lists the snapshots beside the tests that no test file
// in that directory names, whether or not that file was selected.
func (o *Options) findObsoleteSnapshots(ctx context.Context, tests []*Test) []string {
	directories := map[string]bool{}
	for _, t := range tests {
		directories[filepath.Dir(t.File)] = true
	}
	obsolete := []string{}
	for _, directory := range slices.Sorted(maps.Keys(directories)) {
		obsolete = append(obsolete, o.findObsoleteSnapshotsIn(ctx, directory)...)
	}
	return obsolete
}

func (o *Options) findObsoleteSnapshotsIn(ctx context.Context, directory string) (obsolete []string) {
	stored, _ := fs.Glob(os.DirFS(directory), "__snapshots__/*.snap") // the pattern is well formed
	if stored == nil {
		return nil
	}
	used := map[string]bool{}
	entries, _ := os.ReadDir(directory) // a test was just read from it
	for _, entry := range entries {
		file := filepath.Join(directory, entry.Name())
		if entry.IsDir() || isIncludeFile(file) || !isTUI(file) && !isMarkdown(file) {
			continue
		}
		for _, t := range o.loadFile(ctx, file) {
			if t.ParseError != nil && isTUI(file) || slices.Contains(t.snapshotNames, "") {
				return nil // it may use any of them
			}
			for _, name := range t.snapshotNames {
				path, _ := snapshot.Path(directory, t.variant.formatSnapshotName(name)) // an invalid name fails its step
				used[path] = true
			}
		}
	}
	for _, name := range stored {
		if path := filepath.Join(directory, name); !used[path] {
			obsolete = append(obsolete, escapeControls(o.getRelativePath(path)))
		}
	}
	if obsolete != nil && hasSnapshotCalls(directory) {
		return nil
	}
	return obsolete
}

// hasSnapshotCalls reports whether a library test or a shell script under
// directory takes snapshots, whose names are unknown.
func hasSnapshotCalls(directory string) (found bool) {
	callPattern := regexp.MustCompile(`[eE]xpect[_ ]?([sS]napshot|[fF]ile)|::Snapshot\(|EXPECT_SNAPSHOT`)
	sourceExtensions := strings.Fields(".go .py .rs .js .mjs .cjs .jsx .ts .mts .cts .tsx .sh .bash .bats .ps1")
	_ = fs.WalkDir(os.DirFS(directory), ".", func(path string, entry fs.DirEntry, err error) error { // unreadable files are skipped
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && (isHidden(entry.Name()) || entry.Name() == "site-packages"):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(sourceExtensions, getExtension(path)):
			text, _ := files.ReadText(filepath.Join(directory, path)) // a file beyond its limit is not a test
			if found = strings.Contains(strings.ToLower(text), "snapshot") && callPattern.MatchString(text); found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
