package expect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/protocol"
)

const (
	// maxFileBytes bounds a file that is read at every poll.
	maxFileBytes   = 16 << 20
	maxListedNames = 12
)

// fileCheck is one `expect file`, and the file's state at the last poll.
type fileCheck struct {
	s        *session.Session
	args     *protocol.FileArgs
	path     string
	deadline time.Time
	sources  []string // of patterns, for messages
	patterns []*textmatch.Pattern
	masks    []*textmatch.Pattern
	snapshot *snapshotFile // nil unless one is named

	exists   bool
	modified time.Time
	text     string // with CRLF read as LF
}

// File handles protocol.ExpectFile.
func File(s *session.Session, c *session.Call, args *protocol.FileArgs) (result protocol.FileResult, err error) {
	fc, err := newFileCheck(s, c, args)
	if err != nil {
		return result, err
	}
	defer func() { fc.updatePending(err) }()
	var failure *session.Failure
	hasFailed, lastChange := false, time.Now()
	err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		// The file is read after the program is known to have reacted, never before.
		var warnings protocol.Warnings
		hasReacted, previousText := s.CanTrustState(o, args.Not || args.Absent, &warnings), fc.text
		var err error
		if failure, err = fc.check(); err != nil {
			return false, err
		}
		if failure != nil {
			o.Blocker = ""
		}
		if fc.text != previousText {
			lastChange = o.Now
		}
		isIdle := !fc.isUpdate() || o.Reached(lastChange.Add(settle.IdleTime)) || o.DeadlineExpired
		isWrittenSinceInput := fc.modified.After(s.Settle.Input.Time) && !fc.modified.After(time.Now())
		isNew := (hasFailed || isWrittenSinceInput && fc.snapshot == nil) && !args.Not && !args.Absent && !fc.isUpdate() // a file may be empty or missing while it is rewritten
		if hasFailed = hasFailed || failure != nil; failure == nil && (isNew || hasReacted && isIdle) {
			result.Warnings = warnings
			return true, nil
		}
		o.Poll()
		return false, nil
	})
	if err != nil {
		return result, s.Explain(c, err, func() session.Failure {
			f := *cmp.Or(failure, &session.Failure{Summary: "the file is still changing"})
			if !fc.exists && !args.Absent {
				f.Notes = append(f.Notes, describeNearestDirectory(s, fc.path))
			}
			f.Summary = session.DescribeUnmetCall(c, err, "expect file", f.Summary)
			return f
		})
	}
	switch {
	case fc.snapshot == nil:
	case args.Update:
		result.Status, err = fc.snapshot.save(s, c, args.UpdateOptions, fc.renderSnapshot(), snapshot.DiffFile)
	case fc.snapshot.missing:
		err = s.Fail(c, fc.snapshot.describeMissing())
	default:
		result.Status = "passed"
	}
	return result, err
}

func newFileCheck(s *session.Session, c *session.Call, args *protocol.FileArgs) (fc *fileCheck, err error) {
	fc = &fileCheck{s: s, args: args, path: resolveFilePath(s, c, args.Path), deadline: time.Now().Add(c.Timeout)}
	fc.sources = slices.Concat(args.Contains, args.Regex)
	switch {
	case args.Path == "":
		return nil, protocol.Usagef("the path is empty; was a variable not set?")
	case args.Absent && (len(fc.sources) > 0 || args.Snapshot != "" || args.Not):
		return nil, protocol.OptionError("%s cannot be used with %s, %s, %s or %s", "absent", "contains", "regex", "snapshot", "not")
	case len(args.Mask) > 0 && args.Snapshot == "":
		return nil, protocol.OptionError("%s needs %s", "mask", "snapshot")
	case args.Not && (len(fc.sources) == 0 || args.Snapshot != ""):
		return nil, protocol.OptionError("%s applies only to %s and %s; for a file that must not exist, use %s", "not", "contains", "regex", "absent")
	}
	for index, source := range slices.Concat(fc.sources, args.Mask, s.Plan.Isolation.GetMaskPatterns()) {
		pattern, err := textmatch.Compile(source, index >= len(args.Contains))
		if err != nil {
			return nil, protocol.AsUsage(err)
		}
		fc.patterns = append(fc.patterns, pattern)
	}
	fc.patterns, fc.masks = fc.patterns[:len(fc.sources)], fc.patterns[len(fc.sources):]
	if args.Snapshot != "" {
		fc.snapshot, err = loadSnapshotFile(s, c, "", args.Snapshot)
	}
	return fc, err
}

// isUpdate ignores the libraries' run-wide switch unless there is a snapshot.
func (fc *fileCheck) isUpdate() bool { return fc.args.Update && fc.snapshot != nil }

// resolveFilePath starts ~/ at the session's home, and a relative path at the
// caller's directory or, in an isolated test, at its work directory.
func resolveFilePath(s *session.Session, c *session.Call, path string) string {
	caller := c.Caller
	if relative, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		return filepath.Join(isolation.GetUserHome(s.Plan.Environment), relative)
	}
	if s.Plan.Isolation != nil {
		caller.Dir = s.Plan.Isolation.WorkDirectory
	}
	return caller.Abs(path)
}

