package jsonscript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/ownership"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

const scrollback = 2000

// Options holds a run's environment.
type Options struct {
	protocol.Caller
	Terminal *client.Terminal
	// Artifacts is the directory for its files, unless the script names one.
	Artifacts string
	// Handlers is a module of custom steps, or "".
	Handlers string
	Update   bool
}

// Run is one run of a script: Launch, each Step until one fails, then End.
type Run struct {
	Options
	// Files and Goldens are those that it wrote.
	Files, Goldens []string
	// Unchecked describes the steps that cannot be evaluated.
	Unchecked []string

	script    *Script
	node      *node
	snapshots map[string]protocol.CaptureResult
	// last is the previous step's snapshot, and taken is the current step's.
	last, captured *protocol.CaptureResult
	index          int
}

// NewRun returns a Run that has not been launched.
func (s *Script) NewRun(o Options) *Run {
	o.Artifacts = o.Abs(cmp.Or(s.ArtifactsDir, o.Artifacts))
	return &Run{Options: o, script: s, node: &node{caller: o.Caller}, snapshots: map[string]protocol.CaptureResult{}}
}

func (r *Run) getArtifactPath(path string) string { return protocol.Caller{Dir: r.Artifacts}.Abs(path) }

// save writes a file that the script names.
func (r *Run) save(path, content string) error { return r.saveWith(report.WriteFile, path, content) }

// saveDefault writes a file whose name the script did not choose, and which could be the user's.
func (r *Run) saveDefault(name, content string) error {
	return r.saveWith(ownership.WriteFile, name, content)
}

func (r *Run) saveAs(path, defaultName, content string) error {
	if path == "" {
		return r.saveDefault(defaultName, content)
	}
	return r.save(path, content)
}

func (r *Run) saveWith(writeFile func(path, content string) error, path, content string) error {
	err := writeFile(r.getArtifactPath(path), content)
	if err == nil {
		r.Files = append(r.Files, r.getArtifactPath(path))
	}
	return err
}

// Launch starts the program, or loads the frames.
func (r *Run) Launch(ctx context.Context) (err error) {
	for _, name := range []string{"error.txt", "step.json", "last.txt", "last.view.txt"} {
		if err := ownership.Remove(r.getArtifactPath("failure." + name)); err != nil {
			return protocol.Usagef("cannot remove an earlier run's failure.%s: %v", name, err)
		}
	}
	l := &r.script.Launch
	if !l.runsProgram() {
		r.Terminal = new(*r.Terminal)
		r.Terminal.Transport, err = r.loadFrames(ctx)
		return err
	}
	spawn := protocol.Spawn{
		Cols: clamp(*cmp.Or(l.Cols, new(80)), maxCols), Rows: clamp(*cmp.Or(l.Rows, new(24)), maxRows), Cwd: r.Abs(l.Cwd),
		Env: slices.Concat([]string{"TERM=" + cmp.Or(l.Term, "xterm-256color")}, environ.Of(l.Env)), Profile: protocol.Profile{Scrollback: new(scrollback)},
	}
	_, err = client.Call(ctx, r.Terminal, protocol.Run, protocol.RunArgs{Program: l.Command, Args: l.Args, Raw: true, Spawn: spawn})
	return err
}

// Step runs one step, and writes the failure files if it fails.
func (r *Run) Step(ctx context.Context, index int) error {
	step := &r.script.Steps[index]
	r.index, r.last, r.captured = index, r.captured, nil
	err := r.executeStep(ctx, step)
	if err == nil {
		return nil
	}
	failure := *protocol.AsError(err)
	prefix := fmt.Sprintf("step %d %s: ", index+1, step.Type)
	if step.Description != "" {
		prefix += step.Description + ": "
	}
	if failure.Message = prefix + failure.Message; failure.Details != nil {
		failure.Details = new(*failure.Details)
		failure.Details.Summary = prefix + failure.Details.Summary
	}
	_ = r.saveFailure(ctx, step, &failure) // the step's failure takes precedence
	return &failure
}

func (r *Run) saveFailure(ctx context.Context, step *Step, failure *protocol.Error) error {
	text, _ := r.capture(ctx, protocol.Capture{Kind: "text"}) // blank if there is no screen
	view, _ := r.capture(ctx, protocol.Capture{Kind: "view"})
	type last struct {
		Kind string `json:"kind"`
		Hash string `json:"hash"`
	}
	record := struct {
		Script    string `json:"script"`
		StepIndex int    `json:"stepIndex"`
		Step      *Step  `json:"step"`
		Last      *last  `json:"last"`
	}{Script: r.script.Name, StepIndex: r.index + 1, Step: step}
	if taken, err := r.snapshot(ctx, "last"); err == nil {
		record.Last = &last{taken.Kind, taken.Hash}
	}
	return errors.Join(
		r.saveDefault("failure.error.txt", report.NewFailure(failure.Message, failure.Details, 0, -1).Cause()+"\n"),
		r.saveDefault("failure.step.json", jsonfile.Indented(record)+"\n"),
		r.saveDefault("failure.last.txt", text.Text+"\n"),
		r.saveDefault("failure.last.view.txt", view.Text+"\n"))
}

// End stops Node, and saves the cast and the report of a session that has closed.
func (r *Run) End(traces []*trace.Trace, failed bool) (err error) {
	r.node.close()
	traceOptions := &r.script.Trace
	name := filepath.Base(r.script.Name)
	for _, t := range traces {
		if t.Failed = &failed; *cmp.Or(traceOptions.SaveCast, new(true)) {
			err = r.saveAs(traceOptions.CastPath, name+".cast", string(t.Cast))
		}
		if *cmp.Or(traceOptions.SaveReport, new(true)) {
			err = errors.Join(err, r.saveAs(traceOptions.ReportPath, name+".report.html", report.NewTraceSuite(t).HTML()))
		}
	}
	return err
}
