package isolation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Limits on everything that is copied into one workspace.
const (
	maxCopiedBytes = 2 << 30
	maxCopiedCount = 200_000
)

// Fixtures lists files and directories to copy.
type Fixtures struct {
	// Paths are relative to Directory, and keep their relative location. A path
	// outside it keeps only its base name, DIR/. means the contents of DIR, and
	// ~/PATH is copied from UserHome to the private home.
	Paths     []string
	Directory string
	UserHome  string
	// Excluded are absolute paths of directories to skip.
	Excluded []string
}

// copiedTree maps a path without symlinks to its copy, relative to the workspace's root.
type copiedTree struct{ source, destination string }

type fixtureCopier struct {
	*Workspace
	root     *os.Root // prevents a write through a symlink that leaves the workspace
	excluded []string
	// Symlinks are created last, when all their possible targets are known.
	directoryLinks, fileLinks []copiedTree
}

// Copy copies fixtures into the workspace. A later file replaces an earlier one
// with the same destination. No copied symlink leads to an original file.
func (w *Workspace) Copy(ctx context.Context, fixtures Fixtures) error {
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	copier := &fixtureCopier{Workspace: w, root: root}
	for _, path := range fixtures.Excluded {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			copier.excluded = append(copier.excluded, resolved)
		}
	}
	for _, path := range fixtures.Paths {
		source, destination := fixtures.resolvePath(path)
		if err := copier.copyTree(ctx, source, destination); err != nil {
			return err
		}
	}
	// Copying a target may add links. Directories go first, so that a file in one is copied once.
	for _, queue := range []*[]copiedTree{&copier.directoryLinks, &copier.fileLinks} {
		for i := 0; i < len(*queue); i++ {
			if err := copier.copySymlink(ctx, (*queue)[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// GetSources returns the absolute paths of the originals.
func (f Fixtures) GetSources() (sources []string) {
	for _, path := range f.Paths {
		source, _ := f.resolvePath(path)
		sources = append(sources, source)
	}
	return sources
}

func (f Fixtures) resolvePath(path string) (source, destination string) {
	if relative, ok := strings.CutPrefix(path, "~/"); ok && filepath.IsLocal(relative) {
		return filepath.Join(f.UserHome, relative), filepath.Join("home", relative)
	}
	if source = filepath.Clean(path); !filepath.IsAbs(path) {
		source = filepath.Join(f.Directory, path)
	}
	switch {
	case filepath.Base(path) == ".":
		return source, "work"
	case filepath.IsLocal(path):
		return source, filepath.Join("work", path)
	}
	return source, filepath.Join("work", filepath.Base(source))
}

// copyTree preserves permissions, which ssh and gpg check, but adds the owner's
// write permission, as the checkout may be read-only. It skips sockets and pipes.
func (c *fixtureCopier) copyTree(ctx context.Context, source, destination string) error {
	source, err := filepath.EvalSymlinks(source)
	if err != nil {
		return err
	}
	if err := c.root.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return err
	}
	c.copies = append(c.copies, copiedTree{source, destination})
	copyEntry := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != source && c.isExcluded(path) {
			return fs.SkipDir
		}
		if !entry.IsDir() && path != source && isEditorLockFile(entry.Name()) {
			return nil
		}
		info, err := entry.Info()
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if c.copiedBytes, c.copiedCount = c.copiedBytes+info.Size(), c.copiedCount+1; c.copiedBytes > maxCopiedBytes || c.copiedCount > maxCopiedCount {
			return fmt.Errorf("%s exceeds the limit of %d GiB and %d files; copy fewer paths", source, maxCopiedBytes>>30, maxCopiedCount)
		}
		relative, _ := getRelativePath(source, path)
		switch target := filepath.Join(destination, relative); {
		case info.IsDir():
			return c.root.MkdirAll(target, info.Mode().Perm()|0o700)
		case info.Mode().IsRegular() && isExternalGitLink(path, source):
			return fmt.Errorf("%s refers to a repository outside %s, which git would modify; copy the other paths by name, or clone it with setup", path, source)
		case info.Mode().IsRegular():
			return c.copyFile(path, target, info)
		case info.Mode()&fs.ModeSymlink != 0 && isDirectory(path):
			c.directoryLinks = append(c.directoryLinks, copiedTree{path, target})
		case info.Mode()&fs.ModeSymlink != 0:
			c.fileLinks = append(c.fileLinks, copiedTree{path, target})
		}
		return nil
	}
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err = copyEntry(path, entry, err); !errors.Is(err, fs.ErrNotExist) { // another process may delete a temporary file
			return err
		}
		return nil
	})
}

