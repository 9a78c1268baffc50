package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const markup = `</script><img src=x onerror="window.ran=1"><!--{{data}}`

// crashingProgram shows a message for 400 ms, then a spinner, scrolls a panic away, and exits with an error.
const crashingProgram = `
printf '\033]2;%s\007token expired' "$1"; sleep 0.4; printf '\r\033[K'
for frame in ⣾ ⣽ ⣻; do printf '%s loading' $frame; sleep 0.03; printf '\r\033[K'; done
printf 'panic: nil map\n%s' "$(seq 40)"
printf '\n%s\n\033[1;31mSaved\033[m 0 of 3\n' "$1"; exit 2`

// recorder runs sessions in a real engine, and collects their traces.
type recorder struct {
	t        *testing.T
	manager  *engine.Manager
	terminal *client.Terminal
	traces   []*trace.Trace
}

func newRecorder(t *testing.T) *recorder {
	r, directory := &recorder{t: t}, t.TempDir()
	r.manager = engine.NewManager(engine.Options{Home: paths.At(directory), Traced: func(t *trace.Trace) { r.traces = append(r.traces, t) }})
	r.terminal = &client.Terminal{Transport: r.manager, Session: protocol.DefaultSession, Dir: directory}
	return r
}

func mustCall[A, R any](r *recorder, op protocol.Op[A, R], args A) {
	r.t.Helper()
	if _, err := client.Call(r.t.Context(), r.terminal, op, args); err != nil {
		r.t.Fatal(err)
	}
}

var longWait = protocol.Wait{Timeout: new(int64(60_000))}

func (r *recorder) startScript(cols, rows int, script string) {
	r.t.Helper()
	mustCall(r, protocol.Run, protocol.RunArgs{Program: "sh", Args: []string{"-c", script, "sh", markup}, Spawn: protocol.Spawn{Cols: cols, Rows: rows}})
}

func (r *recorder) runScript(cols, rows int, script string) {
	r.t.Helper()
	r.startScript(cols, rows, script)
	mustCall(r, protocol.WaitExit, longWait)
}

func (r *recorder) closeSession() *trace.Trace {
	r.t.Helper()
	mustCall(r, protocol.Close, protocol.CloseArgs{})
	return r.traces[len(r.traces)-1]
}

// recordMismatch returns the trace of a session whose screen differs from a snapshot of expectedScript.
func (r *recorder) recordMismatch(args protocol.SnapshotArgs, expectedCols, cols, rows int, expectedScript, actualScript string) *trace.Trace {
	r.t.Helper()
	r.runScript(expectedCols, rows, expectedScript)
	args.Name, args.Update = "end", true
	mustCall(r, protocol.ExpectSnapshot, args)
	r.closeSession()
	r.startScript(cols, rows, actualScript)
	mustCall(r, protocol.Mark, protocol.MarkArgs{Label: markup})
	mustCall(r, protocol.WaitExit, longWait)
	args.Update = false
	if _, err := client.Call(r.t.Context(), r.terminal, protocol.ExpectSnapshot, args); err == nil {
		r.t.Fatal("the snapshot matched")
	}
	return r.closeSession()
}

func (r *recorder) recordCrash() *trace.Trace {
	return r.recordMismatch(protocol.SnapshotArgs{}, 60, 60, 4, strings.Replace(crashingProgram, "0 of 3", "3 of 3", 1), crashingProgram)
}

// buildPage returns the page of a run that has a test for each case that the page's tests examine.
func buildPage(t *testing.T) string {
	r, suite := newRecorder(t), &report.Suite{Title: "Tests"}
	addTest := func(name string, traces ...*trace.Trace) {
		single := report.NewTraceSuite(traces[0])
		for _, other := range traces[1:] {
			single.Details[0].Sessions = append(single.Details[0].Sessions, report.NewPlayback(other))
		}
		single.Tests[0].Name, single.Tests[0].Rerun = "tests/integration/"+name, "tui-test test "+name
		suite.Add(single.Tests[0], single.Details[0])
	}
	addTest("crash.tui", r.recordCrash())
	const large = `seq 49; printf '\033[42;171H%s'`
	addTest("large.tui", r.recordMismatch(protocol.SnapshotArgs{}, 200, 200, 50, fmt.Sprintf(large, "enabled"), fmt.Sprintf(large, "blocked")))
	addTest("title.tui", r.recordMismatch(protocol.SnapshotArgs{IncludeTitle: true}, 40, 40, 3, `printf '\033]2;old\007x'`, `printf '\033]2;new\007x'`))
	addTest("size.tui", r.recordMismatch(protocol.SnapshotArgs{}, 40, 50, 3, "echo same", "echo same"))
	addTest("cells.tui", r.recordMismatch(protocol.SnapshotArgs{IncludeColors: true}, 40, 40, 3, `printf 'a日b\n\033[32mok'`, `printf 'a本b\n\033[31mok'`))
	var region protocol.SnapshotArgs
	region.Region = "4,1,6,1"
	addTest("region.tui", r.recordMismatch(region, 40, 40, 3, `printf '\nabcdtotal1'`, `printf '\nabcd\033[4mtotal\033[m2'`))

	r.runScript(40, 5, `printf 'panic: %s\n' "$(seq -s, 400)"; seq 40; exit 2`)
	longCrash := r.closeSession()
	r.runScript(40, 5, `printf 'Name\033[20GSize\033[3;1HTotal'; sleep 0.1; printf '\033[5;1HQuit\n'; for i in $(seq 250); do echo needle needle; done`)
	mustCall(r, protocol.Restart, protocol.RestartArgs{})
	beforeRestart := r.traces[len(r.traces)-1]
	r.closeSession()
	addTest("sessions.tui", longCrash, beforeRestart)
	r.runScript(80, 5, `echo early; yes "$(seq -s, 25)" | head -c 2400000`)
	addTest("flood.tui", r.closeSession())

	r.startScript(40, 10, `while read -r line; do echo "got $line"; done`)
	for _, line := range []string{"one", "two", "three"} {
		mustCall(r, protocol.Submit, protocol.TypeArgs{Text: line})
		var expectation protocol.ExpectTextArgs
		expectation.Text = "got " + line
		mustCall(r, protocol.ExpectText, expectation)
	}
	addTest("steps.tui", r.closeSession())

	suite.Add(protocol.TestResult{Name: "tests/integration/" + markup, Status: protocol.Skipped, Error: "it has no console examples"}, report.Detail{})
	for len(suite.Tests) < 100 {
		name := fmt.Sprintf("tests/integration/account_settings/updates_the_notification_preferences_%d.tui", len(suite.Tests))
		suite.Add(protocol.TestResult{Name: name, Status: protocol.Passed}, report.Detail{})
	}
	page := suite.HTML()
	if err := os.WriteFile(filepath.Join(t.ArtifactDir(), "report.html"), []byte(page), 0o600); err != nil { // kept by -artifacts
		t.Fatal(err)
	}
	return page
}

func TestMarkdownStartsWithTheCause(t *testing.T) {
	t.Parallel()
	markdown := report.NewTraceSuite(newRecorder(t).recordCrash()).Markdown()
	rest := markdown
	for _, part := range []string{"snapshot mismatch", "Saved 3 of 3", "panic: nil map", "The screen then", "ms  token expired", "FAILED  expect snapshot end", "crash"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, markdown)
		}
	}
	if strings.Count(markdown, " loading\n") != 1 {
		t.Errorf("the spinner is not listed once in:\n%s", markdown)
	}
}
