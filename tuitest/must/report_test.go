package must_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestReportHasTheMessageAndTheSourceLines(t *testing.T) {
	const stepPattern = `ok +expect text 'on screen' +# tuitest/must/must_test.go:\d+\n`
	for _, c := range []struct{ failure, verbosity, expected string }{
		{"assert", "false", `\na plain failure\nat: +tuitest/must/must_test.go:\d+  t.Error\(`},
		{"assert", "true", `\na plain failure\nat: +tuitest/must/must_test.go:\d+`},
		{"late", "test2json", `\na plain failure\nat: +tuitest/must/must_test.go:\d+`},
		{"panic", "false", `\nthe test panicked\nat: +tuitest/must/must_test.go:\d+  panic\("a plain panic"\)`},
		{"expect", "false", `at: +tuitest/must/must_test.go:\d+  term.GetByText\("absent"\)(?s:.*)FAILED  expect text absent --timeout 0`},
		{"subtest", "true", `FAILED  expect text absent --timeout 0`},
	} {
		directory := t.TempDir()
		log, _ := runSubject(t, ".", c.failure, "-tuitest.traces="+directory, "-test.v="+c.verbosity)
		markdown, _ := os.ReadFile(filepath.Join(directory, "report.md"))
		for _, pattern := range []string{"^# go test: 1 failed", "FAILED: `tuitest/must/TestSubject`", stepPattern, c.expected} {
			if !regexp.MustCompile(pattern).Match(markdown) {
				t.Errorf("%s with -v=%s: no match for %q in:\n%s\nlog:\n%s", c.failure, c.verbosity, pattern, markdown, log)
			}
		}
	}
}
