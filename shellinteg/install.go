package shellinteg

import (
	"embed"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/sys/files"
)

//go:embed all:scripts
var scripts embed.FS

// install copies one directory of our scripts under dir and returns its path. The
// copy is named after its content, so a file that is there is the right one.
func install(dir, scriptDirectory string) (string, error) {
	scriptDirectory = "scripts/" + scriptDirectory
	entries, err := scripts.ReadDir(scriptDirectory)
	if err != nil {
		return "", err
	}
	contents := make([][]byte, len(entries))
	sum := fnv.New64a()
	for i, entry := range entries {
		if contents[i], err = scripts.ReadFile(scriptDirectory + "/" + entry.Name()); err != nil {
			return "", err
		}
		_, _ = sum.Write(contents[i]) // a hash never fails
	}
	// The shell may start in another directory.
	dir, err = filepath.Abs(filepath.Join(dir, fmt.Sprintf("%016x", sum.Sum64())))
	if err != nil {
		return "", err
	}
	for i, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isInstalled(path, contents[i]) {
			continue
		}
		// On Windows the rename fails if a concurrent session already runs its copy.
		if err := writeAtomically(path, contents[i]); err != nil && !isInstalled(path, contents[i]) {
			return "", err
		}
	}
	return dir, nil
}

// isInstalled checks the size too, as a crash can leave a renamed file empty.
func isInstalled(path string, content []byte) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == int64(len(content))
}

func writeAtomically(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.ReplaceText(path, 0o600, string(content))
}
