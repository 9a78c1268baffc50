//go:build unix

package pty

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"tuitest.example/tui-test/emulator"
)

// control runs fn on a file's descriptor, which cannot close meanwhile.
func control(f *os.File, fn func(fd int) error) error {
	raw, err := f.SyscallConn()
	if err != nil {
		return err
	}
	var inner error
	err = raw.Control(func(fd uintptr) { inner = fn(int(fd)) })
	return errors.Join(err, inner)
}

// Resize changes the size, and the kernel signals the foreground job.
func (p *PTY) Resize(cols, rows int) error {
	size := unix.Winsize{
		Col: uint16(cols), Row: uint16(rows),
		Xpixel: uint16(cols * emulator.CellWidth), Ypixel: uint16(rows * emulator.CellHeight),
	}
	return control(p.master, func(fd int) error { return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &size) })
}

// setLine makes Backspace erase a whole character, as terminals do, or makes
// input raw, as libuv does.
func (p *PTY) setLine(raw bool) error {
	return control(p.slave, func(fd int) error {
		t, err := unix.IoctlGetTermios(fd, getTermios)
		if err != nil {
			return err
		}
		if t.Iflag |= unix.IUTF8; raw {
			t.Iflag &^= unix.BRKINT | unix.ICRNL | unix.INPCK | unix.ISTRIP | unix.IXON
			t.Lflag &^= unix.ECHO | unix.ICANON | unix.IEXTEN | unix.ISIG
			t.Cc[unix.VMIN], t.Cc[unix.VTIME] = 1, 0
		}
		return unix.IoctlSetTermios(fd, setTermios, t)
	})
}

// Line reads the line discipline's settings.
func (p *PTY) Line() (line Line) {
	_ = control(p.master, func(fd int) error {
		t, err := unix.IoctlGetTermios(fd, getTermios)
		if err == nil {
			line = Line{
				Known:     true,
				Canonical: t.Lflag&unix.ICANON != 0,
				Echo:      t.Lflag&unix.ECHO != 0,
				EOF:       t.Cc[unix.VEOF],
				Signals:   t.Lflag&unix.ISIG != 0,
			}
			if !line.Canonical && t.Cc[unix.VMIN] == 0 {
				line.ReadTimeout = time.Duration(t.Cc[unix.VTIME]) * time.Second / 10
			}
		}
		return err
	})
	return line
}

// getForegroundGroup returns the foreground job's process group, or 0.
func (p *PTY) getForegroundGroup() (pgid int) {
	_ = control(p.master, func(fd int) (err error) {
		pgid, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	return pgid
}
