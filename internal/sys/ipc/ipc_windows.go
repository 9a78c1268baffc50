package ipc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// pipeBusyTimeout is how long a pipe may have no instance free for a new client.
const pipeBusyTimeout = 5 * time.Second

// Dial connects to a listener of this user, which cannot impersonate the caller.
func Dial(address string) (io.ReadWriteCloser, error) {
	conn, err := winio.DialPipe(address, new(pipeBusyTimeout))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrNoListener
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%w; it was started by another user, or as administrator", err)
	case err != nil:
		return nil, err
	}
	if err := checkOwner(windows.Handle(conn.(interface{ Fd() uintptr }).Fd())); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// checkOwner is needed because anyone may create a pipe of any name. Nobody can
// name another user as its owner.
func checkOwner(pipe windows.Handle) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := security.Owner()
	if err == nil && (owner == nil || !owner.Equals(user.User.Sid)) {
		err = fmt.Errorf("the other end belongs to user %s", owner)
	}
	return err
}
