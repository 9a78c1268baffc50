package pty

import (
	"cmp"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// taskInfo is struct proc_taskinfo of <sys/proc_info.h>.
type taskInfo struct {
	_                    [2]uint64
	userTime, systemTime uint64 // in ticks of the time base
	_                    [2]uint64
	_                    [10]int32
	runningThreadCount   int32
	_                    int32
}

var getTimeBaseHertz = sync.OnceValue(func() uint64 {
	hertz, _ := unix.SysctlUint64("hw.tbfrequency")
	return cmp.Or(hertz, uint64(time.Second))
})

// Sample reports which processes of the child's session are runnable. macOS does not show what a thread waits for.
func (p *PTY) Sample() (sample TreeSample) {
	for _, k := range listLiveProcesses("kern.proc.all") {
		process := ProcessSample{Process: describeJob(&k.Proc).Process, StartTime: getStartTime(&k.Proc), Opaque: true}
		if process.PID == 0 || process.StartTime.Before(p.started.Truncate(time.Microsecond)) {
			continue
		}
		if session, _ := unix.Getsid(process.PID); session != p.PID() {
			continue
		}
		if info, ok := readTaskInfo(process.PID); ok {
			process.Running = info.runningThreadCount > 0
			process.CPUTime = time.Duration(float64(info.userTime+info.systemTime) / float64(getTimeBaseHertz()) * float64(time.Second))
		}
		sample.Processes = append(sample.Processes, process)
	}
	return sample
}

func readTaskInfo(pid int) (info taskInfo, ok bool) {
	const callPIDInfo, flavorTaskInfo = 2, 4 // PROC_INFO_CALL_PIDINFO and PROC_PIDTASKINFO
	//nolint:staticcheck // the library has no wrapper for proc_info, and cgo is not used
	_, _, errno := unix.Syscall6(unix.SYS_PROC_INFO, callPIDInfo, uintptr(pid), flavorTaskInfo, 0, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	return info, errno == 0
}
