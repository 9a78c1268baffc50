package pty

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LookPath finds a program as PowerShell in dir would, with the variables from getenv. A bare name
// is never searched for in dir itself.
func LookPath(name, dir string, getenv func(string) string) (string, error) {
	names := listExecutableNames(name, cmp.Or(getenv("PATHEXT"), ".COM;.EXE;.BAT;.CMD"))
	directories, missing := filepath.SplitList(getenv("PATH")), exec.ErrNotFound
	if strings.ContainsAny(name, `:\/`) {
		directories, missing = []string{"."}, fs.ErrNotExist
	}
	for _, directory := range slices.DeleteFunc(directories, func(directory string) bool { return directory == "" }) {
		for _, name := range names {
			path := resolve(resolve(dir, directory), name)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return path, nil
			}
		}
	}
	return "", missing
}

// listExecutableNames lists the executable files that a name may refer to. It omits the name
// without an extension, because npm puts a shell script of that name beside each batch file.
func listExecutableNames(name, pathext string) (names []string) {
	for _, ext := range strings.Split(";"+strings.ToLower(pathext), ";") {
		switch strings.ToLower(filepath.Ext(name + ext)) {
		case ".com", ".exe", ".bat", ".cmd":
			names = append(names, name+ext)
		}
	}
	return names
}

func resolve(dir, path string) string {
	switch {
	case filepath.VolumeName(path) != "":
		return filepath.Clean(path)
	case os.IsPathSeparator(path[0]):
		return filepath.Join(filepath.VolumeName(dir), path)
	}
	return filepath.Join(dir, path)
}
