package files

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// WriteText replaces a file that is meant for version control, and so takes the
// usual permissions. It makes the directory if need be.
func WriteText(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	err := ReplaceText(path, 0o666, text)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}

// ReplaceText is Replace for a file whose content is at hand.
func ReplaceText(path string, perm fs.FileMode, text string) error {
	return Replace(path, perm, func(f *os.File) error {
		_, err := f.WriteString(text)
		return err
	})
}

// Replace puts a new file at path, but only once write has made all of it.
func Replace(path string, perm fs.FileMode, write func(*os.File) error) error {
	// Not os.CreateTemp, which fixes the permissions.
	temp := filepath.Join(filepath.Dir(path), "."+strconv.FormatUint(rand.Uint64(), 36)+".tui-test.tmp")
	f, err := os.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		if err = errors.Join(write(f), f.Close()); err == nil {
			err = os.Rename(temp, path)
		}
		if err != nil {
			os.Remove(temp)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == temp {
		failure.Path = path
	}
	return err
}

// CreatePrivate creates a file that only its owner can read. It removes any old
// file first, so that neither its mode nor its open descriptors carry over.
func CreatePrivate(path string) (*os.File, error) {
	_ = os.Remove(path) // if this fails, OpenFile reports it
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}
