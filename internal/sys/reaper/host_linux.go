package reaper

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

// maxIdleReapers bounds the reapers that are kept for later programs.
const maxIdleReapers = 16

// ErrUnavailable means that this executable cannot be started again as a subreaper.
var ErrUnavailable = errors.New("cannot start a subreaper")

// connection is a host's end of one reaper.
type connection struct {
	process *os.Process
	socket  *os.File
}

var idle struct {
	sync.Mutex
	connections []*connection
}

// Prestart starts a reaper in the background, so that the next Start need not wait for one.
func Prestart() {
	idle.Lock()
	go func() {
		defer idle.Unlock()
		if c, err := launch(); err == nil {
			idle.connections = append(idle.connections, c)
		}
	}()
}

func launch() (*connection, error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(ends[0], true) // so that a waiting goroutine holds no thread
	socket, remote := os.NewFile(uintptr(ends[0]), processName), os.NewFile(uintptr(ends[1]), processName)
	defer remote.Close()
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	defer null.Close()
	// In a session of its own, it gets no signal that is meant for the host's process group.
	process, err := os.StartProcess("/proc/self/exe", []string{processName}, &os.ProcAttr{
		Dir: "/", Env: []string{"GOMAXPROCS=2"}, Files: []*os.File{remote, null, null}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return &connection{process, socket}, nil
}

func takeIdle() (c *connection) {
	idle.Lock()
	defer idle.Unlock()
	if last := len(idle.connections) - 1; last >= 0 {
		c, idle.connections = idle.connections[last], idle.connections[:last]
	}
	return c
}

func (c *connection) release() {
	idle.Lock()
	defer idle.Unlock()
	if len(idle.connections) < maxIdleReapers {
		idle.connections = append(idle.connections, c)
	} else {
		go c.close()
	}
}

func (c *connection) close() {
	_ = c.socket.Close()
	_, _ = c.process.Wait()
}

func (c *connection) receive() (m message, err error) {
	_, err = io.ReadFull(c.socket, m.getBytes())
	return m, err
}

// Child is a program under a reaper.
type Child struct {
	PID int
	// Empty is closed when the program and all of its descendants have exited.
	Empty chan struct{}

	connection *connection
	reaperPID  atomic.Int32
}

// Start starts a program with terminal as its controlling terminal and its
// standard streams. The error is ErrUnavailable, or the errno of execve.
func Start(request Request, terminal *os.File) (*Child, error) {
	data, err := request.encode()
	if err != nil {
		return nil, err
	}
	for isNew := false; !isNew; { // an idle reaper may have been killed
		c := takeIdle()
		if isNew = c == nil; isNew {
			if c, err = launch(); err != nil {
				break
			}
		}
		var reply message
		if err = sendRequest(c.socket, data, terminal); err == nil {
			reply, err = c.receive()
		}
		switch {
		case err != nil:
			c.close()
		case reply.kind == kindFailed:
			c.release()
			return nil, syscall.Errno(reply.value)
		default:
			child := &Child{PID: int(reply.value), Empty: make(chan struct{}), connection: c}
			child.reaperPID.Store(int32(c.process.Pid))
			return child, nil
		}
	}
	return nil, errors.Join(ErrUnavailable, err)
}

// GetReaperPID returns the process that adopts the program's orphans. It
// returns 0 once that process has died or may be serving another program.
func (c *Child) GetReaperPID() int { return int(c.reaperPID.Load()) }

// Wait calls onExit when the program exits, and returns when its descendants have too.
func (c *Child) Wait(onExit func(syscall.WaitStatus)) {
	exit, err := c.connection.receive()
	if err != nil { // the reaper was killed, and nothing else can learn the program's status
		_ = syscall.Kill(c.PID, syscall.SIGKILL)
		exit.value = int32(syscall.SIGKILL)
	}
	onExit(syscall.WaitStatus(exit.value))
	_, err = c.connection.receive()
	if c.reaperPID.Store(0); err != nil {
		c.connection.close()
		return
	}
	c.connection.release()
	close(c.Empty)
}
