package expect

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// maxSnapshotLineCount bounds the memory of a comparison, which splits the file into lines.
const maxSnapshotLineCount = 1_000_000

// directoryLockTimeout keeps a stopped process from blocking the others.
const directoryLockTimeout = 5 * time.Second

// snapshotFile is a stored snapshot of a screen or a file.
type snapshotFile struct {
	path    string
	stored  string
	missing bool
	pending string // the content that did not match, for `snapshot review`
}

// loadSnapshotFile reads a snapshot from the first of the session's snapshot
// directories that has it. A missing one belongs in the first. A non-empty cwd replaces them.
func loadSnapshotFile(s *session.Session, c *session.Call, cwd, name string) (f *snapshotFile, err error) {
	directories := s.Plan.SnapshotDirectories
	if cwd != "" || len(directories) == 0 {
		directories = []string{cwd}
	}
	for _, directory := range directories {
		candidate := new(snapshotFile)
		if candidate.path, err = snapshot.Path(c.Caller.Abs(directory), name); err != nil {
			return nil, protocol.AsUsage(err)
		}
		if s.Unlocked(func() { err = candidate.read() }); err != nil || !candidate.missing {
			return candidate, err
		}
		if f == nil {
			f = candidate
		}
	}
	return f, nil
}

func (f *snapshotFile) read() (err error) {
	f.stored, err = files.ReadText(f.path)
	if f.missing = errors.Is(err, fs.ErrNotExist); f.missing {
		return nil
	}
	if strings.Count(f.stored, "\n") > maxSnapshotLineCount {
		return protocol.Usagef("%s has more than %d lines", f.path, maxSnapshotLineCount)
	}
	return protocol.AsUsage(err)
}

// updatePending stores the pending content after a failure, and removes any after a pass.
func (f *snapshotFile) updatePending(s *session.Session, failure error) {
	s.Unlocked(func() {
		if failure == nil {
			snapshot.RemovePending(f.path)
		} else if f.pending != "" {
			snapshot.WritePending(f.path, f.pending)
		}
	})
}

func (f *snapshotFile) describeMissing() session.Failure {
	return session.Failure{Reason: protocol.ReasonSnapshotMismatch, Summary: "there is no snapshot " + f.path, Hints: protocol.HintWriteSnapshot.List("it")}
}

// save stores actual and returns the status. The file's modification time marks
// it as taken in this run, which the other processes of a parallel run can see too.
func (f *snapshotFile) save(s *session.Session, c *session.Call, options protocol.UpdateOptions, actual string, compare func(stored, actual string) string) (status string, err error) {
	var conflict string
	s.Unlocked(func() {
		defer lockDirectory(filepath.Dir(f.path))() // or two workers could both find the file missing
		if err = f.read(); err != nil {
			return
		}
		difference := compare(f.stored, actual)
		switch {
		case f.missing:
			status, err = "written", files.WriteText(f.path, actual)
		case difference == "":
			status = "passed"
		case f.wasTakenSince(options.UpdateSince):
			conflict = difference
			return
		default:
			status, err = "updated", files.WriteText(f.path, actual)
		}
		if now := time.Now(); err == nil && options.UpdateSince != 0 {
			err = os.Chtimes(f.path, now, now)
		}
	})
	if conflict != "" {
		return "", s.Fail(c, session.Failure{
			Reason: protocol.ReasonSnapshotMismatch, Body: conflict,
			Summary: "snapshot conflict: this run has already taken " + f.path + " with other content; give each snapshot its own name, or mask what varies",
		})
	}
	return status, err
}

func (f *snapshotFile) wasTakenSince(unixMillis int64) bool {
	info, err := os.Stat(f.path)
	return err == nil && unixMillis != 0 && info.ModTime().UnixMilli() >= unixMillis && !info.ModTime().After(time.Now())
}

// lockDirectory creates a directory and excludes other writers of snapshots from it, where the
// system can lock one. It needs no lock file, which would be left among the snapshots.
func lockDirectory(path string) (unlock func()) {
	ctx, cancel := context.WithTimeout(context.Background(), directoryLockTimeout)
	defer cancel()
	_ = os.MkdirAll(path, 0o777) // the write reports a failure
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	_, _ = lock.TryLockContext(ctx, time.Millisecond)
	return func() { _ = lock.Close() }
}
