package runner

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/ptywright/bundle"
	"tuitest.example/tui-test/protocol"
)

// recordAttempt makes an attempt the job's result.
func (r *run) recordAttempt(j *job, a *Attempt) {
	j.result.Status, j.result.Warnings, j.detail = protocol.Passed, a.warnings, report.Detail{}
	failed := a.err != nil
	a.removeRunnerDetails()
	if failed {
		r.setFailure(j, a.getErrorLocation(), a.buildFailure())
	} else if a.script != nil && a.script.Unchecked != nil {
		j.result.Status, j.result.Error = protocol.Unchecked, strings.Join(a.script.Unchecked, "; ")
	}
	for i, t := range a.traces {
		t.Failed, j.detail.Context = &failed, t.Context
		if failed || r.Trace == "on" || len(r.jobs) == 1 {
			playback := report.NewPlayback(t)
			for stepIndex := range t.Steps {
				playback.Steps[stepIndex].Location = r.FormatLocation(a.stepStarts[a.findStartIndex(t, stepIndex)].Location)
			}
			j.detail.Sessions = append(j.detail.Sessions, playback)
		}
		if r.Trace == "on" || r.Trace == "on-failure" && failed {
			r.saveTrace(j, t, i)
		}
	}
}

// removeRunnerDetails removes from the traces what the test's author did not
// write: setup sessions that passed, and the mask for the workspace.
func (a *Attempt) removeRunnerDetails() {
	a.traces = slices.DeleteFunc(a.traces, func(t *trace.Trace) bool { return isSetupSession(t.Session) && t.FindFailedStep() < 0 })
	for _, t := range a.traces {
		for _, step := range t.Steps {
			if masks, _ := step.Args["mask"].([]any); (step.Operation == protocol.ExpectSnapshot.Name || step.Operation == protocol.ExpectFile.Name) && len(masks) > 0 {
				step.Args["mask"] = masks[:len(masks)-1]
			}
		}
	}
}

// findStartIndex returns the index in stepStarts of the test step that made a step of a trace.
func (a *Attempt) findStartIndex(t *trace.Trace, traceStepIndex int) int {
	end := t.Started.Add(time.Duration(t.Steps[traceStepIndex].EndMS * float64(time.Millisecond)))
	return max(sort.Search(len(a.stepStarts), func(i int) bool { return a.stepStarts[i].time.After(end) })-1, 0)
}

func (a *Attempt) getErrorLocation() Location {
	if a.errorStart < 0 {
		return Location{File: a.test.File}
	}
	return a.stepStarts[a.errorStart].Location
}

// buildFailure locates the error in the traces. A step that the engine passed
// and the runner failed is marked as failed in its trace too.
func (a *Attempt) buildFailure() *report.Failure {
	err := a.maskError(a.err)
	failure := report.NewFailure(err.Message, err.Details, max(len(a.traces)-1, 0), -1)
	for sessionIndex, t := range slices.Backward(a.traces) {
		for stepIndex := range slices.Backward(t.Steps) {
			if a.findStartIndex(t, stepIndex) != a.errorStart {
				continue
			}
			step := &t.Steps[stepIndex]
			failure.Session, failure.Step = sessionIndex, stepIndex
			failure.Line = cmp.Or(a.stepStarts[a.errorStart].label, report.TruncateLine(step.Line()))
			if step.Operation == protocol.Verify.Name {
				failure.Line = "(after the last line)"
			}
			if step.Error == "" {
				step.Error, step.Details = failure.Summary, failure.Details
			}
			return failure
		}
	}
	return failure
}

func (r *run) setFailure(j *job, location Location, failure *report.Failure) {
	failure.Location, j.detail.Failure = r.FormatLocation(location), failure
	j.result.Status, j.result.Details, j.result.Error = protocol.Failed, failure.Details, failure.Location+": "+failure.Summary
	j.result.File, j.result.Line = r.FormatLocation(Location{File: location.File}), location.Line
}

// saveTrace replaces the trace of an earlier attempt of the job.
func (r *run) saveTrace(j *job, t *trace.Trace, sessionIndex int) {
	const maxStemLength = 100
	stem := strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return '_'
		}
		return c
	}, strings.TrimSuffix(filepath.Base(j.File), filepath.Ext(j.File)))
	name := fmt.Sprintf("%d-%s", j.number, strings.ToValidUTF8(stem[:min(len(stem), maxStemLength)], ""))
	if sessionIndex > 0 {
		name += fmt.Sprintf("-%d", sessionIndex+1)
	}
	path, err := r.results.WriteFile(filepath.Join("traces", name+trace.Extension), t.Save)
	if err != nil {
		j.result.Warnings = append(j.result.Warnings, "the trace was not saved: "+err.Error())
	} else if path = r.getRelativePath(path); !slices.Contains(j.result.Traces, path) {
		j.result.Traces = append(j.result.Traces, path)
	}
}

// writeReports writes the reports, then the manifest. The manifest's commands
// write inside the results directory, wherever it has been copied to.
func (r *run) writeReports(suite *report.Suite, passed bool) error {
	reportPaths, err := suite.Write(protocol.Caller{Dir: r.Dir}, r.results.Path)
	if err != nil {
		return err
	}
	r.results.AddFiles(reportPaths...)
	rerun := []string{protocol.Test.Name, "--output", bundle.DirectoryPlaceholder + "/rerun"}
	for _, flag := range [][2]string{{"--filter", r.Filter}, {"--shard", r.Shard}, {"--steps", r.Steps}} {
		if flag[1] != "" {
			rerun = append(rerun, flag[:]...)
		}
	}
	paths := []string{"--"}
	for _, path := range r.getPaths() {
		paths = append(paths, r.getRelativePath(r.resolvePath(path)))
	}
	return r.results.WriteManifest(protocol.Test.Name, passed, map[string]bundle.Command{
		"rerun":  bundle.NewCommand(slices.Concat(rerun, paths)...),
		"update": bundle.NewCommand(slices.Concat(rerun, []string{"--update"}, paths)...),
	})
}
