package engine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// lockNewDirectory marks ownership with a file lock, because a process ID is meaningless in another container.
func lockNewDirectory(root string) (*flock.Flock, error) {
	for {
		owner := flock.New(filepath.Join(root, fmt.Sprintf("%d-%s.lock", os.Getpid(), rand.Text()[:8])))
		if err := owner.Lock(); err != nil {
			return nil, err
		}
		if _, err := os.Stat(owner.Path()); !errors.Is(err, fs.ErrNotExist) {
			return owner, nil
		}
		_ = owner.Close() // another process removed it as abandoned before it was locked
	}
}

func getLockedDirectory(owner *flock.Flock) string { return strings.TrimSuffix(owner.Path(), ".lock") }

func removeLockedDirectory(owner *flock.Flock) {
	_ = os.RemoveAll(getLockedDirectory(owner)) // the next process retries after a failure
	err := os.Remove(owner.Path())
	if _ = owner.Close(); err != nil { // Windows cannot delete an open file
		_ = os.Remove(owner.Path())
	}
}

func removeUnlockedDirectories(root string) {
	entries, _ := os.ReadDir(root)
	for _, e := range entries {
		if owner := flock.New(filepath.Join(root, e.Name())); filepath.Ext(e.Name()) == ".lock" {
			if isUnlocked, _ := owner.TryLock(); isUnlocked {
				removeLockedDirectory(owner)
			}
		}
	}
}
