//go:build unix

package pty

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"tuitest.example/tui-test/internal/sys/sandbox"
)

// maxBacklog exceeds a terminal's kernel buffer. It bounds the read of an exited child's last
// output while a descendant keeps writing.
const maxBacklog = 256 << 10

// PTY is a child and the master side of its terminal.
type PTY struct {
	master  *os.File
	raw     syscall.RawConn
	slave   *os.File // kept open, to ask how much input is unread
	child   child
	tag     string // an environment entry that the child's descendants inherit
	started time.Time
	members memberCache

	exited chan struct{}
	status Status // set before exited closes

	readMu sync.Mutex // makes a read and its count one step
	read   int64

	// Only Read uses these.
	ending, ended bool
	backlog       int
}

// Start runs a child as the leader of a new session on a new terminal.
func Start(o Options) (*PTY, error) {
	undoIgnoredSignals()
	master, slave, err := openPair()
	if err != nil {
		return nil, err
	}
	p := &PTY{master: master, slave: slave, tag: treeVariable + cmp.Or(o.Tree, rand.Text()), started: time.Now(), exited: make(chan struct{})}
	cmd := &exec.Cmd{
		Path: o.Path, Args: o.Argv, Env: append(slices.Clip(o.Env), p.tag), Dir: o.Dir,
		Stdin: slave, Stdout: slave, Stderr: slave,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}
	if len(o.WritableDirectories) > 0 {
		sandbox.Confine(cmd, o.WritableDirectories)
	}
	p.raw, err = master.SyscallConn()
	if err = errors.Join(err, p.Resize(o.Cols, o.Rows), p.setLine(o.Raw)); err == nil {
		if o.Umask == nil {
			o.Umask = new(GetUmask())
		}
		p.child, err = startChild(cmd, slave, *o.Umask)
	}
	if err != nil {
		return nil, errors.Join(err, master.Close(), slave.Close())
	}
	go p.child.wait(p.noteExit)
	return p, nil
}

// openPair opens a terminal whose master side obeys deadlines. The library
// leaves its file in blocking mode, so we use a copy.
func openPair() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	return os.NewFile(uintptr(fd), "pty"), slave, nil
}

// undoIgnoredSignals keeps children from inheriting an ignored SIGINT or
// SIGHUP, as they would when we run under nohup or `&`. A caught signal is
// reset by exec, and this process still does nothing with it.
func undoIgnoredSignals() {
	for _, sig := range []os.Signal{unix.SIGINT, unix.SIGHUP} {
		if signal.Ignored(sig) {
			signal.Notify(make(chan os.Signal, 1), sig)
		}
	}
}

func (p *PTY) noteExit(ws syscall.WaitStatus) {
	p.status.Code = ws.ExitStatus()
	if ws.Signaled() {
		p.status = Status{Code: 128 + int(ws.Signal()), Signal: describe(ws.Signal())}
	}
	// Read does not wait for end of file, which a descendant can delay indefinitely.
	_ = p.master.SetReadDeadline(time.Unix(1, 0))
	close(p.exited)
}

// PID is the child's process ID.
func (p *PTY) PID() int { return p.child.pid }

// Status is valid once Read has returned ErrExited.
func (p *PTY) Status() Status { return p.status }

// Read waits for output. It returns ErrExited once, and io.EOF after Close.
func (p *PTY) Read(b []byte) (int, error) {
	if !p.ending {
		n, err := p.readMaster(b, true)
		if n > 0 {
			return n, nil
		}
		if p.ended {
			return 0, io.EOF
		}
		<-p.exited
		p.ending = true
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_ = p.master.SetReadDeadline(time.Time{})
		}
	}
	if p.backlog < maxBacklog {
		if n, _ := p.readMaster(b, false); n > 0 {
			p.backlog += n
			return n, nil
		}
	}
	p.ending, p.ended = false, true
	return 0, ErrExited
}

// readMaster reads once. Linux flushes pending output before it reports that there is none, so a
// non-blocking read misses nothing. macOS lets a session leader exit only once its output has been
// read, and then revokes the terminal, which reads as end of file.
func (p *PTY) readMaster(b []byte, wait bool) (n int, err error) {
	err = p.raw.Read(func(fd uintptr) bool {
		p.readMu.Lock()
		defer p.readMu.Unlock()
		var err error
		for n, err = unix.Read(int(fd), b); errors.Is(err, unix.EINTR); {
			n, err = unix.Read(int(fd), b)
		}
		p.read += int64(max(n, 0))
		return !wait || !errors.Is(err, unix.EAGAIN)
	})
	return n, err
}

// Drained reports whether the given count of bytes is all the output so far.
func (p *PTY) Drained(consumed int64) bool {
	p.readMu.Lock()
	defer p.readMu.Unlock()
	return p.read == consumed && !p.hasPendingOutput()
}

// Write sends input. If the terminal is still full at the deadline, it returns
// the count written and os.ErrDeadlineExceeded. The zero time is no deadline.
func (p *PTY) Write(b []byte, deadline time.Time) (int, error) {
	if err := p.master.SetWriteDeadline(deadline); err != nil {
		return 0, err
	}
	n, err := p.master.Write(b)
	if errors.Is(err, unix.EIO) { // macOS, as the child exits; elsewhere such input just goes unread
		return len(b), nil
	}
	return n, err
}

// Close ends every process that the child started, then frees the terminal.
func (p *PTY) Close() error {
	p.terminateTree()
	return errors.Join(p.master.Close(), p.slave.Close())
}
