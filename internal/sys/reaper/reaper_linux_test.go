package reaper_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

func TestInitializedBeforeTheHostsPackages(t *testing.T) {
	output, err := exec.Command(testenv.Need(t, "go"), "list", "-deps").Output()
	if dependencies := strings.Fields(string(output)); err != nil || slices.Contains(dependencies, "unicode") {
		t.Errorf("the package must not depend on unicode: got %v, %v", dependencies, err)
	}
}
