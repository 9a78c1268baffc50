package pty

import "golang.org/x/sys/unix"

// fionread is FIONREAD of <sys/filio.h>.
const fionread = 0x4004667f

// Unread reports whether there is input that the program could read and has not.
func (p *PTY) Unread() bool { return p.hasQueuedBytes(fionread) }

func (p *PTY) hasPendingOutput() bool { return p.hasQueuedBytes(unix.TIOCOUTQ) }

// resumeOutput undoes Ctrl+S. Until its output has been read, not even SIGKILL
// lets the child finish exiting.
func (p *PTY) resumeOutput() {
	_ = control(p.master, func(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCSTART, 0) })
}

// hasQueuedBytes asks for the length of a queue, as poll(2) is documented not to support
// devices. Both sides of a terminal answer as the slave would, and only the
// master outlives the child.
func (p *PTY) hasQueuedBytes(request uint) (some bool) {
	_ = control(p.master, func(fd int) error {
		n, err := unix.IoctlGetInt(fd, request)
		some = n > 0
		return err
	})
	return some
}
