//go:build unix

package daemon

import (
	"os"
	"os/signal"
	"strconv"

	"golang.org/x/sys/unix"
)

// closeInheritedFiles drops what the caller's shell passed down and the child must
// not get: open descriptors, which would keep a pipe from ever ending, and
// ignored signals.
func closeInheritedFiles() {
	// Names only: on macOS os.ReadDir stops at a kqueue, which cannot be examined.
	dir, _ := os.Open("/dev/fd")
	names, _ := dir.Readdirnames(0)
	_ = dir.Close()
	for _, name := range names {
		fd, _ := strconv.Atoi(name)
		// Go opens all its own descriptors close-on-exec.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && fd > 2 && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
	// Exec resets a signal that is caught, but not one that is ignored.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
}
