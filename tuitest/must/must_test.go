package must_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

func TestMain(m *testing.M) { testenv.RunIsolated(m) }

// TestSubject is the test whose log the others read.
func TestSubject(t *testing.T) {
	how := os.Getenv("SUBJECT")
	if how == "" {
		t.Skip("other tests run this one")
	}
	term := must.Run(t, []string{"sh", "-c", "echo $((6 * 7)) on screen; read x"})
	term.Expect("on screen")
	switch how {
	case "expect":
		term.GetByText("absent").Expect(tuitest.Timeout(0))
	case "assert":
		t.Log("not a failure")
		t.Error("a plain failure")
	case "close":
		defer term.Close()
		t.Fatal("a plain failure")
	case "late":
		term.Close()
		t.Error("a plain failure")
	case "panic":
		panic("a plain panic")
	case "subtest":
		t.Run("inner", func(t *testing.T) { term.For(t).Expect("absent", tuitest.Timeout(0)) })
	case "snapshot":
		t.Chdir(t.TempDir())
		term.ExpectSnapshot("screen")
	}
}

func runSubject(t *testing.T, dir, how string, flags ...string) (log string, passed bool) {
	t.Helper()
	testenv.Need(t, "sh")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, append([]string{"-test.run=^TestSubject$", "-test.v"}, flags...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SUBJECT="+how, "TUI_TEST_UPDATE=", "TUI_TEST_RESULTS=", "GITHUB_ACTIONS=", "TMPDIR="+t.TempDir())
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func TestAnyFailureShowsTheScreenOnceAndKeepsTheTrace(t *testing.T) {
	for how, screens := range map[string]int{"pass": 0, "expect": 1, "assert": 1, "close": 1, "late": 1, "panic": 1, "subtest": 1} {
		dir := t.TempDir()
		log, passed := runSubject(t, dir, how)
		if strings.Count(log, "42 on screen") != screens || passed != (screens == 0) || strings.Contains(log, "methods.go") {
			t.Errorf("%s logged:\n%s", how, log)
		}
		traces, _ := filepath.Glob(filepath.Join(dir, ".tui-test", "go", "traces", "TestSubject-*.tuitrace"))
		if len(traces) != screens || screens > 0 && !strings.Contains(log, filepath.Base(traces[0])) {
			t.Errorf("%s kept %q and logged:\n%s", how, traces, log)
		}
	}
}

func TestUpdateSwitch(t *testing.T) {
	dir := t.TempDir()
	if log, passed := runSubject(t, dir, "snapshot"); passed || !strings.Contains(log, "TUI_TEST_UPDATE=1") {
		t.Errorf("with no snapshot:\n%s", log)
	}
	runSubject(t, dir, "snapshot", "-tuitest.update")
	if _, err := os.Stat(filepath.Join(dir, "__snapshots__", "screen.snap")); err != nil {
		t.Error(err)
	}
	if log, passed := runSubject(t, dir, "snapshot"); !passed {
		t.Errorf("with the snapshot:\n%s", log)
	}
}
