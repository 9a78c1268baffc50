package testenv

import (
	"fmt"
	"os"
	"path/filepath"
)

// allowMissingSharedData names the variable that a CI job without ../shared sets
// to have the conformance tests skipped.
const allowMissingSharedData = "ALLOW_MISSING_SHARED_DATA"

// FindSharedFiles returns the paths that match pattern in ../shared, which holds
// other projects' conformance data outside the repository. In CI, no match is an error.
func FindSharedFiles(pattern string) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(Root(), "..", "shared", pattern))
	if err == nil && len(paths) == 0 && os.Getenv("CI") != "" && os.Getenv(allowMissingSharedData) == "" {
		err = fmt.Errorf("no file matches ../shared/%s; provide the data, or set %s=1 to skip the tests that need it", pattern, allowMissingSharedData)
	}
	return paths, err
}

// NeedSharedFiles returns the paths that match pattern in ../shared. If there
// are none, the test is skipped or, in CI, fails.
func NeedSharedFiles(t Test, pattern string) []string {
	paths, err := FindSharedFiles(pattern)
	if err != nil {
		t.Fatal(err)
	} else if len(paths) == 0 {
		t.Skip("no file matches ../shared/" + pattern)
	}
	return paths
}
