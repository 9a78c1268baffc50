package traces

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/artifact/testgen"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/protocol"
)

// finalScreenTimeout is how long save waits for an idle screen for the final snapshot.
const finalScreenTimeout = 2 * time.Second

// SaveTest handles protocol.SaveTest.
func SaveTest(s *session.Session, c *session.Call, a *protocol.SaveTestArgs) (saved protocol.SavedTest, err error) {
	saved.Path, saved.Snapshots = c.Caller.Abs(a.File), []string{}
	dir, file := filepath.Split(saved.Path)
	name, language := strings.TrimSuffix(file, filepath.Ext(file)), testgen.Language(filepath.Ext(file))
	if !slices.Contains([]testgen.Language{testgen.Script, testgen.Python, testgen.TypeScript}, language) && !strings.HasSuffix(file, "_test.go") {
		return saved, protocol.Usagef("a test's name ends in .tui, _test.go, .py or .ts; for a trace, use `trace save`")
	}
	idle := s.HasExited()
	if !idle {
		if idle, _, err = s.TryWaitForIdle(c, finalScreenTimeout, nil); err != nil {
			return saved, err
		}
	}
	if !idle {
		saved.AddWarning("the screen is still changing, so the test does not end with a snapshot")
	}
	state, t, d := s.GetStartState(), buildMaskedTrace(s, getTestSecrets), testgen.New(name)
	args, end := buildSpawnArgs(s, d), testgen.End{Idle: idle, AtPrompt: state.AtPrompt, LastExit: state.LastExitCode}
	if err := d.Replay(t, end); err != nil {
		return saved, err
	}
	if d.TypedAhead > 0 {
		saved.AddWarning(fmt.Sprintf("step %d was typed ahead of the program, so the test does not end with a snapshot; add a wait before it", d.TypedAhead))
	}
	plan := planIsolation(s, d, dir, &saved.Warnings)
	if plan.Cwd != "." {
		args["cwd"] = plan.Cwd
	}
	secrets := getTestSecrets(s)
	s.Unlocked(func() { d.AddFileChecks(plan, secrets.Stored.String) })
	spawnLine, _ := script.Format(getSpawnOp(s).Name, args) // arguments without a flag were removed
	lines := plan.Apply(append([]string{spawnLine}, d.Lines...))
	if saved.Variables = d.Variables; len(d.Variables) > 0 {
		saved.AddWarning("set " + strings.Join(d.Variables, ", ") + " to run the test")
		lines = slices.Insert(lines, 0, "# Needs these variables: "+strings.Join(d.Variables, " "))
	}
	contents := map[string]string{saved.Path: strings.Join(lines, "\n") + "\n"}
	if language != testgen.Script {
		contents[saved.Path] = d.FormatCode(language, dir, plan, testgen.Call{Op: getSpawnOp(s), Args: args})
	}
	for _, taken := range d.Snapshots {
		path, err := snapshot.Path(dir, taken.Name)
		if err != nil {
			return saved, protocol.AsUsage(err)
		}
		contents[path], saved.Snapshots = taken.Content, append(saved.Snapshots, path)
	}
	s.Unlocked(func() { err = writeFiles(contents, a.Force) })
	return saved, err
}

// planIsolation chooses the files that a test in testDirectory copies.
func planIsolation(s *session.Session, d *testgen.Draft, testDirectory string, warnings *protocol.Warnings) testgen.IsolationPlan {
	origin := testgen.Origin{
		TestDirectory: testDirectory, StartDirectory: s.Plan.Directory, HomeDirectory: isolation.GetUserHome(s.Plan.Environment),
		StartTime: s.StartTime, Command: getMaskedCommand(s), LoadedStartupFiles: s.Plan.Shell != "" && !s.Plan.NoRC,
	}
	var plan testgen.IsolationPlan
	s.Unlocked(func() { plan = d.PlanIsolation(origin) })
	for _, warning := range plan.Warnings {
		warnings.AddWarning(warning)
	}
	return plan
}

func writeFiles(contents map[string]string, force bool) (err error) {
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(contents))) {
		if _, err := os.Lstat(path); err == nil && !force {
			return protocol.OptionError(protocol.EscapeFormat(path)+" exists; choose another name, or pass %s", "force")
		}
	}
	for path, content := range contents {
		err = errors.Join(err, files.WriteText(path, content))
	}
	return protocol.AsUsage(err)
}

func getSpawnOp(s *session.Session) *protocol.Spec {
	if s.Plan.Shell != "" {
		return protocol.Open.Spec
	}
	return protocol.Run.Spec
}
