//go:build unix

package pty

import (
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// child is a started program.
type child struct {
	pid int
	// wait calls onExit when the program exits.
	wait func(onExit func(syscall.WaitStatus))
	// getReaperPID returns the process that adopts the program's orphans, or 0.
	getReaperPID func() int
	// treeEmpty is closed when no descendant is left. It is nil without a reaper.
	treeEmpty <-chan struct{}
}

// umaskMutex serializes changes to this process's umask.
var umaskMutex sync.Mutex

// startDirectly starts cmd as a child of this process.
func startDirectly(cmd *exec.Cmd, umask int) (child, error) {
	if umask != GetUmask() {
		umaskMutex.Lock()
		defer umaskMutex.Unlock()
		defer unix.Umask(unix.Umask(umask))
	}
	if err := cmd.Start(); err != nil {
		return child{}, err
	}
	wait := func(onExit func(syscall.WaitStatus)) {
		_ = cmd.Wait() // ProcessState has the result
		onExit(cmd.ProcessState.Sys().(syscall.WaitStatus))
	}
	return child{pid: cmd.Process.Pid, wait: wait, getReaperPID: func() int { return 0 }}, nil
}

// swapUmask reads the umask in the only portable way. A file that another
// thread creates meanwhile is readable only by its owner.
func swapUmask() int {
	umaskMutex.Lock()
	defer umaskMutex.Unlock()
	umask := unix.Umask(0o077)
	unix.Umask(umask)
	return umask
}
