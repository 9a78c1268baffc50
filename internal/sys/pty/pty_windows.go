package pty

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/windows"
)

const outputBuffer = 64 << 10

// PTY is a child, the job object that holds its tree, and its pseudoconsole.
type PTY struct {
	pid    int
	input  *os.File
	output *os.File

	mu                    sync.Mutex // keeps a handle from closing while it is in use
	console, job, process windows.Handle
	killed                bool

	exited     chan struct{}
	status     Status        // set before exited closes
	hostClosed chan struct{} // ClosePseudoConsole has returned

	chunks chan []byte  // of input, on their way to the pipe
	unsent atomic.Int64 // chunks that the pipe has not taken

	closing atomic.Bool
	closed  chan struct{}

	read  atomic.Int64
	ended bool // only Read uses it
}

// Start runs a child on a new pseudoconsole, in a job object of its own.
func Start(o Options) (*PTY, error) {
	defer enableInterrupt()()
	p := &PTY{
		exited: make(chan struct{}), hostClosed: make(chan struct{}), closed: make(chan struct{}),
		chunks: make(chan []byte),
	}
	if err := p.openConsole(o.Cols, o.Rows); err != nil {
		return nil, err
	}
	var err error
	if p.job, err = newJob(); err == nil {
		p.process, p.pid, err = createProcess(o, p.console, p.job)
	}
	if err != nil {
		return nil, errors.Join(err, p.release())
	}
	go p.reap()
	go p.forwardInput()
	return p, nil
}

// openConsole keeps none of the host's ends of the pipes, so that its exit
// breaks them.
func (p *PTY) openConsole(cols, rows int) error {
	var hostIn, input, output, hostOut windows.Handle
	if err := windows.CreatePipe(&hostIn, &input, nil, 0); err != nil {
		return err
	}
	defer discard(hostIn)
	p.input = os.NewFile(uintptr(input), "console input")
	if err := windows.CreatePipe(&output, &hostOut, nil, outputBuffer); err != nil {
		return errors.Join(err, p.input.Close())
	}
	defer discard(hostOut)
	p.output = os.NewFile(uintptr(output), "console output")
	if err := windows.CreatePseudoConsole(newCoord(cols, rows), hostIn, hostOut, 0, &p.console); err != nil {
		return errors.Join(os.NewSyscallError("CreatePseudoConsole", err), p.input.Close(), p.output.Close())
	}
	return nil
}

func discard(handle windows.Handle) { _ = windows.CloseHandle(handle) }

func newCoord(cols, rows int) windows.Coord { return windows.Coord{X: int16(cols), Y: int16(rows)} }

// reap closes the console after the child. The host draws on a timer of its own,
// so only the end of its output shows that the child's last byte has come.
func (p *PTY) reap() {
	var code uint32
	_, _ = windows.WaitForSingleObject(p.process, windows.INFINITE)
	_ = windows.GetExitCodeProcess(p.process, &code)
	p.mu.Lock()
	discard(p.process)
	p.process = 0
	if p.status.Code = int(code); p.killed && code == killedCode {
		p.status.Signal = "Killed"
	}
	p.mu.Unlock()
	close(p.exited)
	p.hangUp()
}

// hangUp closes the console, which sends its programs CTRL_CLOSE_EVENT. It does
// not wait: before Windows 11 24H2, ClosePseudoConsole returns only once they
// have gone and their output has been read.
func (p *PTY) hangUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if console := p.console; console != 0 {
		p.console = 0
		go func() {
			windows.ClosePseudoConsole(console)
			close(p.hostClosed)
		}()
	}
}

// PID is the child's process ID.
func (p *PTY) PID() int { return p.pid }

// Status is valid once Read has returned ErrExited.
func (p *PTY) Status() Status { return p.status }

// Read waits for output. It returns ErrExited once, and then io.EOF.
func (p *PTY) Read(b []byte) (int, error) {
	for !p.ended {
		n, err := p.output.Read(b)
		if n = copy(b, removeHostRequests(b[:n])); n > 0 {
			p.read.Add(int64(n))
			return n, nil
		}
		if err != nil {
			<-p.exited
			p.ended = true
			return 0, ErrExited
		}
	}
	return 0, io.EOF
}

// removeHostRequests drops the console host's request for win32-input-mode, and
// the one for focus reports that comes in the same write. They are not the
// program's, and a terminal that replayed them would be left with garbled keys.
func removeHostRequests(output []byte) []byte {
	const keys, focus = "\x1b[?9001h", "\x1b[?1004h"
	if bytes.Contains(output, []byte(keys)) {
		for _, request := range []string{keys + focus, focus + keys, keys} {
			output = bytes.ReplaceAll(output, []byte(request), nil)
		}
	}
	return output
}

// Drained reports whether the given count of bytes is all the output that has
// come from the console host. What the host still holds cannot be seen.
func (p *PTY) Drained(consumed int64) bool { return p.read.Load() == consumed }

// Resize changes the size, and the console host tells its programs.
func (p *PTY) Resize(cols, rows int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.console == 0 {
		return nil
	}
	return os.NewSyscallError("ResizePseudoConsole", windows.ResizePseudoConsole(p.console, newCoord(cols, rows)))
}

// Close ends every process that the child started, then frees the terminal.
func (p *PTY) Close() error {
	if p.closing.Swap(true) {
		return os.ErrClosed
	}
	p.terminateTree()
	return p.release()
}

// release breaks the pipes before it waits for the host, which could otherwise
// wait for ever to write its last output.
func (p *PTY) release() error {
	close(p.closed)
	p.hangUp()
	err := errors.Join(p.output.Close(), p.input.Close())
	select {
	case <-p.hostClosed:
	case <-time.After(killTimeout):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.job != 0 {
		err = errors.Join(err, windows.CloseHandle(p.job))
		p.job = 0
	}
	return err
}
