package explore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	defaultHangTimeoutMS = 2000
	waitLine             = "wait input"
	// maxLineCount is the length above which a test is first tried without its waits.
	maxLineCount = 25
)

// formatSteps returns a line for each step, each followed by separator.
func formatSteps(steps []step, separator string) string {
	var text strings.Builder
	for _, s := range steps {
		text.WriteString(s.formatLine() + separator)
	}
	return text.String()
}

func (e *explorer) formatAssertion(defect *protocol.Defect) string {
	switch defect.Kind {
	case protocol.DefectNever:
		return formatCommand("expect text --not", defect.Cause)
	case protocol.DefectAlways:
		return formatCommand("expect text --match any", defect.Cause)
	}
	words := []string{"expect", "healthy"}
	if e.HangTimeout != defaultHangTimeoutMS {
		words = append(words, "--hang-timeout", fmt.Sprint(e.HangTimeout))
	}
	for _, kind := range e.Ignore {
		words = append(words, "--ignore", kind)
	}
	return script.Join(words)
}

// listTests returns the tests that may reproduce an occurrence, in order of preference.
func (e *explorer) listTests(o *occurrence) []string {
	header := "# " + transcript.Printable(strings.Join(strings.Fields(o.defect.Summary), " ")) + "\n" + e.setupText
	assertion := e.formatAssertion(&o.defect) + "\n"
	compact := formatSteps(o.steps, "\n") + assertion
	// An event loop can reorder a resize and a key, or handle a key before a screen is ready for it.
	paced := header + waitLine + "\n" + strings.TrimSuffix(formatSteps(o.steps, "\n"+waitLine+"\n"), waitLine+"\n") + assertion
	tests := []string{paced, header + waitLine + "\n" + compact, header + compact}
	hasResize := slices.ContainsFunc(o.steps, func(s step) bool { return s.kind == resizeAction })
	if o.isRepeatable && !hasResize || strings.Count(paced, "\n") > maxLineCount {
		tests[0], tests[1] = tests[1], tests[0]
	}
	return slices.Compact(tests)
}

// confirmTest returns a test that the runner fails at its last line because of the defect, or "".
func (e *explorer) confirmTest(ctx context.Context, o *occurrence) string {
	for _, content := range e.listTests(o) {
		test, err := e.harness.Parse(e.setupTest.File, content)
		if err != nil {
			continue
		}
		location, err := e.harness.Run(ctx, test)
		if err == nil || ctx.Err() != nil || location != test.Steps[len(test.Steps)-1].Location {
			continue
		}
		isInvariant := o.defect.Kind == protocol.DefectNever || o.defect.Kind == protocol.DefectAlways
		if details := protocol.AsError(err).Details; details != nil && (isInvariant || details.Comparison != nil && details.Comparison.Actual == string(o.defect.Kind)) {
			return content
		}
	}
	return ""
}

// writeTest names the file after its content, and never replaces another.
func (e *explorer) writeTest(kind protocol.DefectKind, content string) (string, error) {
	digest := sha256.Sum256([]byte(content))
	for length := 3; ; length++ {
		path := filepath.Join(e.outputDirectory, fmt.Sprintf("%s-%x.tui", kind, digest[:length]))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, err = file.WriteString(content)
			return path, errors.Join(err, file.Close())
		}
		if !errors.Is(err, fs.ErrExist) || length == len(digest) {
			return "", err
		}
		if existing, err := os.ReadFile(path); err == nil && string(existing) == content {
			return path, nil
		}
	}
}
