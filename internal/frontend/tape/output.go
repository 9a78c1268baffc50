package tape

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/protocol"
)

// The formats that a tape has besides those of package render.
const (
	formatFrames render.Format = "frames"
	formatText   render.Format = "text"
)

// The suffixes of the files beside an output. The cast is one that `record` has left.
const (
	lockSuffix    = ".tui-test.lock"
	stagingSuffix = ".tui-test.tmp"
	castSuffix    = ".tui-test.cast"
)

// output is a file, or a directory of frames, that a tape writes.
type output struct {
	format   render.Format
	path     string
	location *location // nil if it came from --output
}

func (t *tape) addOutput(path, directory string, at *location) *Error {
	format := render.FormatOf(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case strings.HasSuffix(filepath.ToSlash(path), "/"):
		format = formatFrames
	case hasWord(".txt .ascii .test", extension):
		format = formatText
	case !format.IsVideo():
		return newError(at, kindUnsupported, "cannot write %.200q: an output ends in .gif, .apng, .mp4, .webm, .txt, .ascii or .test, or in / for PNG frames", path)
	}
	if slices.ContainsFunc(t.outputs, func(o output) bool { return o.format == format }) {
		return newError(at, kindInvalidValue, "%.200q is a second %s output; a tape may have one of each format", path, format)
	}
	t.outputs = append(t.outputs, output{format, filepath.Clean(protocol.Caller{Dir: directory}.Abs(path)), at})
	return nil
}

// getSiblingPath returns the path of a working file, in the directory that the output goes to.
func (o output) getSiblingPath(suffix string) string {
	if o.format == formatFrames {
		return filepath.Join(o.path, "frames"+suffix)
	}
	return o.path + suffix
}

// checkReplaceable returns an error unless the output can be created or replaced.
func (o output) checkReplaceable() error {
	switch info, err := os.Lstat(o.path); {
	case errors.Is(err, fs.ErrNotExist):
		return o.checkLeftovers()
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return errors.New("it is a symbolic link")
	case o.format == formatFrames && !info.IsDir():
		return errors.New("it is not a directory")
	case o.format != formatFrames && !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return o.checkLeftovers()
}

func (o output) checkLeftovers() error {
	for _, suffix := range []string{lockSuffix, stagingSuffix, castSuffix} {
		if _, err := os.Lstat(o.getSiblingPath(suffix)); err == nil {
			return fmt.Errorf("%s exists, so another run is writing it or was interrupted; remove that if none is running", o.getSiblingPath(suffix))
		}
	}
	return nil
}

// acquireLock creates the output's directory, and its lock.
func (o output) acquireLock() error {
	lockPath := o.getSiblingPath(lockSuffix)
	if err := os.MkdirAll(filepath.Dir(lockPath), 0o777); err != nil {
		return err
	}
	return os.Mkdir(lockPath, 0o777)
}

// releaseLock also removes a staged file that was not committed.
func (o output) releaseLock() error {
	return errors.Join(os.RemoveAll(o.getSiblingPath(stagingSuffix)), os.RemoveAll(o.getSiblingPath(lockSuffix)))
}

// commit moves the staged output into place. A replaced file keeps its permissions.
func (o output) commit() error {
	stagingPath := o.getSiblingPath(stagingSuffix)
	if o.format != formatFrames {
		if info, err := os.Stat(o.path); err == nil {
			if err := os.Chmod(stagingPath, info.Mode().Perm()); err != nil {
				return err
			}
		}
		return os.Rename(stagingPath, o.path)
	}
	oldNames, _ := fs.Glob(os.DirFS(o.path), render.FrameNamePattern) // the pattern is valid
	for _, name := range oldNames {
		if err := os.Remove(filepath.Join(o.path, name)); err != nil {
			return err
		}
	}
	newNames, _ := fs.Glob(os.DirFS(stagingPath), render.FrameNamePattern)
	for _, name := range newNames {
		if err := os.Rename(filepath.Join(stagingPath, name), filepath.Join(o.path, name)); err != nil {
			return err
		}
	}
	return nil
}
