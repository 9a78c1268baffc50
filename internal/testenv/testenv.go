// Package testenv finds the real programs that the project's tests drive.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// root is found before any test changes the working directory. Source paths
// cannot be used, because -trimpath removes them.
var root = findModuleRoot()

func findModuleRoot() string {
	directory, _ := os.Getwd()
	for ; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil {
			break
		}
	}
	return directory
}

// Root is the repository's top directory.
func Root() string { return root }

// Path is the PATH, followed by the programs that `make tools` installs.
func Path() string {
	tools := filepath.Join(Root(), ".cache", "tools")
	return strings.Join([]string{filepath.Join(tools, "bin"), os.Getenv("PATH"), filepath.Join(tools, "shells", "bin")}, string(os.PathListSeparator))
}

// Find returns the path of a program on Path, or "".
func Find(program string) string {
	for _, dir := range filepath.SplitList(Path()) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	return ""
}

// Wine reports whether this is a Windows program that Wine is running.
func Wine() bool { return runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" }

// Test is a testing.TB, or a script test's testscript.T.
type Test interface {
	Fatal(...any)
	Skip(...any)
}

// Need returns the path of a program that a test cannot do without. If it is
// missing the test is skipped or, in CI, fails.
func Need(t Test, program string) string {
	path := Find(program)
	if path == "" && os.Getenv("CI") != "" {
		t.Fatal(program + " is not installed")
	} else if path == "" {
		t.Skip(program + " is not installed")
	}
	return path
}
