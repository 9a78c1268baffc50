package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// snapshotUpdate lets a run update a snapshot once. Later lines are compared
// with it; otherwise all would pass now, and some would fail in the next run.
type snapshotUpdate struct {
	sync.Mutex
	done bool
}

// snapshotFields points at the arguments of an assertion that uses a snapshot.
type snapshotFields struct {
	name  *string
	masks *[]string
	*protocol.UpdateOptions
	cwd string
}

// getSnapshotFields returns a nil name if args names no snapshot.
func getSnapshotFields(args any) snapshotFields {
	switch args := args.(type) {
	case *protocol.SnapshotArgs:
		return snapshotFields{&args.Name, &args.Mask, &args.UpdateOptions, args.Cwd}
	case *protocol.FileArgs:
		if args.Snapshot != "" {
			return snapshotFields{&args.Snapshot, &args.Mask, &args.UpdateOptions, ""}
		}
	}
	return snapshotFields{}
}

func (a *Attempt) compareSnapshot(ctx context.Context, req *protocol.Request, result any) error {
	args := getSnapshotFields(req.Args)
	*args.name = a.test.variant.formatSnapshotName(*args.name)
	*args.masks = append(slices.Clip(*args.masks), a.workspace.GetMaskPattern())
	path, _ := snapshot.Path(protocol.Caller{Dir: a.Terminal.Dir}.Abs(args.cwd), *args.name) // the engine rejects an invalid name
	update := &snapshotUpdate{}
	if a.run.Update {
		shared, _ := a.run.snapshotUpdates.LoadOrStore(path, update)
		update = shared.(*snapshotUpdate)
		update.Lock()
		defer update.Unlock()
		args.Update = args.Update || !update.done
	}
	var before string
	if args.Update {
		before, _ = files.ReadText(path) // a new snapshot has no file
	}
	err := a.engine.Call(ctx, req, result)
	if err != nil {
		a.run.failedSnapshots.Store(path, true)
	}
	if failure, ok := errors.AsType[*protocol.Error](err); ok && update.done && failure.Details != nil && failure.Details.Comparison != nil {
		failure.Details.Notes = []string{"this run has already taken that snapshot, of another screen; give each its own name, or --mask what varies"}
	}
	if status := result.(interface{ GetStatus() string }).GetStatus(); status == "written" || status == "updated" {
		after, _ := files.ReadText(path) // it was just written
		a.run.addWrittenSnapshot(path, snapshot.DescribeChange(before, after))
	}
	update.done = update.done || err == nil
	return err
}

// copyPendingSnapshots copies the run's pending changes into its results, for
// `snapshot review --from`, and returns the snapshots' paths.
func (r *run) copyPendingSnapshots() (paths []string) {
	for key := range r.failedSnapshots.Range {
		path := key.(string)
		content, err := files.ReadText(path + snapshot.PendingSuffix)
		if err != nil {
			continue // a retry passed, or the failure was not a mismatch
		}
		relative := r.getRelativePath(path)
		if paths = append(paths, escapeControls(relative)); filepath.IsLocal(relative) {
			// The pending file beside the snapshot remains if this fails.
			_, _ = r.results.WriteFile(filepath.Join(snapshot.ResultsSubdirectory, relative+snapshot.PendingSuffix), func(copyPath string) error {
				return files.WriteText(copyPath, content)
			})
		}
	}
	slices.Sort(paths)
	return paths
}
