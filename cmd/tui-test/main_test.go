package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tuitest.example/tui-test/emulator/wasm"
	"tuitest.example/tui-test/internal/frontend/cli/thinclient"
	"tuitest.example/tui-test/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected files of scripts that use cmp")

// TestMain installs the commands as `make install` does.
func TestMain(m *testing.M) {
	commands := map[string]func(){"tui-test": main, "probe": probe}
	if runtime.GOOS != "windows" {
		commands["tui-test"], commands[thinclient.EngineName] = func() { os.Exit(thinclient.Main(os.Args[1:])) }, main
	}
	testscript.Main(m, commands)
}

// TestScripts runs each script in testdata/script in a home of its own.
func TestScripts(t *testing.T) { runScripts(t, "testdata/script", "native") }

// TestBackends runs the scripts that must hold on every backend.
func TestBackends(t *testing.T) {
	for _, backend := range []string{"native", "charm", "alacritty", "rio", "ghostty"} {
		t.Run(backend, func(t *testing.T) {
			testenv.NeedBackend(t, backend, backend == "native" || backend == "charm" || wasm.IsEmbedded(backend))
			runScripts(t, "testdata/backends", backend)
		})
	}
}

// TestPortable runs the scripts that hold on every system. The others need Linux.
func TestPortable(t *testing.T) { runScripts(t, portableScripts, "native") }

const portableScripts = "testdata/portable"

func runScripts(t *testing.T, dir, backend string) {
	if runtime.GOOS != "linux" && dir != portableScripts {
		t.Skip("these scripts need Linux")
	}
	t.Parallel()
	// testscript leaves a root of its own behind when -run skips any script, and
	// t.TempDir is too long for a socket's path.
	root, err := os.MkdirTemp("", "scripts")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	testscript.Run(t, testscript.Params{
		Dir: dir, WorkdirRoot: root, UpdateScripts: *update, RequireExplicitExec: true,
		Setup:     func(env *testscript.Env) error { return setUp(env, backend) },
		Condition: evaluateCondition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":    execWithStatus,
			"needs":     requirePrograms,
			"noleak":    checkNoLeak,
			"fragments": writeFragments,
		},
	})
}

// getGoVariables lets a script's go commands use the caches of the real home, and the same build settings.
var getGoVariables = sync.OnceValue(func() (variables []string) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED"}
	output, _ := exec.Command("go", append([]string{"env"}, names...)...).Output() // without go, those scripts are skipped
	for i, value := range strings.Split(string(output), "\n") {
		if i < len(names) && value != "" {
			variables = append(variables, names[i]+"="+value)
		}
	}
	return variables
})

func setUp(env *testscript.Env, backend string) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("TUI_TEST_HOME", filepath.Join(env.WorkDir, ".state"))
	env.Setenv("PATH", strings.Split(env.Getenv("PATH"), string(os.PathListSeparator))[0]+string(os.PathListSeparator)+testenv.Path())
	env.Setenv("ROOT", testenv.Root())
	env.Setenv("BACKEND", backend)
	env.Vars = append(env.Vars, getGoVariables()...)
	env.Values[tKey{}] = env.T()
	vars := append([]string{}, env.Vars...)
	env.Defer(func() {
		closeAll := exec.Command("tui-test", "close", "--all")
		closeAll.Env = vars
		_ = closeAll.Run() // only tidies up after a script that failed half way
	})
	return os.MkdirAll(home, 0o700)
}

func evaluateCondition(name string) (bool, error) {
	switch name {
	case "wine":
		return testenv.Wine(), nil
	case "shared": // other projects' files, beside the repository
		paths, err := testenv.FindSharedFiles("*")
		return len(paths) > 0, err
	}
	return false, errors.New("unknown condition")
}

// execWithStatus is exec for a command that must exit with a given code:
//
//	status 2 tui-test open --cols 0
func execWithStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status CODE PROGRAM [ARGS...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, expected %s", code, args[0])
	}
}

// requirePrograms skips the script, or in CI fails it, unless the programs are installed.
func requirePrograms(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testenv.Need(ts.Value(tKey{}).(testscript.T), program)
	}
}

type tKey struct{}