// describeNearestDirectory lists the nearest ancestor of a missing path that exists, as a test's directory is deleted when it ends.
func describeNearestDirectory(s *session.Session, path string) string {
	directory := filepath.Dir(path)
	var names []string
	var err error
	s.Unlocked(func() { names, err = readDirectoryNames(directory) })
	switch {
	case errors.Is(err, fs.ErrNotExist) && directory != path:
		return describeNearestDirectory(s, directory)
	case err != nil:
		return ""
	case len(names) == 0:
		return directory + " is empty"
	case len(names) > maxListedNames:
		names = append(names[:maxListedNames], fmt.Sprintf("and %d more", len(names)-maxListedNames))
	}
	return directory + " contains " + transcript.Printable(strings.Join(names, ", "))
}

func readDirectoryNames(directory string) (names []string, err error) {
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// check reads the file, and returns nil if it is as expected.
func (fc *fileCheck) check() (failure *session.Failure, err error) {
	newFailure := func(format string, values ...any) *session.Failure {
		return &session.Failure{Reason: protocol.ReasonMismatch, Summary: fc.args.Path + " " + fmt.Sprintf(format, values...)}
	}
	unmetIndex := -1
	fc.s.Unlocked(func() {
		if err = fc.read(); err == nil && fc.exists {
			unmetIndex, err = fc.findUnmetPattern()
		}
	})
	switch {
	case errors.Is(err, textmatch.ErrSearchTimeout):
		return newFailure("was not searched: %v", err), nil
	case err != nil:
		return nil, protocol.Usagef("expect file: %v", err)
	case fc.exists && fc.args.Absent:
		return newFailure("exists"), nil
	case !fc.exists && !fc.args.Absent:
		return newFailure("does not exist"), nil
	case unmetIndex >= 0 && fc.text == "" && !fc.args.Not:
		return newFailure("is empty, expected '%s'", fc.sources[unmetIndex]), nil
	case unmetIndex >= 0:
		verbs := map[[2]bool]string{{false, false}: "does not contain", {false, true}: "contains", {true, false}: "does not match", {true, true}: "matches"}
		failure = newFailure("%s '%s'", verbs[[2]bool{unmetIndex >= len(fc.args.Contains), fc.args.Not}], fc.sources[unmetIndex])
		excerpt := strings.TrimSuffix(fc.s.Excerpt(fc.text, session.FailureOutputBytes), "\n")
		failure.Body, failure.Comparison = "---\n"+excerpt+"\n---", &protocol.Comparison{Kind: "file", Expected: fc.sources[unmetIndex], Actual: excerpt}
		if fc.args.Not {
			failure.Comparison.Expected = "no " + failure.Comparison.Expected
		}
		return failure, nil
	case fc.snapshot == nil:
		return nil, nil
	case !snapshot.IsText(fc.text):
		return newFailure("is not UTF-8 text, which a snapshot requires"), nil
	case fc.args.Update || fc.snapshot.missing:
		return nil, nil
	}
	actual := fc.renderSnapshot()
	if difference := snapshot.DiffFile(fc.snapshot.stored, actual); difference != "" {
		failure = newFailure("differs from its snapshot")
		failure.Reason, failure.Body, failure.Hints = protocol.ReasonSnapshotMismatch, difference, protocol.HintWriteSnapshot.List(fc.snapshot.path)
		failure.Comparison = &protocol.Comparison{Kind: "golden", Expected: fc.snapshot.stored, Actual: actual}
	}
	return failure, nil
}

// read opens only regular files: a FIFO or a device could block for ever.
func (fc *fileCheck) read() error {
	stat, needsText := os.Stat, len(fc.patterns) > 0 || fc.snapshot != nil
	if fc.args.Absent {
		stat = os.Lstat // a dangling symlink is not absent
	}
	info, err := stat(fc.path)
	if err == nil {
		fc.modified = info.ModTime()
	}
	if fc.text = ""; err == nil && needsText {
		fc.text, err = files.ReadLimitedText(fc.path, maxFileBytes)
		fc.text = strings.ReplaceAll(fc.text, "\r\n", "\n")
	}
	if fc.exists = err == nil; errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

// findUnmetPattern returns the index of the first pattern that is not as expected, or -1.
func (fc *fileCheck) findUnmetPattern() (int, error) {
	for index, pattern := range fc.patterns {
		if isMatch, err := pattern.MatchStringBefore(fc.text, fc.deadline); err != nil || isMatch == fc.args.Not {
			return index, err
		}
	}
	return -1, nil
}

// updatePending offers the file's text to `snapshot review`.
func (fc *fileCheck) updatePending(failure error) {
	if fc.snapshot == nil {
		return
	}
	if actual := fc.renderSnapshot(); snapshot.IsText(actual) && (fc.snapshot.missing || snapshot.DiffFile(fc.snapshot.stored, actual) != "") {
		fc.snapshot.pending = actual
	}
	fc.snapshot.updatePending(fc.s, failure)
}

func (fc *fileCheck) renderSnapshot() string {
	return snapshot.RenderFile(locator.MaskText(fc.s.Secrets.Stored.Moderate().SnapshotString(fc.text), fc.masks))
}
