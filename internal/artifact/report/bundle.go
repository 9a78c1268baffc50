package report

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

// Bundle describes the directory of files that a failure or a traced session leaves.
type Bundle struct {
	Name      string // "failure" or "trace": it starts the names of the directory and the reports
	Mode      string // as in protocol.Artifacts
	Recording bool
	Screens   int // recent screens in timeline.json
	Style     *protocol.ImageStyle
}

var bundleCount atomic.Int64

// NewDir names a directory that no other bundle has.
func (b Bundle) NewDir(parent string) string {
	return filepath.Join(parent, fmt.Sprintf("%s-%d-p%d-%d", b.Name, time.Now().UnixMilli(), os.Getpid(), bundleCount.Add(1)-1))
}

// Write writes the files into dir. Errors are in the result, so that they cannot
// hide the failure that is being reported.
func (b Bundle) Write(dir string, t *trace.Trace) *protocol.Artifact {
	a := &protocol.Artifact{Directory: dir, Status: "written"}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o777), os.MkdirAll(dir, 0o700)); err != nil {
		return &protocol.Artifact{Directory: dir, Status: "failed", Errors: []string{err.Error()}}
	}
	file := func(field *string, name string, write func(path string) error) {
		if err := write(filepath.Join(dir, name)); err != nil {
			a.Status, a.Errors = "partial", append(a.Errors, err.Error())
		} else {
			*field = filepath.Join(dir, name)
		}
	}
	text := func(field *string, name, content string) {
		file(field, name, func(path string) error { return WriteFile(path, content) })
	}
	in := func(modes ...string) bool { return b.Mode == "" || b.Mode == "all" || slices.Contains(modes, b.Mode) }

	suite, current := NewTraceSuite(t), t.Last
	if i := t.FindFailedStep(); i >= 0 {
		current = t.Steps[i].After
	}
	screen := t.Screens[current].Draw()
	if b.Recording {
		file(&a.Trace, b.Name+trace.Extension, t.Save)
		if t.Cast != nil {
			text(&a.Recording, "session.cast", string(t.Cast))
		}
	}
	if a.Trace != "" {
		suite.Tests[0].Traces = []string{a.Trace}
	}
	if in("text", "svg") {
		text(&a.ScreenText, "current.txt", snapshot.Box(screen)+"\n")
	}
	if in("svg") {
		file(&a.ScreenSVG, "current.svg", func(path string) error {
			options, err := render.NewOptions(render.SVG, protocol.Canvas{}, protocol.Playback{})
			if err == nil {
				_, err = (&render.Renderer{Style: b.Style}).Still(path, scene.Capture(screen, scene.View{}), options)
			}
			return err
		})
	}
	if in() {
		text(&a.Timeline, "timeline.json", formatTimeline(t, suite.Details[0].Sessions[0], b.Screens))
	}
	if in("html") {
		text(&a.ReportHTML, b.Name+".html", suite.HTML())
	}
	if in("text") {
		text(&a.Report, b.Name+".md", suite.Markdown())
		text(&a.Manifest, b.Name+".json", formatManifest(t, &suite.Details[0], a, b.Screens))
	}
	return a
}

func formatManifest(t *trace.Trace, detail *Detail, files *protocol.Artifact, earlierScreenCount int) string {
	f := detail.Failure
	details := &protocol.Details{Reason: protocol.ReasonCompleted, SchemaVersion: 1, Summary: "the session completed"}
	if f != nil {
		details = f.Details
	}
	type operation struct {
		Name      string  `json:"name"`
		ElapsedMS float64 `json:"elapsed_ms"`
		Step      int     `json:"step,omitempty"`
	}
	op := operation{Name: protocol.Close.Name}
	if i := t.FindFailedStep(); i >= 0 {
		op = operation{t.Steps[i].GetName(), t.Steps[i].EndMS - t.Steps[i].StartMS, t.Number(i)}
	}
	return formatIndentedJSON(struct {
		*protocol.Details
		Operation operation          `json:"operation"`
		Session   string             `json:"session"`
		Command   []string           `json:"command"`
		Context   map[string]string  `json:"context"`
		Files     *protocol.Artifact `json:"files"`
		sessionSummary
	}{details, op, t.Session, t.Command, t.Context, files, summarizeSession(t, detail.Sessions[0], f != nil, earlierScreenCount)})
}

// formatTimeline is the steps, and the last screen with some that came before it.
func formatTimeline(t *trace.Trace, p *Playback, earlier int) string {
	return formatIndentedJSON(map[string]any{"schema_version": 1, "frames": listRecentScreens(p, earlier), "steps": t.Overview().Steps})
}

func formatIndentedJSON(value any) string {
	data, _ := protocol.Marshal(value, jsontext.EscapeForHTML(true), jsontext.WithIndent("  ")) // plain values
	return string(data) + "\n"
}
