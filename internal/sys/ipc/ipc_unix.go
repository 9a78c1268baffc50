//go:build unix

package ipc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"
)

// Dial connects to a listener of this user.
func Dial(address string) (io.ReadWriteCloser, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: address})
	switch errno, _ := errors.AsType[syscall.Errno](err); errno {
	case syscall.ENOENT, syscall.ENOTDIR, syscall.ECONNREFUSED, syscall.ENOTSOCK:
		return nil, ErrNoListener
	}
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func checkPeer(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	if ctlErr := raw.Control(func(fd uintptr) { uid, err = getPeerUID(int(fd)) }); ctlErr != nil {
		return ctlErr
	}
	if err == nil && uid != os.Geteuid() {
		err = fmt.Errorf("the other end belongs to user %d", uid)
	}
	return err
}

// Listener accepts connections from this user.
type Listener struct {
	unix    *net.UnixListener
	address string
	file    fs.FileInfo
}

// Listen takes an address, replacing a socket that nothing answers at.
func Listen(address string) (*Listener, error) {
	if info, err := os.Lstat(address); err == nil && info.Mode()&fs.ModeSocket != 0 {
		if conn, err := Dial(address); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, ErrNoListener) {
			_ = os.Remove(address) // if it stays, listening says why
		}
	}
	ln, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
	if err != nil {
		return nil, err
	}
	l := &Listener{unix: ln, address: address}
	if err = os.Chmod(address, 0o600); err == nil {
		l.file, err = os.Lstat(address)
	}
	if err != nil {
		return nil, errors.Join(err, ln.Close())
	}
	ln.SetUnlinkOnClose(false) // the path may have become another listener's
	return l, nil
}

// Accept returns the next connection, or net.ErrClosed after Close.
func (l *Listener) Accept() (io.ReadWriteCloser, error) {
	for {
		conn, err := l.unix.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if checkPeer(conn) == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
}

// IsReachable reports whether the address still leads here.
func (l *Listener) IsReachable() bool {
	info, err := os.Lstat(l.address)
	return err == nil && os.SameFile(info, l.file)
}

// Close releases the address.
func (l *Listener) Close() error {
	if l.IsReachable() {
		_ = os.Remove(l.address)
	}
	return l.unix.Close()
}
