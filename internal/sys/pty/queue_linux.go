package pty

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Unread reports whether there is input that the program could read and has
// not. A poll, unlike FIONREAD, counts input still on its way through Linux.
func (p *PTY) Unread() bool { return isReadable(p.slave) }

func (p *PTY) hasPendingOutput() bool { return isReadable(p.master) }

// resumeOutput is not needed, as stopped output does not hold up an exit.
func (p *PTY) resumeOutput() {}

func isReadable(f *os.File) (ready bool) {
	_ = control(f, func(fd int) error {
		fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(fds, 0)
		ready = errors.Is(err, unix.EINTR) || fds[0].Revents&(unix.POLLIN|unix.POLLHUP) == unix.POLLIN
		return nil
	})
	return ready
}
