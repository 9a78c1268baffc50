package pty

import (
	"sync"

	"golang.org/x/sys/windows"
)

var interruptMu sync.Mutex

// enableInterrupt keeps children from inheriting the flag that ignores Ctrl+C, which a process has
// if it or an ancestor started a process group. restore sets the flag again, so that a server
// survives a Ctrl+C meant for its parent.
func enableInterrupt() (restore func()) {
	interruptMu.Lock()
	ignored := ignoresInterrupt()
	ignoreInterrupt(false)
	return func() {
		ignoreInterrupt(ignored)
		interruptMu.Unlock()
	}
}

// ignoresInterrupt reads the flag that SetConsoleCtrlHandler sets, as no call does.
func ignoresInterrupt() bool { return windows.RtlGetCurrentPeb().ProcessParameters.ConsoleFlags&1 != 0 }

func ignoreInterrupt(ignore bool) {
	var add uintptr
	if ignore {
		add = 1
	}
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, add)
}
