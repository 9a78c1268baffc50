// Package traces handles traces, failure artifacts and tests that are generated
// from a session's journal.
package traces

import (
	"bytes"
	"maps"
	"os"
	"reflect"
	"slices"

	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// builder turns a copy of the journal into a trace. It needs no mutex.
type builder struct {
	trace.Trace
	secrets   secret.Store
	screenIDs map[journal.Moment]trace.ScreenID // keyed without the time
}

// buildTrace returns the session so far. It releases the mutex while it works.
func buildTrace(s *session.Session) *trace.Trace {
	return buildMaskedTrace(s, func(s *session.Session) secret.Store { return s.Secrets })
}

// buildMaskedTrace calls getSecrets once the last passwords and matches have been detected.
func buildMaskedTrace(s *session.Session, getSecrets func(*session.Session) secret.Store) *trace.Trace {
	s.Recorder.FlushBufferedOutput()
	last, exit, castWriter := s.GetMoment(), s.Journal.Exit, s.Recorder.Cast
	steps, exitLabel := s.CopySteps(), "the child exited with "+s.DescribeExit()
	b := &builder{secrets: getSecrets(s), screenIDs: map[journal.Moment]trace.ScreenID{}}
	b.Header = trace.Header{
		Session: s.Name, Started: s.StartTime, DurationMS: protocol.ToMillis(last.Time),
		Dropped: s.Journal.DroppedCount, Exited: s.ExitCode(), Colors: s.Plan.Profile.Colors,
		Command: []string{s.GetChildName()}, // any argument may be a secret
	}
	b.Process = trace.Process{PID: s.Child.PID(), Ready: s.IsReady(), CommandRunning: !s.HasExited() && s.Prompt.Phase == shellinteg.Running}
	if status := s.ExitStatus(); status != nil {
		b.ExitSignal = status.Signal
	}
	s.Unlocked(func() {
		for i, masked := range journal.MaskSteps(steps, &b.secrets) {
			b.addStep(&steps[i], masked)
		}
		if exit != nil {
			b.addExit(*exit, exitLabel)
		}
		b.Last, b.Cast = b.addScreen(last), readCast(castWriter)
	})
	return &b.Trace
}

// readCast returns nil if there is no readable recording. The steps and their screens are useful without it.
func readCast(w *cast.Writer) []byte {
	if w == nil {
		return nil
	}
	_ = w.Flush() // what is on disk is valid as far as it goes
	data, err := os.ReadFile(w.Path())
	if err != nil {
		return nil
	}
	return data[:bytes.LastIndexByte(data, '\n')+1] // the last line may be incomplete
}

func (b *builder) addStep(step *journal.Step, masked protocol.Step) {
	added := trace.Step{
		Step: masked, Before: b.addScreen(step.Start.Moment), After: b.addScreen(step.End),
		IdleMS: protocol.ToMillis(step.Start.IdleDuration), AtPrompt: step.Start.AtPrompt, LastExit: step.Start.LastExitCode, Enter: step.EndsLine,
	}
	added.Location = b.secrets.Stored.String(step.Location)
	if added.ErrorKind = step.ErrorKind; step.Name != step.Op.Name {
		added.Name = b.secrets.Stored.String(step.Name)
	}
	if step.ScreenAtInput != nil {
		added.ScreenAtInput = new(b.addScreen(journal.Moment{Screen: step.ScreenAtInput, Tree: step.Start.Tree}))
	}
	if b.secrets.Stored != nil {
		added.Redacted = !reflect.DeepEqual(added.Args, step.Decode().Args)
	}
	if len(step.Details) > 0 && protocol.Unmarshal(step.Details, &added.Details) == nil && added.Details != nil {
		b.secrets.MaskError(&protocol.Error{Details: added.Details})
	}
	if step.Op == protocol.Mark.Spec && step.Error == "" {
		label, _ := added.Args["label"].(string)
		b.Markers = append(b.Markers, trace.Marker{Marker: protocol.Marker{Kind: trace.Mark, Label: label, TimeMS: added.StartMS}, Screen: added.Before})
	}
	b.Steps = append(b.Steps, added)
}

// addExit marks the child's exit: as a crash if it failed, unless a step had just signalled it.
func (b *builder) addExit(exit journal.Moment, label string) {
	marker := protocol.Marker{Kind: trace.Exit, Label: label, TimeMS: protocol.ToMillis(exit.Time)}
	signalled := slices.ContainsFunc(b.Steps, func(step trace.Step) bool {
		return (step.Operation == protocol.Kill.Name || step.Operation == protocol.Signal.Name) &&
			b.ExitSignal != "" && step.StartMS <= marker.TimeMS && marker.TimeMS < step.EndMS+1000
	})
	if *b.Exited != 0 && !signalled {
		marker.Kind = trace.Crash
	}
	index := len(b.Markers)
	for index > 0 && b.Markers[index-1].TimeMS > marker.TimeMS {
		index--
	}
	b.Markers = slices.Insert(b.Markers, index, trace.Marker{Marker: marker, Screen: b.addScreen(exit)})
}

func (b *builder) addScreen(moment journal.Moment) trace.ScreenID {
	moment.Time = 0
	id, ok := b.screenIDs[moment]
	if !ok {
		screen := trace.Capture(b.secrets.Stored.Screen(moment.Screen))
		screen.Tree = moment.Tree.ListNodes(false, b.secrets.Stored.String)
		if len(b.Screens) == 0 || !reflect.DeepEqual(screen, b.Screens[len(b.Screens)-1]) {
			b.Screens = append(b.Screens, screen)
		}
		id = trace.ScreenID(len(b.Screens) - 1)
		b.screenIDs[moment] = id
	}
	return id
}

// buildTraceWithContext adds the outcome, and the context that the session and the call ask for.
func buildTraceWithContext(s *session.Session, failed *bool, callArtifacts *protocol.Artifacts) *trace.Trace {
	t := buildTrace(s)
	t.Failed, t.Context = failed, map[string]string{}
	for _, artifacts := range []*protocol.Artifacts{s.Plan.Artifacts, callArtifacts} {
		if artifacts != nil {
			maps.Copy(t.Context, artifacts.Context)
		}
	}
	for key, value := range t.Context {
		t.Context[key] = s.Secrets.MaskText(value)
	}
	return t
}
