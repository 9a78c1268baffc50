package client

import (
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

// detach frees the daemon from the caller's console and directory, and from its
// job object if that allows it. Go passes on no handle but the standard three.
func detach(cmd *exec.Cmd) {
	cmd.Dir, _ = windows.GetSystemDirectory()
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	if canBreakAwayFromJob() {
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
}

func canBreakAwayFromJob() bool {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	var pinner runtime.Pinner // the call takes the address as a number
	pinner.Pin(limits)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

// release leaves the lock's file: opening one that is being deleted fails, which
// would fail whoever is waiting for the lock.
func release(lock *flock.Flock) error { return lock.Close() }
