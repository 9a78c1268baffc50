// Package bundle reads and writes the manifest of a run's directory: each file's size and hash,
// and the commands that repeat the run. Its paths are relative. It detects corruption, but is not
// a signature.
package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

const (
	// ManifestName is the manifest's file name.
	ManifestName = "tui-test.manifest.json"
	program      = "tui-test"
	// DirectoryPlaceholder stands in a command for the directory.
	DirectoryPlaceholder = "{bundle}"
)

// Manifest describes a directory.
type Manifest struct {
	Version     int                `json:"version" need:"*" min:"1" max:"1"`
	Kind        string             `json:"kind" need:"*"` // the command that wrote it
	OK          bool               `json:"ok" need:"*"`
	GeneratedAt string             `json:"generatedAt"`
	Commands    map[string]Command `json:"commands" need:"*"`
	Files       []File             `json:"files" need:"*"`
}

// Command is a tui-test command line.
type Command struct {
	Argv []string `json:"argv" need:"*" min:"2"`
}

// NewCommand takes the words after the program's name.
func NewCommand(words ...string) Command { return Command{append([]string{program}, words...)} }

// Check allows only the commands that write a bundle.
func (c *Command) Check() error {
	for _, op := range []*protocol.Spec{protocol.Test.Spec, protocol.BrowserRun.Spec, protocol.BrowserReplay.Spec} {
		if start := NewCommand(strings.Fields(op.Command())...).Argv; len(c.Argv) >= len(start) && slices.Equal(c.Argv[:len(start)], start) {
			return nil
		}
	}
	return jsonfile.NewKeyError("argv", "must start with tui-test, then test, browser run or browser replay")
}

// File is one file, by its path from the manifest.
type File struct {
	Path   string `json:"path" need:"*"`
	Bytes  int64  `json:"bytes" need:"*" min:"0"`
	SHA256 string `json:"sha256" need:"*"`
}

// Check implements jsonfile.Checker.
func (f *File) Check() error {
	if !filepath.IsLocal(f.Path) {
		return jsonfile.NewKeyError("path", "must lie inside the directory")
	}
	return nil
}

func hashFile(root *os.Root, path string) (File, error) {
	if info, err := root.Stat(path); err != nil || !info.Mode().IsRegular() {
		return File{}, fmt.Errorf("%s: it is missing, or is not a plain file inside the directory", path)
	}
	in, err := root.Open(path)
	if err != nil {
		return File{}, err
	}
	defer in.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, in)
	return File{path, size, hex.EncodeToString(hash.Sum(nil))}, err
}

// Write lists those of the files, given by absolute paths, that are in the directory.
func Write(dir, kind string, ok bool, commands map[string]Command, paths []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	m := Manifest{Version: 1, Kind: kind, OK: ok, GeneratedAt: jstext.Timestamp(time.Now()), Commands: commands, Files: []File{}}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
			file, err := hashFile(root, filepath.ToSlash(inside))
			if err != nil {
				return err
			}
			m.Files = append(m.Files, file)
		}
	}
	return jsonfile.Write(filepath.Join(dir, ManifestName), m)
}

// Clear removes the files that an earlier run wrote in a directory. It keeps any that have been modified since.
func Clear(dir string) {
	b, err := Open(dir, dir)
	if err != nil {
		return // there was no run here
	}
	_ = b.forEachFile(func(root *os.Root, f File, fileErr error) error { // a remaining file is omitted from the next manifest
		if fileErr == nil {
			return root.Remove(f.Path)
		}
		return nil
	})
	_ = os.Remove(filepath.Join(dir, ManifestName))
}

// Bundle is an opened directory, whose commands refer to its current path.
type Bundle struct {
	Dir string `json:"dir"` // as the user wrote it
	Manifest
	path string
}

// Open reads the manifest of a directory, or that beside a file. Name is the path as the user wrote it.
func Open(path, name string) (*Bundle, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path, name = filepath.Dir(path), filepath.Dir(name)
	}
	b := &Bundle{Dir: name, path: path}
	if _, err := os.Stat(filepath.Join(path, ManifestName)); err != nil {
		return nil, protocol.Usagef("%s has no %s; give the directory that test or browser wrote", name, ManifestName)
	}
	if err := jsonfile.Read(filepath.Join(path, ManifestName), filepath.Join(name, ManifestName), &b.Manifest); err != nil {
		return nil, err
	}
	if name = filepath.Clean(name); strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	for _, command := range b.Commands {
		for i, word := range command.Argv {
			if rest, ok := strings.CutPrefix(word, DirectoryPlaceholder); ok {
				command.Argv[i] = name + rest
			}
		}
	}
	return b, nil
}

// forEachFile visits each file with the error, if any, from comparing it with its entry.
func (b *Bundle) forEachFile(visit func(root *os.Root, f File, fileErr error) error) error {
	root, err := os.OpenRoot(b.path)
	if err != nil {
		return err
	}
	defer root.Close()
	var errs []error
	for _, expected := range b.Files {
		actual, fileErr := hashFile(root, expected.Path)
		if fileErr == nil && actual.Bytes != expected.Bytes {
			fileErr = fmt.Errorf("%s: it has %d bytes, and had %d when the run wrote it", expected.Path, actual.Bytes, expected.Bytes)
		} else if fileErr == nil && actual != expected {
			fileErr = fmt.Errorf("%s: its SHA-256 has changed since the run wrote it", expected.Path)
		}
		errs = append(errs, visit(root, expected, fileErr))
	}
	return errors.Join(errs...)
}

// Validate returns a line for each file that is missing or modified.
func (b *Bundle) Validate() error {
	return b.forEachFile(func(_ *os.Root, _ File, fileErr error) error { return fileErr })
}

// Names lists the commands in order.
func (b *Bundle) Names() []string { return slices.Sorted(maps.Keys(b.Commands)) }

// Command finds one by name.
func (b *Bundle) Command(name string) (Command, error) {
	command, ok := b.Commands[name]
	if !ok {
		return command, protocol.Usagef("choose a command with --command: %s", strings.Join(b.Names(), ", "))
	}
	return command, nil
}
