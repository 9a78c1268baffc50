// Package ownership writes and removes files under default names in a directory
// that may also hold the user's files. A record in the directory has the checksum
// of each file that it wrote, and any other file is left as it is.
package ownership

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const (
	recordName     = ".tui-test.checksums.json"
	lockName       = ".tui-test.checksums.lock" // scripts that share a directory run in parallel
	maxRecordBytes = 16 << 20
)

// WriteFile creates a file that only its owner can read, or replaces one that it wrote earlier.
func WriteFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return updateRecord(path, func(checksums map[string]string, isOwned bool) error {
		if !isOwned {
			return protocol.Usagef("%s exists, and tui-test did not write it or it has been modified; delete it, or choose another artifactsDir", path)
		}
		checksums[filepath.Base(path)] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		return files.ReplaceText(path, 0o600, content)
	})
}

// Remove deletes the file at path if WriteFile wrote it and it has not changed.
func Remove(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return updateRecord(path, func(checksums map[string]string, isOwned bool) error {
		if delete(checksums, filepath.Base(path)); !isOwned {
			return nil
		}
		return os.RemoveAll(path) // a parallel run may have removed the file
	})
}

// updateRecord calls update under the directory's lock. An absent file counts as owned.
func updateRecord(path string, update func(checksums map[string]string, isOwned bool) error) error {
	directory := filepath.Dir(path)
	lock := flock.New(filepath.Join(directory, lockName))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	recordPath := filepath.Join(directory, recordName)
	checksums := readRecord(recordPath)
	if err := update(checksums, isAbsentOrUnchanged(path, checksums[filepath.Base(path)])); err != nil {
		return err
	}
	record, err := protocol.Marshal(checksums)
	if err != nil {
		return err
	}
	return files.ReplaceText(recordPath, 0o666, string(record))
}

// readRecord returns no checksums for a missing or corrupt record, so that no file is replaced.
func readRecord(path string) map[string]string {
	var checksums map[string]string
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		if data, err := io.ReadAll(io.LimitReader(file, maxRecordBytes)); err == nil && protocol.Unmarshal(data, &checksums) == nil && checksums != nil {
			return checksums
		}
	}
	return map[string]string{}
}

func isAbsentOrUnchanged(path, checksum string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || checksum == "" {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && fmt.Sprintf("%x", hash.Sum(nil)) == checksum
}
