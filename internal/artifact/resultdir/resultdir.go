// Package resultdir manages the directory in which a test run leaves its
// results. One run uses it at a time, and replaces only files that an earlier run wrote.
package resultdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/ptywright/bundle"
)

const (
	lockName = ".tui-test.lock"
	// journalName lists the files of a run that has not written its manifest, so
	// that the next run can remove them if this one is killed.
	journalName = ".tui-test.journal"
)

// Directory is a locked results directory. It is safe for concurrent use.
type Directory struct {
	Path string

	lock    *flock.Flock
	mu      sync.Mutex
	journal *os.File
	files   []string
}

// Open locks the directory at an absolute path, and removes the previous run's
// files. It fails if a report would replace any other file.
func Open(path string) (*Directory, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	d := &Directory{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	switch locked, err := d.lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, fmt.Errorf("another run is writing to %s", path)
	}
	if err := d.removePreviousRun(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Directory) removePreviousRun() error {
	root, err := os.OpenRoot(d.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	reportNames := append(report.GetFileNames(), bundle.ManifestName)
	bundle.Clear(d.Path)
	unfinished, _ := root.ReadFile(journalName) // absent after a completed run
	for name := range strings.SplitSeq(string(unfinished), "\x00") {
		_ = root.Remove(name) // a remaining report is detected below
	}
	_ = root.Remove(journalName)
	for _, name := range reportNames {
		if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return newConflictError(filepath.Join(d.Path, name))
		}
	}
	if d.journal, err = root.Create(journalName); err == nil {
		_, err = d.journal.WriteString(strings.Join(reportNames, "\x00") + "\x00")
	}
	return err
}

// WriteFile calls write with the absolute path for a relative name, and lists
// the file in the manifest. It replaces only a file that this run wrote.
func (d *Directory) WriteFile(name string, write func(path string) error) (path string, err error) {
	path = filepath.Join(d.Path, name)
	if _, err := os.Lstat(path); err == nil && !d.hasFile(path) {
		return "", newConflictError(path)
	}
	if _, err := d.journal.WriteString(name + "\x00"); err != nil {
		return "", err
	}
	if err := write(path); err != nil {
		return "", err
	}
	d.AddFiles(path)
	return path, nil
}

func newConflictError(path string) error {
	return fmt.Errorf("%s exists, and tui-test did not write it or it has been modified", path)
}

func (d *Directory) hasFile(path string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Contains(d.files, path)
}

// AddFiles lists files that have been written in the manifest.
func (d *Directory) AddFiles(paths ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files = append(d.files, paths...)
}

// WriteManifest completes the run. Its arguments are those of bundle.Write.
func (d *Directory) WriteManifest(kind string, passed bool, commands map[string]bundle.Command) error {
	if err := bundle.Write(d.Path, kind, passed, commands, d.files); err != nil {
		return err
	}
	return errors.Join(d.journal.Close(), os.Remove(d.journal.Name()))
}

// Close releases the lock.
func (d *Directory) Close() error {
	_ = d.journal.Close() // WriteManifest may have closed it
	return d.lock.Unlock()
}
