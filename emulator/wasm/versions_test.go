package wasm

import (
	"os"
	"regexp"
	"testing"
)

func TestSourcePackagesMatchTheLockFiles(t *testing.T) {
	for name, lockFile := range map[string]string{"alacritty": "guest/Cargo.lock", "rio": "guest/Cargo.lock", "ghostty": "ghostty-web/package-lock.json"} {
		content, err := os.ReadFile(lockFile)
		if err != nil {
			t.Fatal(err)
		}
		packageName, version := GetSourcePackage(name)
		if !regexp.MustCompile(packageName + `"\W+version\W+"` + regexp.QuoteMeta(version) + `"`).Match(content) {
			t.Errorf("%s does not lock %s at %s; update GetSourcePackage", lockFile, packageName, version)
		}
	}
}
