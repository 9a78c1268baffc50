package paths

import (
	"fmt"
	"os"
)

// CheckRecordingPath returns an error if path, which the user did not name, holds a file other
// than our recording.
func CheckRecordingPath(path string) error { return checkOwnFile(path, castPrefix) }

// CheckLogPath is CheckRecordingPath for a verbose log.
func CheckLogPath(path string) error { return checkOwnFile(path, logPrefix) }

func checkOwnFile(path, startPattern string) error {
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !hasFilePrefix(path, startPattern)) {
		return fmt.Errorf("%s was not written by tui-test; move it, or use another session name", path)
	}
	return nil
}
