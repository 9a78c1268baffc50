// Package sandbox runs a plugin's Lua within budgets, with no way to reach files
// or the system. The Lua runs in a child process, because one instruction can
// take any time or memory (a pattern that backtracks, a huge string), and Go can
// neither stop a goroutine nor survive running out of memory.
package sandbox

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// Command is the hidden argument that makes this program call Main.
const Command = "__lua"

// Limits on one call.
const (
	MaxInstructions = 5_000_000
	MaxTime         = 5 * time.Second
	MaxMemory       = 256 << 20
	maxResult       = 4 << 20
)

// The child's exit codes for an exceeded limit.
const (
	exitTime = iota + 10
	exitMemory
)

// request is the Lua file to run, and after that a call of one of its functions
// or the file of a required module.
type request struct {
	Name   string // of the file, or the function
	Source []byte
	Args   []any
	Fault  string // why a required module cannot be read
}

// response is the result of a request, or a require that interrupts it.
type response struct {
	Value          jsontext.Value
	Fault          string
	RequiredModule *string
}

// ModuleReader returns the file that require(moduleName) loads.
type ModuleReader func(moduleName string) (fileName string, source []byte, err error)

// Module is a Lua file that returns a table of functions. It is safe for
// concurrent use.
type Module struct {
	// Functions lists the table's functions, in order.
	Functions []string

	file       request
	readModule ModuleReader

	mu      sync.Mutex
	closed  bool
	child   *exec.Cmd // nil after it has been stopped
	send    io.Writer
	replies *bufio.Reader
}

// Load runs a file. Error messages use its name as their location.
func Load(name string, source []byte, readModule ModuleReader) (*Module, error) {
	m := &Module{file: request{Name: name, Source: source}, readModule: readModule}
	if err := m.start(&m.Functions); err != nil {
		return nil, err
	}
	return m, nil
}

// Call stores what a function returns, as JSON would. After a call that ran out
// of time or memory, it first runs the file again.
func (m *Module) Call(function string, result any, args ...any) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return errors.New("it has been closed")
	}
	if m.child == nil {
		if err := m.start(new([]string)); err != nil {
			return err
		}
	}
	return m.exchange(request{Name: function, Args: args}, result)
}

// Close ends the child.
func (m *Module) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	m.stop()
}

func (m *Module) start(functions *[]string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, Command)
	child.Env = []string{}
	send, err := child.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	m.child, m.send, m.replies = child, send, bufio.NewReader(replies)
	if err = m.exchange(m.file, functions); err != nil {
		m.stop()
	}
	return err
}

func (m *Module) stop() (exitCode int) {
	child := m.child
	if m.child = nil; child == nil {
		return 0
	}
	_ = child.Process.Kill() // it may have exited already
	_ = child.Wait()
	return child.ProcessState.ExitCode()
}

func (m *Module) exchange(req request, result any) error {
	// The child enforces its own timeout, so that it cannot outlive a server that is killed.
	process := m.child.Process
	killTimer := time.AfterFunc(2*MaxTime, func() { _ = process.Kill() })
	defer killTimer.Stop()
	reply, err := m.roundTrip(req)
	for err == nil && reply.RequiredModule != nil {
		var file request
		if file.Name, file.Source, err = m.readModule(*reply.RequiredModule); err != nil {
			file.Fault = err.Error()
		}
		reply, err = m.roundTrip(file)
	}
	if err != nil {
		return err
	}
	if reply.Fault != "" {
		return errors.New(reply.Fault)
	}
	if err := protocol.Unmarshal(reply.Value, result); err != nil {
		return fmt.Errorf("it returned a value of the wrong shape: %.200s", reply.Value)
	}
	return nil
}

func (m *Module) roundTrip(req request) (reply response, _ error) {
	var line []byte
	err := json.MarshalEncode(jsontext.NewEncoder(m.send, protocol.JSONOptions()), req)
	if err == nil {
		line, err = ipc.ReadLine(m.replies, maxResult)
	}
	if err != nil {
		return reply, newStopError(err, m.stop())
	}
	err = protocol.Unmarshal(line, &reply)
	return reply, err
}

func newStopError(err error, exitCode int) error {
	switch {
	case errors.Is(err, ipc.ErrTooLong):
		return fmt.Errorf("its result is larger than %d MiB", maxResult>>20)
	case exitCode == exitTime:
		return fmt.Errorf("it ran for more than %v", MaxTime)
	case exitCode == exitMemory:
		return fmt.Errorf("it used more than %d MiB of memory", MaxMemory>>20)
	}
	return errors.New("its interpreter ended, as it does when it asks for more memory than there is")
}
