package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/resultdir"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/ptywright/bundle"
	"tuitest.example/tui-test/internal/ptywright/chromium"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

// Options holds a command's flags and environment.
type Options struct {
	protocol.Baselines
	protocol.Caller
	Settings config.Browser
	Progress func(test protocol.TestResult, done, total int)
}

// source is the file that a flow came from.
type source struct {
	*jsonfile.Document
	steps string // their key
}

func (s source) line(index int) int { return s.Line(fmt.Sprintf("%s[%d]", s.steps, index)) }

func (o *Options) read(limits jsonfile.Limits, path, steps string, into any) (source, error) {
	doc, err := limits.Open(o.Abs(path), o.RelativePath(o.Abs(path)))
	if err == nil {
		err = doc.Decode(into)
	}
	return source{doc, steps}, err
}

// applyDefaults fills in the values that a flow omits, from the project's settings or the built-in defaults.
func (o *Options) applyDefaults(f *Flow) {
	s := &o.Settings
	f.Name = cmp.Or(f.Name, "agent-flow")
	f.ArtifactsDir = cmp.Or(f.ArtifactsDir, o.resolveFlowDirectory(s.ArtifactsRoot, ".tmp/agent", f.Name))
	f.SnapshotDir = cmp.Or(o.SnapshotDir, f.SnapshotDir, o.resolveFlowDirectory(s.SnapshotDir, "snapshots", f.Name))
	f.Defaults.TimeoutMS, f.Defaults.Screenshot = cmp.Or(f.Defaults.TimeoutMS, s.TimeoutMS), cmp.Or(f.Defaults.Screenshot, s.Screenshot)
	f.Defaults.Mask = slices.Concat(s.MaskRules(), f.Defaults.Mask)
	if len(f.Viewports) == 0 {
		for _, v := range s.Viewports {
			f.Viewports = append(f.Viewports, Viewport(v))
		}
	}
	if len(f.Viewports) == 0 {
		f.Viewports = []Viewport{{Name: "desktop-1440", Width: 1440, Height: 960}}
	}
}

// resolveFlowDirectory returns a flow's subdirectory of a directory that the project may have set.
func (o *Options) resolveFlowDirectory(set, defaultPath, name string) string {
	return o.RelativePath(o.Abs(filepath.Join(cmp.Or(set, defaultPath), getStem(name))))
}

func (o *Options) startBrowser(ctx context.Context, headed bool) (*chromium.Browser, error) {
	env := environ.List(o.Env)
	sandbox := o.Settings.Sandbox == nil || *o.Settings.Sandbox
	if value := env.Get("TUI_TEST_BROWSER_SANDBOX"); value != "" {
		var err error
		if sandbox, err = strconv.ParseBool(value); err != nil {
			return nil, protocol.Usagef("invalid TUI_TEST_BROWSER_SANDBOX %q: expected true or false", value)
		}
	}
	return chromium.Start(ctx, o.Caller, chromium.Options{
		Executable: cmp.Or(env.Get("TUI_TEST_BROWSER"), o.Settings.Executable), Headed: headed, NoSandbox: !sandbox,
	})
}

// run is the state of one command, which writes one bundle.
type run struct {
	*Options
	results  *resultdir.Directory
	start    time.Time
	rerun    string
	total    int
	suite    *report.Suite
	unusable bool
}

// newRun locks the output directory. The caller closes the run's results.
func (o *Options) newRun(title, outputDirectory string, rerun ...string) (*run, error) {
	results, err := resultdir.Open(o.Abs(outputDirectory))
	if err != nil {
		return nil, protocol.Usagef("cannot write the run's files: %v; choose another --output", err)
	}
	r := &run{Options: o, results: results, start: time.Now(), rerun: "tui-test " + script.Join(rerun), suite: &report.Suite{Title: title}}
	r.suite.Obsolete, r.suite.Written = []string{}, []string{}
	return r, nil
}

func (r *run) save(path, content string) error {
	name, err := filepath.Rel(r.results.Path, path)
	if err == nil {
		_, err = r.results.WriteFile(name, func(path string) error { return report.WriteFile(path, content) })
	}
	if err != nil {
		return protocol.Usagef("%v; choose another --output", err)
	}
	return nil
}

func (r *run) saveCassette(dir string, c *Cassette) error {
	return r.save(filepath.Join(dir, getStem(c.Name)+cassetteSuffix), jsonfile.Indented(c)+"\n")
}

// finish writes the reports and the manifest. A bundle's commands write inside
// it, beside the files that it came with.
func (r *run) finish(op *protocol.Spec, rerun ...string) (report.Outcome, error) {
	r.suite.DurationMS = trace.Millis(time.Since(r.start))
	reports, err := r.suite.Write(r.Caller, r.results.Path)
	replay := []string{"browser", "replay", bundle.DirectoryPlaceholder, "--output", bundle.DirectoryPlaceholder + "/replay"}
	if rerun == nil {
		rerun = replay
	}
	commands := map[string]bundle.Command{
		"rerun": bundle.NewCommand(rerun...), "replay": bundle.NewCommand(replay...), "update": bundle.NewCommand(append(replay, "--update")...),
	}
	if err == nil {
		r.results.AddFiles(reports...)
		err = r.results.WriteManifest(op.Command(), r.suite.Failed+r.suite.Skipped == 0, commands)
	}
	return report.Outcome{Suite: r.suite, Unusable: r.unusable}, err
}

// Run drives a flow's page in each of its viewports.
func Run(ctx context.Context, o Options, path string, headed bool) (none report.Outcome, err error) {
	c := &Cassette{Version: 1, CreatedAt: jstext.Timestamp(time.Now())}
	f := &c.Spec
	from, err := o.read(jsonfile.DocumentLimits, path, "steps", f)
	if err != nil {
		return none, err
	}
	o.applyDefaults(f)
	browser, err := o.startBrowser(ctx, headed || o.Settings.Headless != nil && !*o.Settings.Headless)
	if err != nil {
		return none, err
	}
	defer browser.Close()
	rerun := []string{"browser", "run", from.Name, "--snapshot-dir", f.SnapshotDir}
	if o.Config != "" {
		rerun = append(rerun, "--config", o.Config)
	}
	r, err := o.newRun("Flow "+f.Name, cmp.Or(o.Output, f.ArtifactsDir), rerun...)
	if err != nil {
		return none, err
	}
	defer r.results.Close()
	c.Name, r.total = f.Name, len(f.Viewports)
	for _, v := range f.Viewports {
		t, start := &viewportRun{run: r, flow: f, source: from, viewport: v, dir: r.results.Path}, time.Now()
		page, end, err := openPage(ctx, browser, o.Caller, f, v, "")
		if err != nil {
			t.play(ctx, failedExecutor{err}, start)
		} else {
			t.play(ctx, page, start)
		}
		end()
		c.Frames = append(c.Frames, t.frames...)
	}
	if len(c.Frames) > 0 {
		err = r.saveCassette(r.results.Path, c)
	}
	outcome, unfinished := r.finish(protocol.BrowserRun.Spec, append(rerun, "--output", bundle.DirectoryPlaceholder+"/rerun")...)
	return outcome, errors.Join(err, unfinished)
}
