// Package report explains test runs and traces. One model, the Suite, is written
// as Markdown for agents, as a page for people, and as JUnit XML and JSON for
// CI. Screens are drawn here, so the page holds no emulator.
package report

import (
	"cmp"
	"strings"

	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/protocol"
)

// Suite is a run of tests, or one trace taken as a test.
type Suite struct {
	protocol.TestRun
	Title string
	// Details holds what the reports show of each of the run's Tests.
	Details []Detail
	// SnapshotDiffs describes the change to each snapshot in Written.
	SnapshotDiffs map[string]string
}

// Detail is the part of a test's result that is too large for a summary.
type Detail struct {
	Failure  *Failure          `json:"failure,omitempty"`
	Sessions []*Playback       `json:"sessions,omitempty"`
	Context  map[string]string `json:"context,omitempty"`

	spooled *spooledDetail // replaces Sessions
}

// Failure is why a test failed.
type Failure struct {
	Location string `json:"location,omitempty"` // file:line
	Line     string `json:"line,omitempty"`     // the step, as a command line
	// Source is the line of code at the location, and Message the rest of a test runner's own message.
	Source  string `json:"source,omitempty"`
	Message string `json:"message,omitempty"`
	*protocol.Details
	Activity string `json:"activity,omitempty"` // the program's, in words
	// Session and Step are the indexes of where it happened. Step is -1 between steps.
	Session int `json:"session"`
	Step    int `json:"step"`
	// Diff is set, when the page is written, if the comparison is of screens or of lines.
	Diff *Diff `json:"diff,omitempty"`
}

// NewFailure describes a failure at a step of one of a test's sessions.
func NewFailure(message string, details *protocol.Details, session, step int) *Failure {
	details = cmp.Or(details, &protocol.Details{Summary: message, Reason: protocol.ReasonTestFailed, SchemaVersion: 1})
	f := &Failure{Details: details, Session: session, Step: step}
	if details.Program != nil {
		f.Activity = details.Program.DescribeState()
	}
	return f
}

// IsRepeatedFailure reports whether a test failed just as an earlier run of it did.
func (s *Suite) IsRepeatedFailure(index int) bool {
	test := &s.Tests[index]
	for i := index - 1; i >= 0 && s.Tests[i].File == test.File; i-- {
		if s.Tests[i].Error == test.Error {
			return true
		}
	}
	return false
}

// findFailedSession returns the session that failed, if there was one, with the indexes of
// the last step that it took and of its screen then.
func (d *Detail) findFailedSession() (p *Playback, step, screen int) {
	f := d.Failure
	if f.Session >= len(d.Sessions) {
		return nil, 0, 0
	}
	if p = d.Sessions[f.Session]; f.Step >= 0 {
		return p, f.Step, p.Steps[f.Step].After
	}
	return p, len(p.Steps) - 1, p.Last
}

// NewTraceSuite returns a suite whose one test is a trace.
func NewTraceSuite(t *trace.Trace) *Suite {
	playback := NewPlayback(t)
	result := protocol.TestResult{Name: playback.Command, Status: protocol.Passed, DurationMS: t.DurationMS}
	detail := Detail{Sessions: []*Playback{playback}, Context: t.Context}
	if i := t.FindFailedStep(); i >= 0 {
		detail.Failure = NewFailure(t.Steps[i].Error, t.Steps[i].Details, 0, i)
		detail.Failure.Line = playback.Steps[i].Line
	} else if t.Failed != nil && *t.Failed {
		detail.Failure = NewFailure("the test failed, though none of its steps did", nil, 0, -1)
	} else if crash := playback.findMarker(trace.Crash); crash != nil && t.Failed == nil {
		detail.Failure = NewFailure("", &protocol.Details{Summary: crash.Label, Reason: protocol.ReasonSessionExited, SchemaVersion: 1}, 0, -1)
	}
	if detail.Failure != nil {
		result.Status, result.Error = protocol.Failed, detail.Failure.Summary
	}
	suite := &Suite{Title: "Session " + t.Session, TestRun: protocol.TestRun{DurationMS: t.DurationMS}}
	suite.Add(result, detail)
	return suite
}

// GetWarnings returns the tests' warnings, without the duplicates that repeats produce.
func (s *Suite) GetWarnings() (warnings []string) {
	seen := map[string]bool{}
	for _, test := range s.Tests {
		for _, warning := range test.Warnings {
			if !seen[warning] {
				warnings, seen[warning] = append(warnings, warning), true
			}
		}
	}
	return warnings
}

// Add appends a test, and counts it.
func (s *Suite) Add(result protocol.TestResult, detail Detail) {
	s.Tests, s.Details = append(s.Tests, result), append(s.Details, detail)
	switch result.Status {
	case protocol.Passed:
		s.Passed++
	case protocol.Flaky:
		s.Flaky++
	case protocol.Failed:
		s.Failed++
	case protocol.Unchecked:
		s.Unchecked++
	default:
		s.Skipped++
	}
}

func getFirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
