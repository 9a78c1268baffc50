package expect

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

func TestLockDirectoryExcludesOtherWriters(t *testing.T) {
	path := filepath.Join(t.TempDir(), "__snapshots__")
	unlock, other := lockDirectory(path), flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer other.Close()
	if isLocked, err := other.TryLock(); isLocked || err != nil {
		t.Fatalf("while the lock is held, TryLock gave %v, %v", isLocked, err)
	}
	unlock()
	if isLocked, err := other.TryLock(); !isLocked {
		t.Fatalf("the lock was not released: %v", err)
	}
}
