package ipc

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"unsafe"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

const pipeBuffer = 64 << 10

// Listener accepts connections from this user, on this machine. Unlike winio's,
// it has an instance of the pipe open from the start, so that a client which
// comes before Accept is neither put off nor, as under Wine, lost.
type Listener struct {
	address  *uint16
	security windows.SecurityAttributes
	closing  windows.Handle // an event

	mu      sync.Mutex
	next    windows.Handle // the instance that the next client gets; 0 after Close
	connect windows.Overlapped
}

// Listen takes an address that nobody else has.
func Listen(address string) (_ *Listener, err error) {
	l := new(Listener)
	l.security.Length = uint32(unsafe.Sizeof(l.security))
	if l.security.SecurityDescriptor, err = newOwnerOnlySecurity(); err != nil {
		return nil, err
	}
	if l.address, err = windows.UTF16PtrFromString(address); err != nil {
		return nil, err
	}
	if l.next, err = l.newInstance(windows.FILE_FLAG_FIRST_PIPE_INSTANCE); err != nil {
		return nil, &os.PathError{Op: "listen", Path: address, Err: err}
	}
	if l.closing, err = windows.CreateEvent(nil, 1, 0, nil); err == nil {
		l.connect.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func newOwnerOnlySecurity() (*windows.SECURITY_DESCRIPTOR, error) {
	token := windows.GetCurrentProcessToken()
	user, err := token.GetTokenUser()
	if err != nil {
		return nil, err
	}
	sddl := fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user.User.Sid)
	if token.IsElevated() { // or the user's ordinary programs could run commands as administrator
		sddl += "S:(ML;;NWNR;;;HI)"
	}
	return windows.SecurityDescriptorFromString(sddl)
}

func (l *Listener) newInstance(flags uint32) (windows.Handle, error) {
	return windows.CreateNamedPipe(l.address, flags|windows.PIPE_ACCESS_DUPLEX|windows.FILE_FLAG_OVERLAPPED,
		windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS, windows.PIPE_UNLIMITED_INSTANCES, pipeBuffer, pipeBuffer, 0, &l.security)
}

// Accept returns the next connection, or net.ErrClosed after Close.
func (l *Listener) Accept() (io.ReadWriteCloser, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.waitForClient(); err != nil {
		return nil, err
	}
	spare, err := l.newInstance(0)
	if err != nil {
		return nil, err
	}
	connected := l.next
	l.next = spare
	return winio.NewOpenFile(connected)
}

func (l *Listener) waitForClient() error {
	if l.next == 0 {
		return net.ErrClosed
	}
	err := windows.ConnectNamedPipe(l.next, &l.connect)
	if errors.Is(err, windows.ERROR_IO_PENDING) {
		if first, _ := windows.WaitForMultipleObjects([]windows.Handle{l.connect.HEvent, l.closing}, false, windows.INFINITE); first != windows.WAIT_OBJECT_0 {
			_ = windows.CancelIoEx(l.next, &l.connect)
		}
		err = windows.GetOverlappedResult(l.next, &l.connect, new(uint32), true)
	}
	switch {
	case errors.Is(err, windows.ERROR_OPERATION_ABORTED):
		return net.ErrClosed
	case errors.Is(err, windows.ERROR_PIPE_CONNECTED), errors.Is(err, windows.ERROR_NO_DATA): // it came early, and may have left
		return nil
	}
	return err
}

// IsReachable reports whether the address still leads here. A pipe's name cannot
// be taken away.
func (l *Listener) IsReachable() bool { return true }

// Close releases the address. It is called once.
func (l *Listener) Close() error {
	_ = windows.SetEvent(l.closing)
	l.mu.Lock()
	defer l.mu.Unlock()
	err := errors.Join(windows.CloseHandle(l.next), windows.CloseHandle(l.closing), windows.CloseHandle(l.connect.HEvent))
	l.next = 0
	return err
}
