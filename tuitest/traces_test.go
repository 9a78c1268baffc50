package tuitest_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
)

func TestFailureWritesArtifactsAndTheResultKeepsTheTrace(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	term, err := tuitest.Run(ctx, []string{testenv.Need(t, "sh"), "-c", "echo present"},
		tuitest.Artifacts(protocol.Artifacts{Dir: dir, Mode: "text"}),
		tuitest.Profile(protocol.Profile{Trace: protocol.Trace{Mode: "on-failure", Directory: dir}}))
	if err != nil {
		t.Fatal(err)
	}
	defer term.Close()
	failure, ok := errors.AsType[*tuitest.Error](errors.Join(term.Mark(ctx, "started"), term.Expect(ctx, "absent")))
	if !ok || failure.Artifact == nil {
		t.Fatalf("no artifact in %v", failure)
	}
	if report, err := os.ReadFile(failure.Artifact.Report); !strings.Contains(string(report), "mark started") {
		t.Errorf("the report is %q, %v", report, err)
	}
	saved, err := term.FinishTrace(ctx, true)
	if _, missing := os.Stat(saved.Trace); err != nil || missing != nil {
		t.Error(err, missing)
	}
}
