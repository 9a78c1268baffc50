package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/ptywright/golden"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// stepExecutor executes steps on a page, or on a cassette's frames.
type stepExecutor interface {
	// execute returns a frame if the step reads the terminal, or fails.
	execute(context.Context, stepContext) (Frame, error)
}

// stepContext is a step with its index and phase.
type stepContext struct {
	*Step
	index, phase int
	// accepts is for a snapshot that has baselines to wait for.
	accepts func(Frame) bool
}

func (c stepContext) readsTerminal() bool { return c.Type == "waitForText" || c.Type == "snapshot" }

// failedExecutor fails the first step with the error from opening the page.
type failedExecutor struct{ err error }

func (u failedExecutor) execute(context.Context, stepContext) (Frame, error) { return Frame{}, u.err }

// viewportRun is one flow in one viewport, which the report shows as a test.
type viewportRun struct {
	*run
	flow     *Flow
	source   source
	viewport Viewport
	dir      string // for its files

	frames    []Frame
	unchecked []string
	failures  []*report.Failure
	line      int // of the first failure
}

func (t *viewportRun) play(ctx context.Context, s stepExecutor, start time.Time) {
	phase := 0
	for i := range t.flow.Steps {
		c := stepContext{Step: &t.flow.Steps[i], index: i}
		if c.isInput() {
			phase++
		}
		c.phase = phase
		if frame, err := t.runStep(ctx, s, c); err != nil {
			if t.addFailure(c, err); frame.TerminalText != "" {
				last := t.failures[len(t.failures)-1]
				last.Notes = append(last.Notes, "the terminal showed:\n"+frame.TerminalText)
			}
			break
		}
	}
	t.finish(ctx, start)
}

// runStep continues after a snapshot mismatch, so that one run reports them all.
func (t *viewportRun) runStep(ctx context.Context, s stepExecutor, c stepContext) (Frame, error) {
	baselines, err := t.openBaselines(c.Step)
	if err != nil {
		return Frame{}, err
	}
	if files := slices.Collect(maps.Values(baselines)); !t.Update && len(t.failures) == 0 && len(files) > 0 &&
		!slices.ContainsFunc(files, func(f *golden.File) bool { return f.Missing }) {
		c.accepts = func(f Frame) bool {
			return !slices.ContainsFunc(t.flow.getTargets(c.Step), func(target string) bool {
				return baselines[target] != nil && !baselines[target].Matches(f.getText(target))
			})
		}
	}
	frame, err := s.execute(ctx, c)
	if err != nil {
		frame.Error = err.Error()
	}
	if err != nil || c.readsTerminal() {
		frame.Viewport, frame.Phase, frame.StepIndex, frame.StepType = t.viewport, c.phase, &c.index, c.Type
		frame.TerminalHash, frame.DOMHash, frame.CapturedAt = jstext.Hash(frame.TerminalText), jstext.Hash(frame.DOM), jstext.Timestamp(time.Now())
		t.frames = append(t.frames, frame)
	}
	if c.Type == "snapshot" {
		for _, target := range t.flow.getTargets(c.Step) {
			if err == nil {
				err = t.compareSnapshot(c, frame, target, baselines[target])
			}
		}
	}
	return frame, err
}

func (f *Frame) getText(target string) string {
	return map[string]string{"terminal": f.TerminalText, "dom": f.DOM, "layout": f.Layout}[target]
}

// formatFileName returns a name such as desktop.ready.dom.snap.html, where the role is ".snap".
func (t *viewportRun) formatFileName(s *Step, target, role string) string {
	name := getStem(t.viewport.Name) + "." + getStem(s.Name)
	switch {
	case target == "screenshot":
		return name + ".png"
	case target == "dom" && role != ".diff":
		return name + ".dom" + role + ".html"
	}
	return name + "." + target + role + ".txt"
}

func (t *viewportRun) openBaselines(s *Step) (files map[string]*golden.File, err error) {
	if s.Type != "snapshot" || s.Compare != nil && !*s.Compare {
		return nil, nil
	}
	files = map[string]*golden.File{}
	for _, target := range t.flow.getTargets(s) {
		if path := t.Abs(filepath.Join(t.flow.SnapshotDir, t.formatFileName(s, target, ".snap"))); target != "screenshot" && err == nil {
			files[target], err = golden.Open(path, t.RelativePath(path))
		}
	}
	return files, err
}

// compareSnapshot saves one target of a snapshot, and compares it with its baseline if it has one.
func (t *viewportRun) compareSnapshot(c stepContext, frame Frame, target string, baseline *golden.File) error {
	file := func(role string) string { return filepath.Join(t.dir, t.formatFileName(c.Step, target, role)) }
	text := frame.getText(target)
	switch {
	case target == "screenshot" && frame.screenshot == nil: // a replay has none, and none is ever compared
		return nil
	case target == "screenshot":
		return t.save(file(""), string(frame.screenshot))
	case target == "layout" && text == "":
		t.unchecked = append(t.unchecked, fmt.Sprintf("step %d snapshot: the cassette holds no layout", c.index+1))
		return nil
	}
	if err := t.save(file(""), text+"\n"); err != nil || baseline == nil {
		return err
	}
	if t.Update {
		written, err := baseline.Update(text)
		if written {
			t.suite.Written = append(t.suite.Written, baseline.Name)
		}
		return err
	}
	if err := baseline.Compare(text); err != nil {
		t.addFailure(c, err)
		return t.save(file(".diff"), t.failures[len(t.failures)-1].Cause()+"\n")
	}
	return nil
}

func (t *viewportRun) addFailure(c stepContext, err error) {
	e, line := protocol.AsError(err), t.source.line(c.index)
	f := report.NewFailure(e.Message, e.Details, 0, -1)
	f.Summary, f.Location = fmt.Sprintf("step %d %s: %s", c.index+1, c.Type, f.Summary), fmt.Sprintf("%s:%d", t.source.Name, line)
	t.failures, t.line, t.unusable = append(t.failures, f), cmp.Or(t.line, line), t.unusable || e.Kind == protocol.KindUsage
}

func (t *viewportRun) finish(ctx context.Context, start time.Time) {
	result := protocol.TestResult{
		Name: fmt.Sprintf("%s [%s]", t.source.Name, t.viewport.Name), File: t.source.Name, Status: protocol.Passed,
		Attempts: 1, DurationMS: trace.Millis(time.Since(start)), Rerun: t.rerun,
	}
	var detail report.Detail
	switch {
	case ctx.Err() != nil:
		result.Status, result.Error = protocol.Skipped, "the run was interrupted"
	case t.failures != nil:
		first := t.failures[0]
		for _, later := range t.failures[1:] {
			first.Notes = append(first.Notes, "then "+later.Summary)
		}
		detail.Failure = first
		result.Status, result.Line, result.Details, result.Error = protocol.Failed, t.line, first.Details, first.Location+": "+first.Summary
	case t.unchecked != nil:
		result.Status, result.Error = protocol.Unchecked, strings.Join(t.unchecked, "; ")
	}
	t.suite.Add(result, detail)
	t.Progress(result, len(t.suite.Tests), t.total)
}
