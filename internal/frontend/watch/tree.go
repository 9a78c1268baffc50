package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"tuitest.example/tui-test/internal/screen/snapshot"
)

// maxDirectoryCount stays below the oldest default of fs.inotify.max_user_watches.
const maxDirectoryCount = 5000

// fileSet is the files whose changes matter.
type fileSet struct {
	watcher  *fsnotify.Watcher
	excluded string // the results directory

	// treeDirectories are watched for any entry; other directories only for the files in existing.
	treeDirectories map[string]bool
	existing        map[string]bool
	// incomplete is set if a limit prevented some directory from being watched.
	incomplete bool
}

// isIgnoredName matches hidden files, editors' backups, caches and build output.
func isIgnoredName(name string) bool {
	return strings.ContainsAny(name[:1], ".#") || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".snap"+snapshot.PendingSuffix) ||
		slices.Contains([]string{"node_modules", "__pycache__", "site-packages", "target"}, name)
}

// update watches paths: each file by itself, and each directory with its subtree.
func (s *fileSet) update(paths []string) {
	previous := s.existing
	s.treeDirectories, s.existing = map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			s.addTree(path)
		} else {
			s.existing[path] = true
			_ = s.watcher.Add(filepath.Dir(path)) // it may not exist yet
		}
	}
	for path := range previous { // a program that is being rebuilt is absent for a moment
		if _, err := os.Lstat(path); err != nil && !s.treeDirectories[filepath.Dir(path)] {
			s.existing[path] = true
		}
	}
}

func (s *fileSet) addTree(root string) {
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error { // unreadable directories are skipped
		path = filepath.Clean(path)
		switch isIgnored := err != nil || path == s.excluded || path != root && isIgnoredName(entry.Name()); {
		case isIgnored && entry != nil && entry.IsDir(), s.treeDirectories[path]:
			return fs.SkipDir
		case isIgnored:
		case !entry.IsDir():
			s.existing[path] = true
		case len(s.treeDirectories) == maxDirectoryCount || s.watcher.Add(path) != nil:
			s.incomplete = true
			return fs.SkipAll
		default:
			s.treeDirectories[path], s.existing[path] = true, true
		}
		return nil
	})
}

func (s *fileSet) isRelevant(event fsnotify.Event) bool {
	isNewEntry := s.treeDirectories[filepath.Dir(event.Name)] && !isIgnoredName(filepath.Base(event.Name)) && event.Name != s.excluded
	return event.Op != fsnotify.Chmod && (s.existing[event.Name] || isNewEntry)
}