// isEditorLockFile matches the files with which Vim, nano and Emacs mark a file
// as open. A copy would make the editor in a test ask about recovery.
func isEditorLockFile(name string) bool {
	return strings.HasPrefix(name, ".#") || strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".swp")
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isExcluded also skips workspaces, because the temporary directory may be inside a fixture.
func (c *fixtureCopier) isExcluded(directory string) bool {
	isWorkspace := filepath.Dir(directory) == filepath.Dir(c.Root) && strings.HasPrefix(filepath.Base(directory), rootPrefix)
	return isWorkspace || slices.Contains(c.excluded, directory)
}

// isExternalGitLink reports whether path is the .git file of a linked worktree,
// whose absolute path would make git in the copy write to the original repository.
func isExternalGitLink(path, tree string) bool {
	if filepath.Base(path) != ".git" || filepath.Dir(path) != tree {
		return false
	}
	content, _ := os.ReadFile(path) // copyFile reports a read error
	gitDirectory, ok := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	return ok && filepath.IsAbs(gitDirectory)
}

// copyFile preserves the modification time, on which make and git's index depend.
func (c *fixtureCopier) copyFile(source, destination string, info fs.FileInfo) error {
	input, err := os.Open(source)
	if err != nil {
		return err
	}
	defer input.Close()
	_ = c.root.Remove(destination) // usually absent
	output, err := c.root.OpenFile(destination, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(output, input)
	return errors.Join(err, output.Close(), c.root.Chtimes(destination, info.ModTime(), info.ModTime()))
}

func (c *fixtureCopier) copySymlink(ctx context.Context, link copiedTree) error {
	target, err := os.Readlink(link.source)
	if err != nil {
		return err
	}
	original, expected := filepath.Clean(target), target
	if !filepath.IsAbs(target) {
		original, expected = filepath.Join(filepath.Dir(link.source), target), filepath.Join(filepath.Dir(link.destination), target)
	}
	if copied, ok := c.findCopy(original); !ok || copied != expected { // a relative link between copies is kept as written
		if target, err = c.copySymlinkTarget(ctx, original); err != nil {
			return fmt.Errorf("the target of the symlink %s: %w", link.source, err)
		}
	}
	_ = c.root.Remove(link.destination) // usually absent
	return c.root.Symlink(target, link.destination)
}

// copySymlinkTarget returns the absolute path that replaces a link's target,
// and copies the target unless it has been copied.
func (c *fixtureCopier) copySymlinkTarget(ctx context.Context, original string) (string, error) {
	resolved, resolveErr := filepath.EvalSymlinks(original)
	if resolveErr != nil { // a dangling link, through which a write would create the original
		resolved = original
	}
	if destination, ok := c.findCopy(resolved); ok {
		return filepath.Join(c.Root, destination), nil
	}
	destination := filepath.Join("links", strconv.Itoa(len(c.copies)), filepath.Base(resolved))
	switch info, err := os.Stat(resolved); {
	case err != nil:
		c.copies = append(c.copies, copiedTree{resolved, destination})
		return filepath.Join(c.Root, destination), c.root.MkdirAll(filepath.Dir(destination), 0o700)
	case !info.IsDir() && !info.Mode().IsRegular(), isInstalledProgram(resolved, info):
		return original, nil
	}
	return filepath.Join(c.Root, destination), c.copyTree(ctx, resolved, destination)
}

// isInstalledProgram matches an executable that may locate its libraries from
// its own path, such as the interpreter of a Python virtual environment.
func isInstalledProgram(path string, info fs.FileInfo) bool {
	return info.Mode().IsRegular() && info.Mode()&0o111 != 0 && filepath.Base(filepath.Dir(path)) == "bin"
}

func (c *fixtureCopier) findCopy(path string) (destination string, found bool) {
	for _, tree := range slices.Backward(c.copies) {
		if relative, ok := getRelativePath(tree.source, path); ok {
			return filepath.Join(tree.destination, relative), true
		}
	}
	return "", false
}
