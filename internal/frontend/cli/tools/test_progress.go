package tools

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// testLog prints a run's progress and summary. On a terminal, a passing test
// only updates the progress bar.
type testLog struct {
	out         io.Writer
	width       int // of the terminal, or 0
	color       bool
	failedCount int
}

func newTestLog(in *invocation) *testLog {
	log := &testLog{out: in.Stdout}
	if in.JSON {
		log.out = io.Discard
	} else if file, ok := in.Stdout.(*os.File); ok && term.IsTerminal(file.Fd()) && in.Getenv("TERM") != "dumb" {
		width, _, _ := term.GetSize(file.Fd())
		log.width, log.color = cmp.Or(width, 80), in.Getenv("NO_COLOR") == ""
	}
	return log
}

func (l *testLog) colorize(status protocol.TestStatus, text string) string {
	if !l.color {
		return text
	}
	sgr := map[protocol.TestStatus]string{protocol.Passed: "32", protocol.Flaky: "33", protocol.Unchecked: "33", protocol.Failed: "1;31", protocol.Skipped: "2"}[status]
	return "\x1b[" + sgr + "m" + text + "\x1b[m"
}

func (l *testLog) printProgress(test protocol.TestResult, doneCount, totalCount int) {
	const barWidth = 20
	var text string
	if l.width > 0 {
		text = "\r" + ansi.EraseLineRight
	}
	name := transcript.Printable(test.Name)
	if test.Status == protocol.Skipped || test.Status == protocol.Unchecked {
		text += fmt.Sprintf("%s  %s: %s\n", l.colorize(test.Status, string(test.Status)), name, transcript.Printable(test.Error))
	} else if l.width == 0 || test.Status != protocol.Passed {
		text += fmt.Sprintf("%s  %s (%s)\n", l.colorize(test.Status, fmt.Sprintf("%-7s", test.Status)), name, report.FormatDuration(test.DurationMS))
	}
	if test.Status == protocol.Failed {
		l.failedCount++
	}
	if filled := barWidth * doneCount / totalCount; l.width > 0 && doneCount < totalCount {
		bar := l.colorize(protocol.Passed, strings.Repeat("█", filled)) + l.colorize(protocol.Skipped, strings.Repeat("░", barWidth-filled))
		text += ansi.Truncate(fmt.Sprintf("%s %d/%d, %d failed  %s", bar, doneCount, totalCount, l.failedCount, name), l.width-1, "…")
	}
	fmt.Fprint(l.out, text)
}

func (l *testLog) printSummary(s *report.Suite) {
	worst := protocol.Passed
	for i, test := range s.Tests {
		if s.Details[i].Failure == nil {
			continue
		}
		if worst != protocol.Failed {
			worst = test.Status
		}
		if s.IsRepeatedFailure(i) {
			continue
		}
		heading := l.colorize(test.Status, strings.ToUpper(string(test.Status))+" "+transcript.Printable(test.Name))
		fmt.Fprintf(l.out, "\n%s\n%s\n", heading, s.Details[i].FormatFailure())
		for _, path := range test.Traces {
			fmt.Fprintf(l.out, "\ntrace: %s\n", transcript.Printable(path))
		}
	}
	printList := func(heading string, paths []string) {
		if len(paths) > 0 {
			fmt.Fprintf(l.out, "\n%s\n  %s\n", heading, transcript.Printable(strings.Join(paths, "\n  ")))
		}
	}
	printList("Warnings:", s.GetWarnings())
	var written []string
	for _, path := range s.Written {
		if written = append(written, path); s.SnapshotDiffs[path] != "" {
			written = append(written, strings.Split(indentLines(s.SnapshotDiffs[path], "  "), "\n")...)
		}
	}
	var videos []string
	for _, test := range s.Tests {
		if test.Video != "" {
			videos = append(videos, test.Video)
		}
	}
	printList("Videos:", videos)
	printList("Snapshots written:", written)
	printList("Snapshot changes to check with `tui-test snapshot review`, or to write with -u:", s.Pending)
	printList("Obsolete snapshots, which no test beside them names:", s.Obsolete)
	fmt.Fprintf(l.out, "\n%s in %s\nreport: %s\n", l.colorize(worst, s.FormatSummary()), report.FormatDuration(s.DurationMS), s.ReportHTML)
}
