package render

import (
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Prepare creates a file's parent directories, and rejects a path that is not a regular file. In a
// daemon, /dev/stdout is not the caller's.
func Prepare(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() || filepath.Base(path) == "-" {
		return protocol.Usagef("%s is not a regular file; name one to write", path)
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

// writeFile replaces a file atomically, without widening its permissions. It follows a symlink.
func writeFile(path string, write func(*os.File) error) error {
	if err := Prepare(path); err != nil {
		return err
	}
	perm := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm() | 0o600
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return files.Replace(path, perm, write)
}
