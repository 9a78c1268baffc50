package shellinteg

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestConcurrentLaunchesShareWholeScripts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	expected, err := scripts.ReadFile("scripts/bash/init.bash")
	must(t, err)
	var wg sync.WaitGroup
	for range 60 {
		wg.Go(func() {
			launch, err := Prepare("bash", Options{Dir: dir})
			if err != nil {
				t.Error(err)
				return
			}
			if got, err := os.ReadFile(launch.Argv[2]); string(got) != string(expected) {
				t.Errorf("read %d of %d bytes (%v)", len(got), len(expected), err)
			}
		})
	}
	wg.Wait()
	const scriptCount = 6 // in scripts/bash and scripts/history
	if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(files) != scriptCount {
		t.Errorf("left %q", files)
	}
}

func TestUnknownShell(t *testing.T) {
	if _, err := Prepare("ksh", Options{Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "nushell") {
		t.Errorf("got %v, expected the list of shells", err)
	}
}
