package cast

import "golang.org/x/sys/unix"

// yieldCore lets other threads run first, the kernel's and other programs' too.
func yieldCore() { _, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
