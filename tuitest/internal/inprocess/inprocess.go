// Package inprocess holds what packages tuitest and must share.
package inprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"tuitest.example/tui-test/daemon"
)

const (
	libraryPath   = "tuitest.example/tui-test/tuitest"
	maxFrameCount = 64
)

// StartDirectory is the directory of the package under test, even after t.Chdir.
var StartDirectory, _ = os.Getwd()

// GetServer returns this process's engine, which the first call creates.
var GetServer = sync.OnceValues(daemon.NewServer)

// GetCallerLocation returns the FILE:LINE of the innermost call from outside the
// library and packages runtime and testing, or "" if there is none.
func GetCallerLocation() string {
	var callers [maxFrameCount]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !isLibraryFunction(frame.Function) {
			return fmt.Sprintf("%s:%d", resolveTrimmedPath(frame.File), frame.Line)
		}
	}
	return ""
}

// getModule returns the main module's path, and its directory if the process started inside it.
var getModule = sync.OnceValues(func() (path, directory string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		path = info.Main.Path
	}
	for directory = StartDirectory; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil {
			return path, directory
		}
	}
	return path, StartDirectory
})

// GetModuleDirectory returns the nearest directory with a go.mod, or else StartDirectory.
func GetModuleDirectory() string {
	_, directory := getModule()
	return directory
}

// resolveTrimmedPath undoes -trimpath for a file of the main module.
func resolveTrimmedPath(file string) string {
	path, directory := getModule()
	if relativePath, ok := strings.CutPrefix(file, path+"/"); ok && path != "" {
		return filepath.Join(directory, relativePath)
	}
	return file
}

func isLibraryFunction(name string) bool {
	for _, prefix := range [...]string{libraryPath + ".", libraryPath + "/must.", "runtime.", "testing."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
