// Package review loads pending snapshot changes, and lets a person accept or reject them.
package review

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// The statuses of a change.
const (
	Pending  = "pending"
	Accepted = "accepted"
	Rejected = "rejected"
)

const maxSnapshotBytes = 16 << 20

// Change is a pending change with its content as it was when it was loaded, so
// that accepting it writes exactly what was shown.
type Change struct {
	protocol.SnapshotChange
	file              snapshot.Pending
	stored, candidate string
}

// Load returns the changes that args select, or all of them if it has no names.
func Load(caller protocol.Caller, args protocol.SnapshotReviewArgs) (changes []*Change, err error) {
	if args.From != "" {
		args.From = caller.Abs(args.From)
	}
	pending, err := snapshot.FindPending(caller.Dir, args.From)
	if err != nil {
		return nil, protocol.Usagef("cannot search %s for pending changes: %v", args.From, errors.Unwrap(err))
	}
	if len(args.Names) > 0 {
		if pending, err = selectByName(caller, pending, args.Names); err != nil {
			return nil, err
		}
	}
	for _, file := range pending {
		change := &Change{file: file, Path: caller.RelativePath(file.Path), Status: Pending}
		if change.candidate, err = readSnapshot(file.PendingPath); err != nil {
			return nil, err
		}
		if change.stored, err = readSnapshot(file.Path); err != nil {
			return nil, err
		}
		change.Diff = snapshot.DescribeChange(change.stored, change.candidate)
		changes = append(changes, change)
	}
	return changes, nil
}

// readSnapshot returns "" for a missing file.
func readSnapshot(path string) (string, error) {
	text, err := files.ReadLimitedText(path, maxSnapshotBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, protocol.AsUsage(err)
}

// selectByName requires each name to identify one snapshot, or the variants of one in a matrix.
func selectByName(caller protocol.Caller, pending []snapshot.Pending, names []string) (selected []snapshot.Pending, err error) {
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(pending), func(p snapshot.Pending) bool {
			namedPath, _ := snapshot.Path(filepath.Dir(filepath.Dir(p.Path)), name) // an invalid name matches nothing
			isVariant := namedPath != "" && strings.HasPrefix(p.Path, strings.TrimSuffix(namedPath, ".snap")+"@")
			return p.Path != namedPath && !isVariant && p.Path != caller.Abs(name) && p.PendingPath != caller.Abs(name)
		})
		if len(matches) == 0 {
			return nil, protocol.Usagef("there is no pending change for '%s'; pending: %s", name, formatPaths(caller, pending))
		}
		if slices.ContainsFunc(matches, func(p snapshot.Pending) bool { return filepath.Dir(p.Path) != filepath.Dir(matches[0].Path) }) {
			return nil, protocol.Usagef("'%s' is ambiguous; give one of these paths: %s", name, formatPaths(caller, matches))
		}
		selected = append(selected, slices.DeleteFunc(matches, func(p snapshot.Pending) bool { return slices.Contains(selected, p) })...)
	}
	return selected, nil
}

func formatPaths(caller protocol.Caller, pending []snapshot.Pending) string {
	var paths []string
	for _, p := range pending {
		paths = append(paths, transcript.Printable(caller.RelativePath(p.Path)))
	}
	return cmp.Or(strings.Join(paths, ", "), "none")
}

// CheckConflicts fails if two changes, as from two CI jobs, differ for one snapshot.
func CheckConflicts(changes []*Change) error {
	byPath := map[string]*Change{}
	for _, c := range changes {
		if other := byPath[c.Path]; other != nil && other.candidate != c.candidate {
			return protocol.Usagef("%s and %s differ; accept one by its path, or use `snapshot review`", other.file.PendingPath, c.file.PendingPath)
		}
		byPath[c.Path] = c
	}
	return nil
}

// Resolve accepts or rejects the change.
func (c *Change) Resolve(status string) (err error) {
	if status == Accepted {
		err = c.file.Accept(c.candidate)
	} else {
		err = c.file.Reject()
	}
	if err != nil {
		return protocol.Usagef("%v", err)
	}
	c.Status = status
	return nil
}
