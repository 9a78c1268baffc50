package report

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	maxAnnotationBytes = 4 << 10
	// maxJobSummaryBytes leaves room for other writers in the 1 MiB that GitHub accepts for a step.
	maxJobSummaryBytes = 512 << 10
)

// GitHubActions publishes results to the workflow run that this process is in.
type GitHubActions struct {
	workspace, summaryPath string
}

// DetectGitHubActions returns nil outside GitHub Actions.
func DetectGitHubActions(getenv func(string) string) *GitHubActions {
	if getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	return &GitHubActions{getenv("GITHUB_WORKSPACE"), getenv("GITHUB_STEP_SUMMARY")}
}

// FormatAnnotations returns a workflow command for each failed or flaky test.
// root is the directory to which the tests' files are relative.
func (g *GitHubActions) FormatAnnotations(s *Suite, root string) string {
	escapeMessage := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(transcript.Printable(text)))
	}
	var commands strings.Builder
	for i := range s.Tests {
		test, level := &s.Tests[i], "error"
		if s.Details[i].Failure == nil || s.IsRepeatedFailure(i) {
			continue
		}
		if test.Status == protocol.Flaky {
			level = "warning"
		}
		file := protocol.Caller{Dir: g.workspace}.RelativePath(protocol.Caller{Dir: root}.Abs(test.File))
		fmt.Fprintf(&commands, "::%s file=%s,line=%d,title=%s::%s\n", level, escapeProperty(file), max(test.Line, 1), escapeProperty(test.Name),
			escapeMessage(limitText(s.Details[i].FormatFailure(), maxAnnotationBytes)))
	}
	return commands.String()
}

// WriteJobSummary appends the run to the step's summary. If the file ends with an
// earlier summary of the same runID, that one is replaced.
func (g *GitHubActions) WriteJobSummary(s *Suite, runID string) error {
	if g.summaryPath == "" {
		return nil
	}
	startMarker, endMarker := fmt.Sprintf("\n<!-- tui-test %x -->\n", runID), fmt.Sprintf("\n<!-- end of tui-test %x -->\n", runID)
	existing, _ := os.ReadFile(g.summaryPath) // opening it reports any error
	if start := strings.LastIndex(string(existing), startMarker); start >= 0 && strings.HasSuffix(string(existing), endMarker) {
		if err := os.Truncate(g.summaryPath, int64(start)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(g.summaryPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(startMarker + s.formatJobSummary() + endMarker)
	return errors.Join(err, file.Close())
}

func (s *Suite) formatJobSummary() string {
	var md markdown
	fmt.Fprintf(&md, "## tui-test: %s in %s\n", s.FormatSummary(), FormatDuration(s.DurationMS))
	listedCount, omittedCount := 0, 0
	for i, test := range s.Tests {
		switch {
		case s.Details[i].Failure == nil || s.IsRepeatedFailure(i):
		case listedCount == maxFailureCount || md.Len() > maxJobSummaryBytes:
			omittedCount++
		default:
			listedCount++
			fmt.Fprintf(&md, "\n### %s: %s\n", strings.ToUpper(string(test.Status)), formatInlineCode(test.Name))
			md.writeBlock("", limitText(s.Details[i].FormatFailure(), maxJobSummaryBytes/maxFailureCount))
			md.writeBlock("", test.Rerun)
		}
	}
	if omittedCount > 0 {
		fmt.Fprintf(&md, "\n%d more failures are in the report.\n", omittedCount)
	}
	return md.String()
}
