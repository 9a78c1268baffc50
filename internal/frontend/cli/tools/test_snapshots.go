package tools

import (
	"context"
	"fmt"
	"strings"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/fullscreen"
	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/internal/frontend/review"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.ExpectSnapshot, expectSnapshot)
	bind(protocol.SnapshotReview, reviewSnapshots)
	bind(protocol.SnapshotAccept, func(_ context.Context, in *invocation, a *protocol.SnapshotSelectionArgs) error {
		return in.resolveSnapshots(a, review.Accepted)
	})
	bind(protocol.SnapshotReject, func(_ context.Context, in *invocation, a *protocol.SnapshotSelectionArgs) error {
		return in.resolveSnapshots(a, review.Rejected)
	})
}

// expectSnapshot shows on stderr what -u wrote.
func expectSnapshot(ctx context.Context, in *invocation, a *protocol.SnapshotArgs) error {
	path, _ := snapshot.Path(in.Dir, a.Name) // the engine rejects an invalid name
	before, _ := files.ReadText(path)        // a new snapshot has no file
	if err := in.Forward(ctx); err != nil {
		return err
	}
	if after, err := files.ReadText(path); err == nil && after != before {
		in.PrintNote(transcript.Printable(snapshot.DescribeChange(before, after)))
	}
	return nil
}

func (in *invocation) loadSnapshotChanges(args protocol.SnapshotReviewArgs) ([]*review.Change, error) {
	caller, err := in.GetCaller()
	if err != nil {
		return nil, err
	}
	return review.Load(caller, args)
}

func reviewSnapshots(ctx context.Context, in *invocation, a *protocol.SnapshotReviewArgs) error {
	changes, err := in.loadSnapshotChanges(*a)
	if err != nil {
		return err
	}
	console := monitor.FindConsole(in.Stdin, in.Stdout)
	if console == nil || in.JSON || len(changes) == 0 {
		return in.printSnapshotChanges(changes, true)
	}
	ctx, stop := cli.CancelOnSignal(ctx)
	defer stop()
	screen, err := fullscreen.Open(ctx, console, in.Stdout)
	if err != nil {
		return err
	}
	err = review.Run(ctx, screen, changes)
	if screen.Close(); err != nil {
		return err
	}
	return in.printSnapshotChanges(changes, false)
}

func (in *invocation) resolveSnapshots(a *protocol.SnapshotSelectionArgs, status string) error {
	if a.All == (len(a.Names) > 0) {
		return protocol.Usagef("%s takes either snapshots' names or --all; `snapshot review` shows what is pending", in.Op.Command())
	}
	changes, err := in.loadSnapshotChanges(a.SnapshotReviewArgs)
	if err == nil && status == review.Accepted {
		err = review.CheckConflicts(changes)
	}
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := change.Resolve(status); err != nil {
			return err
		}
	}
	return in.printSnapshotChanges(changes, false)
}

func (in *invocation) printSnapshotChanges(changes []*review.Change, withDiffs bool) error {
	result, lines := protocol.SnapshotChanges{Changes: []protocol.SnapshotChange{}}, []string{}
	for _, change := range changes {
		result.Changes, lines = append(result.Changes, change.SnapshotChange), append(lines, fmt.Sprintf("%-8s  %s", change.Status, change.Path))
		if withDiffs {
			lines = append(lines, indentLines(change.Diff, "  "))
		}
	}
	switch {
	case in.JSON:
		return in.Print(result)
	case len(changes) == 0:
		return in.PrintLine("no snapshot changes are pending")
	}
	return in.PrintLine(transcript.Printable(strings.Join(lines, "\n")))
}

func indentLines(text, indent string) string {
	return indent + strings.ReplaceAll(text, "\n", "\n"+indent)
}
