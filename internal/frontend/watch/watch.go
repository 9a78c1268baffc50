// Package watch reruns tests when their files, fixtures or programs change.
package watch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/protocol"
)

const (
	// debounceInterval merges the events of one save.
	debounceInterval = 20 * time.Millisecond
	// maxConsecutiveChanges is the number of consecutive runs during which a file
	// may change before it is assumed that the tests write it.
	maxConsecutiveChanges = 2

	idleMessage = "watching for changes; Ctrl+C quits"
)

// Hooks connect the watcher to the console.
type Hooks struct {
	// RunTests runs tests and prints the results. Its context ends if a change supersedes the run.
	RunTests func(ctx context.Context, tests []*runner.Test)
	Print    func(message string)
}

type watcher struct {
	Hooks
	options runner.Options
	files   fileSet
	tests   []*runner.Test

	// changeCounts holds the number of consecutive runs during which each file changed.
	changeCounts map[string]int
}

// Run runs tests, and then the affected ones after each change, until ctx ends.
func Run(ctx context.Context, options runner.Options, tests []*runner.Test, hooks Hooks) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer notifier.Close()
	w := &watcher{Hooks: hooks, options: options, tests: tests, changeCounts: map[string]int{}}
	w.files = fileSet{watcher: notifier, excluded: protocol.Caller{Dir: options.Dir}.Abs(options.Output)}
	if w.updateFiles(); w.files.incomplete {
		w.Print(fmt.Sprintf("not every directory under %s is watched: there are more than %d, or than the system allows", options.Dir, maxDirectoryCount))
	}
	for selected := tests; ; {
		changed, completed := w.runUntilChange(ctx, selected)
		if ctx.Err() != nil {
			return nil
		}
		w.Print("\n" + w.describeChange(changed))
		if completed {
			selected = nil
		}
		selected = w.selectTests(ctx, changed, selected)
	}
}

func (w *watcher) updateFiles() {
	var paths []string
	for _, t := range w.tests {
		paths = append(paths, t.GetSourceFiles()...)
	}
	for _, path := range w.options.Paths {
		paths = append(paths, protocol.Caller{Dir: w.options.Dir}.Abs(path))
	}
	w.files.update(slices.Concat(paths, w.options.FindDependencies(w.tests), []string{w.options.Dir}))
}

// runUntilChange runs tests, and returns the next changed paths. A change
// cancels the run, unless the run may have caused it.
func (w *watcher) runUntilChange(ctx context.Context, tests []*runner.Test) (changed []string, completed bool) {
	runContext, cancelRun := context.WithCancel(ctx)
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		if len(tests) > 0 {
			w.RunTests(runContext, tests)
		}
	}()
	defer func() {
		cancelRun()
		<-finished
	}()
	mayWriteFiles := slices.ContainsFunc(tests, func(t *runner.Test) bool { return !t.IsIsolated() })
	duringRun := map[string]bool{} // for each changed path, whether the run could have changed it
	existed := map[string]bool{}
	var debounce <-chan time.Time
	var drained <-chan time.Time // fires when the events that the run caused have arrived
	for running := finished; ; {
		select {
		case <-ctx.Done():
			return nil, completed
		case err := <-w.files.watcher.Errors:
			w.Print("some changes may have been missed: " + err.Error())
			duringRun[w.options.Dir], debounce = false, time.After(debounceInterval)
		case event := <-w.files.watcher.Events:
			if w.acceptEvent(event, !completed) {
				existed[event.Name] = existed[event.Name] || w.files.existing[event.Name]
				duringRun[event.Name], debounce = !completed && !w.isSourceFile(event.Name), time.After(debounceInterval)
			}
		case <-running:
			running, drained = nil, time.After(debounceInterval)
		case <-drained:
			completed, debounce = true, time.After(debounceInterval)
			w.updateFiles()
			w.Print(idleMessage)
		case <-debounce:
			maps.DeleteFunc(duringRun, func(path string, _ bool) bool {
				_, err := os.Lstat(path)
				isTemporary := err != nil && !existed[path]
				return isTemporary || isConsoleLog(path)
			})
			if len(duringRun) > 0 && (completed || !mayWriteFiles || slices.Contains(slices.Collect(maps.Values(duringRun)), false)) {
				w.countChanges(duringRun)
				return slices.Sorted(maps.Keys(duringRun)), completed
			}
		}
	}
}

// acceptEvent ignores what a run probably wrote: snapshots, new files, and files that change in every run.
func (w *watcher) acceptEvent(event fsnotify.Event, isDuringRun bool) bool {
	path := event.Name
	switch {
	case !w.files.isRelevant(event):
		return false
	case !isDuringRun || w.isSourceFile(path):
		return true
	case isSnapshotPath(path), !w.files.existing[path]:
		return false
	case w.changeCounts[path] == maxConsecutiveChanges:
		w.changeCounts[path]++
		w.Print(w.formatPath(path) + " changes in every run, so from now on it is ignored while tests are running")
	}
	return w.changeCounts[path] < maxConsecutiveChanges
}

func (w *watcher) countChanges(duringRun map[string]bool) {
	maps.DeleteFunc(w.changeCounts, func(path string, count int) bool { return !duringRun[path] && count <= maxConsecutiveChanges })
	for path, isDuringRun := range duringRun {
		if isDuringRun {
			w.changeCounts[path]++
		}
	}
}

// isConsoleLog reports whether this command's output is being copied to path, as by tee.
func isConsoleLog(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	tail := make([]byte, len(idleMessage+"\n"))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // a shorter file does not match
	return string(tail) == idleMessage+"\n"
}

func isSnapshotPath(path string) bool {
	return filepath.Base(path) == "__snapshots__" || filepath.Base(filepath.Dir(path)) == "__snapshots__"
}

func (w *watcher) isSourceFile(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".tui") || slices.ContainsFunc(w.tests, func(t *runner.Test) bool { return slices.Contains(t.GetSourceFiles(), path) })
}

// selectTests reloads the tests, and returns the unfinished ones and those that
// the changes affect. Any program may read any other file, so that affects them all.
func (w *watcher) selectTests(ctx context.Context, changed []string, unfinished []*runner.Test) []*runner.Test {
	tests, err := runner.Select(ctx, w.options)
	if err != nil {
		w.Print(err.Error())
		return nil
	}
	w.tests = tests
	return slices.DeleteFunc(slices.Clone(tests), func(t *runner.Test) bool {
		isAffected := slices.ContainsFunc(changed, func(path string) bool {
			if isSnapshotPath(path) {
				return strings.HasPrefix(path, filepath.Join(filepath.Dir(t.File), "__snapshots__"))
			}
			return !w.isSourceFile(path) || slices.Contains(t.GetSourceFiles(), path)
		})
		return !isAffected && !slices.ContainsFunc(unfinished, func(u *runner.Test) bool { return u.Name == t.Name })
	})
}

func (w *watcher) formatPath(path string) string {
	return w.options.FormatLocation(runner.Location{File: path})
}

func (w *watcher) describeChange(paths []string) string {
	if len(paths) > 1 {
		return fmt.Sprintf("changed: %s and %d more", w.formatPath(paths[0]), len(paths)-1)
	}
	return "changed: " + w.formatPath(paths[0])
}
