package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// JSON returns the run's summary.
func (s *Suite) JSON() string { return formatIndentedJSON(&s.TestRun) }

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr"`
	Line    int        `xml:"line,attr,omitempty"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Flaky   *junitNote `xml:"flakyFailure"` // as Maven Surefire reports a pass on retry
	Skipped *junitNote `xml:"skipped"`
	Out     string     `xml:"system-out,omitempty"`
	Err     string     `xml:"system-err,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
	Stack   string `xml:"stackTrace,omitempty"`
}

// JUnit returns the run as JUnit XML.
func (s *Suite) JUnit() string {
	var doc struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite struct {
			junitCounts
			Cases []junitCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	doc.junitCounts = junitCounts{Name: "tui-test", Tests: len(s.Tests), Failures: s.Failed, Skipped: s.Skipped + s.Unchecked, Time: formatSeconds(s.DurationMS)}
	doc.Suite.junitCounts = doc.junitCounts
	for i, test := range s.Tests {
		c, d := junitCase{Name: test.Name, Class: test.File, File: test.File, Line: test.Line, Time: formatSeconds(test.DurationMS)}, &s.Details[i]
		switch test.Status {
		case protocol.Failed:
			c.Failure = &junitNote{Message: getFirstLine(test.Error), Type: string(d.Failure.Reason), Text: d.FormatFailure()}
		case protocol.Flaky:
			c.Flaky = &junitNote{Message: getFirstLine(test.Error), Type: string(d.Failure.Reason), Stack: d.FormatFailure()}
		case protocol.Skipped, protocol.Unchecked:
			c.Skipped = &junitNote{Message: test.Error}
		}
		for _, path := range test.Traces {
			c.Out += "[[ATTACHMENT|" + path + "]]\n"
		}
		for _, warning := range test.Warnings {
			c.Err += "warning: " + warning + "\n"
		}
		doc.Suite.Cases = append(doc.Suite.Cases, c)
	}
	data, _ := xml.MarshalIndent(doc, "", "  ") // plain values
	return xml.Header + string(data) + "\n"
}

func formatSeconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1000) }

// FormatFailure returns a failure as plain text, for a log: its cause, then its screen.
func (d *Detail) FormatFailure() string {
	if d.spooled != nil {
		return d.spooled.FailureText
	}
	text := d.Failure.Cause()
	if p, _, screen := d.findFailedSession(); p != nil {
		if p.CrashReport != nil {
			text += "\ncrash:    " + p.CrashReport.Cause
		}
		if lines := p.getLines(screen); len(lines) > 0 && !hasDiff(d.Failure.Comparison) {
			text += "\n\n│ " + strings.Join(collapseRows(lines), "\n│ ")
		}
	}
	return transcript.Printable(text)
}

// collapseRows shortens a screen for a log. It replaces the leading blank rows,
// and the repeats of a row such as an empty pane's borders, with their count.
func collapseRows(rows []string) (collapsed []string) {
	const minRunLength = 4
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && rows[end] == rows[start] {
			end++
		}
		switch count := end - start; {
		case rows[start] == "" && (count >= minRunLength || start == 0 && count > 1):
			collapsed = append(collapsed, fmt.Sprintf("[%d blank rows]", count))
		case count >= minRunLength:
			collapsed = append(collapsed, rows[start], fmt.Sprintf("[%d more identical rows]", count-1))
		default:
			collapsed = append(collapsed, rows[start:end]...)
		}
	}
	return collapsed
}
