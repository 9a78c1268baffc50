package testgen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/pane"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

const (
	maxCheckedFileCount  = 10
	maxFileSnapshotBytes = 64 << 10
	// uncheckedPathPattern matches tests and tools' output, which are not the program's results.
	uncheckedPathPattern = `(^|/)(\.|(__snapshots__|__pycache__|node_modules|test-results|target)/|test_[^/]*\.py$)|(\.tui|\.tuitrace|_test\.go|_test\.py|\.test\.ts|\.spec\.ts|\.log)$`
)

// findPaneTitle returns a title that selects the pane in which text is, or "" if there is no such stable title.
func findPaneTitle(screen emulator.Screen, text string) string {
	for _, p := range pane.Detect(screen).Panes {
		for _, label := range p.Labels {
			if slices.ContainsFunc(strings.Split(label, " "), func(word string) bool { return !isPlain(word) }) {
				continue
			}
			var scope protocol.MaskOptions
			scope.Pane = label
			view, err := locator.CompileView(screen, scope, locator.StatedStyles{})
			if err != nil {
				continue
			}
			if content, _, err := view.Apply(screen); err == nil && strings.Contains(locator.Text(content, false), text) {
				return label
			}
		}
	}
	return ""
}

// AddFileChecks appends a check of each file that the session changed: a snapshot if its
// content can be the same in the next run and has no secret, or else that it exists.
func (d *Draft) AddFileChecks(plan IsolationPlan, maskSecrets func(string) string) {
	unchecked, checkedCount := regexp.MustCompile(uncheckedPathPattern), 0
	for _, relativePath := range plan.modifiedPaths {
		path := filepath.Join(plan.root, relativePath)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || unchecked.MatchString(relativePath) || maskSecrets(relativePath) != relativePath || checkedCount == maxCheckedFileCount {
			continue
		}
		checkedCount++
		args := map[string]any{"path": relativePath}
		if info.Size() <= maxFileSnapshotBytes {
			data, err := os.ReadFile(path)
			content := string(data)
			isVolatile := strings.Contains(content, plan.root) || slices.ContainsFunc(getVolatilePatterns(), func(mask string) bool { return compileMask(mask).MatchString(content) })
			if err == nil && !isVolatile && content != "" && snapshot.IsText(content) && maskSecrets(content) == content {
				name := fmt.Sprintf("%s-%d", d.name, len(d.Snapshots)+1)
				args["snapshot"], d.Snapshots = name, append(d.Snapshots, Snapshot{name, snapshot.RenderFile(strings.ReplaceAll(content, "\r\n", "\n"))})
			}
		}
		d.Add(protocol.ExpectFile.Spec, args)
	}
}
