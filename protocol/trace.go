package protocol

import (
	"fmt"
	"strings"
)

// Operations that make traces and read them.
var (
	Mark = declare[MarkArgs, None](Spec{Name: "mark", Group: GroupRecord,
		Help: "Add a labelled mark to the trace and the recording"})
	SaveTrace = declare[SaveTraceArgs, SavedTrace](Spec{Name: "trace.save", Group: GroupRecord, ReadOnly: true,
		Help: "Write the session's steps, screens and output so far as one file"})
	FinishTrace = declare[FinishTraceArgs, SavedTrace](Spec{Name: "trace.finish", Group: GroupRecord, ReadOnly: true,
		Help: "Keep or drop the automatic trace, as close does, and leave the session open"})

	TraceOverview = declare[TraceFile, Overview](Spec{Name: "trace.overview", Group: GroupRecord, Local: true,
		Help: "List a trace's steps, marks and failures"})
	TraceFrame = declare[TraceFrameArgs, TraceFrameResult](Spec{Name: "trace.frame", Group: GroupRecord, Local: true,
		Help: "Print a trace's screen at a step, time or mark"})
	TraceDiff = declare[TraceDiffArgs, TraceDiffResult](Spec{Name: "trace.diff", Group: GroupRecord, Local: true,
		Help: "Show the rows that changed between two positions in a trace"})
	TraceReport = declare[TraceReportArgs, Path](Spec{Name: "trace.report", Group: GroupRecord, Local: true,
		Help: "Write a trace as an HTML page, or print it as Markdown"})
)

// Artifacts requests a directory of reports for each failed assertion. It is set
// for one call in Caller, or for a whole session in Spawn.
type Artifacts struct {
	Dir              string            `json:"dir,omitempty" help:"the parent directory of the report directories"`
	Mode             string            `json:"mode,omitempty" help:"which files: all (the default), text, html, svg or none"`
	IncludeRecording bool              `json:"include_recording,omitempty" help:"add the cast and the trace"`
	Context          map[string]string `json:"context,omitempty" help:"key-value pairs to copy into the reports"`
}

// Artifact holds the paths of a failure's files. The path of a file that was not written is empty.
type Artifact struct {
	Directory  string   `json:"directory"`
	Errors     []string `json:"errors,omitempty"`
	Manifest   string   `json:"manifest,omitempty"`
	Recording  string   `json:"recording,omitempty"`
	Report     string   `json:"report,omitempty"`
	ReportHTML string   `json:"report_html,omitempty"`
	ScreenSVG  string   `json:"screen_svg,omitempty"`
	ScreenText string   `json:"screen_text,omitempty"`
	Status     string   `json:"status"` // written, partial or failed
	Timeline   string   `json:"timeline,omitempty"`
	Trace      string   `json:"trace,omitempty"`
}

// Outcome is the test result of a whole session.
type Outcome struct {
	Failed *bool `json:"failed" help:"the test failed, so an on-failure trace is kept; =false drops it"`
}

// FinishTraceArgs is a test's result: a word on the command line, and a boolean on the wire.
type FinishTraceArgs struct {
	Result string `json:"-" listed:"outcome" arg:"required" enum:"passed,failed" help:"the test's result, which overrides earlier failures"`
	Failed *bool  `json:"failed" flag:"-" help:"whether the test failed; by default, whether an assertion did"`
}

// MarkArgs holds a mark's label.
type MarkArgs struct {
	Label string `json:"label" arg:"required" help:"the mark's label"`
}

// SaveTraceArgs holds the output path of a trace.
type SaveTraceArgs struct {
	Path string `json:"path" arg:"optional" help:"the file; if absent, a new directory in the trace directory, with reports"`
	Outcome
}

// SavedTrace holds the paths of a saved trace. It is empty if none was saved.
type SavedTrace struct {
	Directory  string `json:"directory,omitempty"`
	Report     string `json:"report,omitempty"`
	ReportHTML string `json:"report_html,omitempty"`
	Trace      string `json:"trace,omitempty"`
	Warnings
}

// FormatText implements TextFormatter.
func (s SavedTrace) FormatText() string { return s.Trace }

// TraceFile names a trace.
type TraceFile struct {
	File string `json:"file" arg:"required" help:"a .tuitrace or .twtrace, or the directory that holds it"`
}

