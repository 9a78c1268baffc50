package warmup

import (
	"syscall"
	"unsafe"
)

const (
	populateWrite = 23 // MADV_POPULATE_WRITE, from Linux 5.14; older kernels refuse it
	startUpHeap   = 600 << 10
)

// heapMargin is large enough to get pages of its own, after which come the next ones used.
var heapMargin []byte

// mapHeap has the kernel back those pages at once and on another core, instead of at a fault each.
func mapHeap() {
	heapMargin = make([]byte, 40<<10)
	go func() {
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&heapMargin[0]))+uintptr(len(heapMargin)), startUpHeap, populateWrite)
	}()
}
