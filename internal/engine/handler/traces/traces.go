package traces

import (
	"cmp"
	"os"
	"strings"
	"sync"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const defaultScreenHistory = 10

// state is the trace that the profile asks for: one directory, updated at each
// failed assertion and at the end.
type state struct {
	onFinish  func(*trace.Trace)
	finished  bool
	saved     protocol.SavedTrace
	requested bool // a call asked for it, so it is kept whatever the outcome

	diskMutex sync.Mutex // held, without the session's mutex, to write the directory
	directory string
}

// Subscribe has onFinish called with the session's final trace.
func Subscribe(s *session.Session, onFinish func(*trace.Trace)) {
	session.GetExtension[state](s).onFinish = onFinish
}

func getMode(s *session.Session) string { return cmp.Or(s.Plan.Profile.Trace.Mode, "off") }

func newBundle(s *session.Session, name, mode string, includeRecording bool) report.Bundle {
	screenCount := cmp.Or(s.Plan.ScreenHistoryLimit, s.Plan.Profile.ScreenHistoryLimit, new(defaultScreenHistory))
	return report.Bundle{Name: name, Mode: mode, Recording: includeRecording, Screens: *screenCount, Style: s.Plan.Profile.Recording.Style}
}

func (st *state) writeDirectory(s *session.Session, t *trace.Trace) (written *protocol.Artifact) {
	bundle := newBundle(s, "trace", "all", true)
	s.Unlocked(func() {
		st.diskMutex.Lock()
		defer st.diskMutex.Unlock()
		st.directory = cmp.Or(st.directory, bundle.NewDir(s.Plan.Profile.Trace.Directory))
		written = bundle.Write(st.directory, t)
	})
	st.saved = protocol.SavedTrace{Directory: written.Directory, Report: written.Report, ReportHTML: written.ReportHTML, Trace: written.Trace}
	if written.Errors != nil {
		st.saved.AddWarning("the trace was not saved in full: " + strings.Join(written.Errors, "; "))
	}
	return written
}

// Save handles protocol.SaveTrace.
func Save(s *session.Session, c *session.Call, args *protocol.SaveTraceArgs) (saved protocol.SavedTrace, err error) {
	st, t := session.GetExtension[state](s), buildTraceWithContext(s, args.Failed, c.Caller.Artifacts)
	if args.Path == "" {
		st.requested = true
		if st.writeDirectory(s, t).Trace == "" {
			return saved, protocol.Usagef("%s", st.saved.Warning)
		}
		return st.saved, nil
	}
	saved.Trace = c.Caller.Abs(args.Path)
	if s.Unlocked(func() { err = t.Save(saved.Trace) }); err != nil {
		return saved, protocol.Usagef("cannot write the trace %s: %v", saved.Trace, files.GetRootCause(err))
	}
	return saved, nil
}

// FinishTrace handles protocol.FinishTrace.
func FinishTrace(s *session.Session, c *session.Call, args *protocol.FinishTraceArgs) (protocol.SavedTrace, error) {
	return Finish(s, c, &protocol.Outcome{Failed: args.Failed})
}

// Finish keeps or drops the trace by the outcome,
// or without one by whether an assertion failed. It runs before the child is
// terminated, so that the trace does not show the effects of closing.
func Finish(s *session.Session, _ *session.Call, outcome *protocol.Outcome) (_ protocol.SavedTrace, err error) {
	st := session.GetExtension[state](s)
	s.Journal.Failed = s.Journal.Failed || outcome.Failed != nil && *outcome.Failed // keeps an on-failure recording
	if st.finished {
		return st.saved, nil
	}
	st.finished = true
	keep := getMode(s) == "on" || getMode(s) == "on-failure" && *cmp.Or(outcome.Failed, &s.Journal.Failed)
	if !keep && st.saved.Directory != "" && !st.requested {
		_ = os.RemoveAll(st.saved.Directory) // at worst a stale trace remains
		st.saved = protocol.SavedTrace{}
	}
	if keep || st.onFinish != nil {
		t := buildTraceWithContext(s, outcome.Failed, nil)
		if keep && st.writeDirectory(s, t).Errors != nil {
			err = protocol.Errorf(protocol.KindInternal, "%s", st.saved.Warning)
		}
		if st.onFinish != nil {
			st.onFinish(t)
		}
	}
	return st.saved, err
}

// WriteFailureArtifacts writes the files that are configured for a failed assertion, and adds their paths to failure.
func WriteFailureArtifacts(s *session.Session, c *session.Call, failure *protocol.Error) {
	st, artifacts := session.GetExtension[state](s), c.Caller.Artifacts.Resolve(c.Caller)
	if artifacts == nil || artifacts.Dir == "" && artifacts.Mode != "none" {
		artifacts = s.Plan.Artifacts
	}
	writesArtifacts, writesTrace := artifacts != nil && artifacts.Dir != "" && artifacts.Mode != "none", getMode(s) != "off" && !st.finished
	if !writesArtifacts && !writesTrace {
		return
	}
	t := buildTraceWithContext(s, nil, c.Caller.Artifacts)
	if writesTrace {
		failure.Artifact = st.writeDirectory(s, t)
	}
	if writesArtifacts {
		bundle := newBundle(s, "failure", artifacts.Mode, artifacts.IncludeRecording)
		s.Unlocked(func() { failure.Artifact = bundle.Write(bundle.NewDir(artifacts.Dir), t) })
	}
}

// AddMark handles protocol.Mark.
func AddMark(s *session.Session, _ *session.Call, args *protocol.MarkArgs) error {
	if strings.TrimSpace(args.Label) == "" {
		return protocol.Usagef("a mark needs a label")
	}
	s.Recorder.RecordMarker(args.Label)
	return nil
}
