package pty

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"tuitest.example/tui-test/protocol"
)

const (
	killedCode = 128 + 9 // as after SIGKILL elsewhere
	maxMembers = 4096    // that we list of a job; ending it needs no list
)

// newJob returns a job object that no member can leave, and whose members die
// with this process however it ends.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, os.NewSyscallError("CreateJobObject", err)
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	defer pin(limits)()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return job, os.NewSyscallError("SetInformationJobObject", err)
}

// Signal emulates a signal: INT presses Ctrl+C, TERM and HUP close the console, and KILL terminates the child.
func (p *PTY) Signal(name string) error {
	switch name {
	case "INT":
		_, err := p.Write([]byte{'\x03'}, time.Now().Add(hangUpTimeout))
		return err
	case "TERM", "HUP":
		p.hangUp()
		return nil
	case "KILL":
		return p.kill()
	}
	return protocol.Usagef("Windows has no signal %s; use INT, TERM, HUP or KILL", name)
}

func (p *PTY) kill() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.process == 0 {
		return nil
	}
	p.killed = true
	if err := windows.TerminateProcess(p.process, killedCode); !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return err
	}
	return nil // it is ending already
}

// listJobMembers lists the live processes of the job, the child among them.
func (p *PTY) listJobMembers() []uintptr {
	list := new(struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [maxMembers]uintptr
	})
	defer pin(list)()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.job != 0 { // 0 would select this process's own job
		_ = windows.QueryInformationJobObject(p.job, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(list)), uint32(unsafe.Sizeof(*list)), nil)
	}
	return list.pids[:min(list.listed, maxMembers)]
}

// Descendants lists the live processes that the child started, however far they
// have moved from it.
func (p *PTY) Descendants() (found []Process) {
	for _, pid := range slices.DeleteFunc(p.listJobMembers(), func(pid uintptr) bool { return int(pid) == p.pid }) {
		found = append(found, Process{int(pid), getProcessName(uint32(pid))})
	}
	return found
}

func getProcessName(pid uint32) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return "a process"
	}
	defer discard(process)
	path, size := make([]uint16, windows.MAX_LONG_PATH), uint32(windows.MAX_LONG_PATH)
	if err := windows.QueryFullProcessImageName(process, 0, &path[0], &size); err != nil {
		return "a process"
	}
	return filepath.Base(windows.UTF16ToString(path[:size]))
}

// terminateTree closes the console, as closing a window does, and kills the processes
// that stay.
func (p *PTY) terminateTree() {
	p.hangUp()
	p.waitForTreeExit(hangUpTimeout)
	p.mu.Lock()
	p.killed = true
	_ = windows.TerminateJobObject(p.job, killedCode) // closing the job does the same, but cannot be waited for
	p.mu.Unlock()
	p.waitForTreeExit(killTimeout)
}

func (p *PTY) waitForTreeExit(limit time.Duration) {
	for end := time.Now().Add(limit); len(p.listJobMembers()) > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}

// pin keeps a value in place for a call that takes its address as a number.
func pin(pointer any) (unpin func()) {
	var pinner runtime.Pinner
	pinner.Pin(pointer)
	return pinner.Unpin
}

// KillOrphans has nothing to do, as a job's members die with its owner.
func KillOrphans(string) {}
