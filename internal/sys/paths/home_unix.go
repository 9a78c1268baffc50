//go:build unix

package paths

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// maxSocketPath is within sun_path everywhere: 104 bytes on macOS, 108 on Linux.
const maxSocketPath = 100

// Socket is the address of a session's daemon. A path too long for the kernel is replaced by its
// hash, in a directory that is the same for every caller.
func (h Home) Socket(session string) string {
	path := filepath.Join(h.Dir, session+".sock")
	if len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(path))
	return filepath.Join("/tmp", "tui-test-"+strconv.Itoa(os.Geteuid()), hex.EncodeToString(sum[:16])+".sock")
}

// PrepareSocket makes the private directory that a session's socket lies in.
func (h Home) PrepareSocket(session string) error {
	return MakePrivate(filepath.Dir(h.Socket(session)))
}

func restrictToOwner(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	if info.Mode()&os.ModeSticky != 0 {
		return fmt.Errorf("%s is shared by all users", dir)
	}
	if info.Mode().Perm()&0o077 != 0 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}
