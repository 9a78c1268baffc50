//go:build unix

package pty

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// LookPath finds a program as a shell in dir would, with the variables from getenv.
func LookPath(name, dir string, getenv func(string) string) (string, error) {
	within := func(path string) (string, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		return exec.LookPath(path)
	}
	if strings.Contains(name, "/") {
		return within(name)
	}
	for _, entry := range filepath.SplitList(getenv("PATH")) {
		if path, err := within(filepath.Join(entry, name)); err == nil {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}
