package must_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

func TestIsolate(t *testing.T) {
	var workDirectory string
	t.Run("isolated", func(t *testing.T) {
		workspace := must.Isolate(t, []string{"workspace.go"})
		workDirectory = workspace.WorkDirectory
		term := must.Run(t, []string{"sh", "-c", "mv workspace.go ~/moved; pwd > directory.txt"}, tuitest.SnapshotDir(t.TempDir()))
		must.WaitUntilPasses(t, time.Minute, func() error {
			_, err := os.Stat(filepath.Join(workspace.HomeDirectory, "moved"))
			return err
		})
		term.ExpectFile("workspace.go", tuitest.Absent())
		term.ExpectFile("~/moved", tuitest.Contains("func Isolate"))
		term.ExpectFile("directory.txt", tuitest.Snapshot("file"), tuitest.UpdateOnce())
		err := term.Try().ExpectFile(t.Context(), "~/moved", tuitest.Snapshot("file"), tuitest.UpdateOnce())
		if !errors.Is(err, tuitest.ErrExpectation) {
			t.Errorf("expected a snapshot conflict, actual %v", err)
		}
	})
	if _, err := os.Stat(workDirectory); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the workspace was not removed: %v", err)
	}
}
