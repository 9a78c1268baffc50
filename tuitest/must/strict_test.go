package must_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

// TestStrictSubject is the test whose output TestAnythingUnexpectedFailsTheTest reads.
func TestStrictSubject(t *testing.T) {
	scenario := os.Getenv("SUBJECT")
	if scenario == "" {
		t.Skip("another test runs this one")
	}
	term := must.Run(t, []string{"sh", "-c", "echo ready; read line; kill -SEGV $$"}, tuitest.Strict(scenario != "not strict"))
	term.Expect("ready")
	term.Press("Enter")
	if scenario != "crash" {
		term.WaitExit()
		term.Press("q")
	}
}

func TestAnythingUnexpectedFailsTheTest(t *testing.T) {
	for scenario, expected := range map[string]string{"crash": "died with exit code 139", "key after exit": "Terminal content", "not strict": "tui-test: "} {
		directory := t.TempDir()
		output, passed := runSubject(t, directory, scenario, "-test.run=^TestStrictSubject$", "-test.v=false")
		traces, _ := filepath.Glob(filepath.Join(directory, ".tui-test", "go", "traces", "*.tuitrace"))
		if passed != (scenario == "not strict") || passed != (len(traces) == 0) || strings.Count(output, expected) != 1 {
			t.Errorf("%s: expected %q once; passed=%v, traces=%q, output:\n%s", scenario, expected, passed, traces, output)
		}
	}
}

func TestForAllowBlankAndInterrupt(t *testing.T) {
	testenv.Need(t, "sh")
	term := must.Run(t, []string{"sh", "-c", `echo ready; read line; sleep 0.1; printf '\033[2J'; cat`}, tuitest.Size(6, 3))
	term.Expect("ready", tuitest.For(20*time.Millisecond))
	if screen := term.PackedScreen(); screen.Text != "ready \n      \n      " || !term.Modes()["wraparound"] || term.Colors().Cursor == "" {
		t.Errorf("unexpected screen %q, modes or colours", screen.Text)
	}
	term.Press("Enter")
	if err := term.Try().Expect(t.Context(), "ready", tuitest.For(time.Minute), tuitest.Timeout(200*time.Millisecond)); !errors.Is(err, tuitest.ErrExpectation) {
		t.Errorf("expected For to fail once the text was erased, got %v", err)
	}
	term.StartRecording(filepath.Join(t.TempDir(), "video.gif"))
	term.PauseRecording()
	term.ResumeRecording()
	term.StopRecording()
	term.ExpectSnapshot("blank", tuitest.Update(true), tuitest.AllowBlank(), tuitest.Dir(t.TempDir()))
	term.Interrupt()
	if err := term.Try().WaitExit(t.Context()); !errors.Is(err, tuitest.ErrExpectation) {
		t.Errorf("expected a cancelled wait, got %v", err)
	}
}