// TraceFrameArgs selects a screen of a trace.
type TraceFrameArgs struct {
	TraceFile
	At string `json:"at" help:"milliseconds, step:N, before:N, a mark, start or end; by default the failure, or else the end"`
	TextArgs
}

// TraceDiffArgs selects two screens of a trace.
type TraceDiffArgs struct {
	TraceFile
	From string `json:"from" arg:"required" help:"milliseconds, step:N, before:N, a mark, start or end"`
	To   string `json:"to" arg:"optional" help:"the same; by default the failure, or else the end"`
}

// TraceReportArgs holds the output path of a trace's report.
type TraceReportArgs struct {
	TraceFile
	Out string `json:"out" arg:"optional" help:"a .html or .md file; if absent, Markdown is printed"`
}

// Overview is a trace without its screens.
type Overview struct {
	Command     []string       `json:"command"`
	Dropped     int            `json:"dropped"` // the number of oldest steps that were discarded
	DurationMS  float64        `json:"duration_ms"`
	ExitSignal  *string        `json:"exit_signal"`
	Exited      *int           `json:"exited"`
	FailedSteps []int          `json:"failed_steps"`
	Markers     []Marker       `json:"markers"`
	Session     string         `json:"session"`
	Steps       []NumberedStep `json:"steps"`
}

// NumberedStep is a step of a trace. The session's first is number 1.
type NumberedStep struct {
	Step
	Number int    `json:"step"`
	Line   string `json:"text"` // as a command line
}

// Marker is a labelled timestamp.
type Marker struct {
	Kind   string  `json:"kind"` // mark, exit or crash; in a .twtrace also action, assert or truncated
	Label  string  `json:"label"`
	TimeMS float64 `json:"time_ms"`
}

// FormatText implements TextFormatter.
func (o Overview) FormatText() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %d steps in %.0f ms, %d failed", strings.Join(o.Command, " "), o.Dropped+len(o.Steps), o.DurationMS, len(o.FailedSteps))
	markers := o.Markers
	markUntil := func(ms float64) {
		for ; len(markers) > 0 && markers[0].TimeMS <= ms; markers = markers[1:] {
			if m := markers[0]; m.Kind != "mark" { // a mark is listed as its step
				fmt.Fprintf(&b, "\n%5s %8.0f ms  %s: %s", "", m.TimeMS, m.Kind, m.Label)
			}
		}
	}
	for _, step := range o.Steps {
		markUntil(step.StartMS)
		fmt.Fprintf(&b, "\n%5d %8.0f ms  %s", step.Number, step.StartMS, step.Line)
		if step.Error != "" {
			fmt.Fprintf(&b, "\n%19sFAILED: %s", "", step.Error)
		}
	}
	markUntil(o.DurationMS)
	return b.String()
}

// TraceFrameResult is a screen of a trace. Its fields are those of State.
type TraceFrameResult struct {
	Cols   int     `json:"cols"`
	Cursor Cursor  `json:"cursor"`
	Modes  Modes   `json:"modes"`
	Rows   int     `json:"rows"`
	Step   int     `json:"step"` // the last that had begun
	Text   string  `json:"text"`
	TimeMS float64 `json:"time_ms"`
	Title  *string `json:"title"`
	Tree   []Node  `json:"tree,omitempty"`
}

// FormatText implements TextFormatter.
func (f TraceFrameResult) FormatText() string {
	if f.Tree == nil {
		return f.Text
	}
	return f.Text + "\n\ntree:\n" + Tree{f.Tree}.FormatText()
}

// TraceDiffResult is what changed between two screens.
type TraceDiffResult struct {
	Changed []ChangedRow     `json:"changed"`
	From    TraceFrameResult `json:"from"`
	To      TraceFrameResult `json:"to"`
}

// ChangedRow is a row whose text or style changed. If only its style did, the
// texts are tagged as by `text --styles`.
type ChangedRow struct {
	After  string `json:"after"`
	Before string `json:"before"`
	Row    int    `json:"row"`
}

// FormatText implements TextFormatter.
func (d TraceDiffResult) FormatText() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%.0f ms to %.0f ms, rows changed: %d", d.From.TimeMS, d.To.TimeMS, len(d.Changed))
	for _, row := range d.Changed {
		if row.Before != "" {
			fmt.Fprintf(&b, "\n%3d - %s", row.Row, row.Before)
		}
		if row.After != "" {
			fmt.Fprintf(&b, "\n%3d + %s", row.Row, row.After)
		}
	}
	return b.String()
}
