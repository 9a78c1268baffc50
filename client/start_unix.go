//go:build unix

package client

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/gofrs/flock"
)

// detach frees the daemon from the caller's terminal and directory.
func detach(cmd *exec.Cmd) {
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// release deletes the lock's file while it is still held, so that no process can lock a file that
// is about to be deleted.
func release(lock *flock.Flock) error {
	_ = os.Remove(lock.Path()) // the whole directory may have been deleted
	return lock.Close()
}
