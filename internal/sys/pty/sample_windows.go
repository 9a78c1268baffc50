package pty

import (
	"errors"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// threadInformation is SYSTEM_THREAD_INFORMATION, an array of which follows each process's entry.
type threadInformation struct {
	_     [3]int64
	_     uint32
	_     [3]uintptr
	_     [3]uint32
	state uint32
	_     uint32
}

// Sample reports which processes of the child's job are runnable. Windows does not show what a thread waits for.
func (p *PTY) Sample() (sample TreeSample) {
	// The values of KTHREAD_STATE in which a thread runs or waits for a processor.
	const ready, running, standby, transition, deferredReady = 1, 2, 3, 6, 7
	members, table := p.listJobMembers(), queryProcessTable()
	for offset := 0; table != nil; {
		entry := (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Add(unsafe.Pointer(&table[0]), offset))
		if slices.Contains(members, entry.UniqueProcessID) {
			created := windows.Filetime{LowDateTime: uint32(entry.CreateTime), HighDateTime: uint32(entry.CreateTime >> 32)}
			threads := unsafe.Slice((*threadInformation)(unsafe.Add(unsafe.Pointer(entry), unsafe.Sizeof(*entry))), entry.NumberOfThreads)
			sample.Processes = append(sample.Processes, ProcessSample{
				Process: Process{int(entry.UniqueProcessID), entry.ImageName.String()}, StartTime: time.Unix(0, created.Nanoseconds()),
				CPUTime: time.Duration(entry.UserTime+entry.KernelTime) * 100, Opaque: true,
				Running: slices.ContainsFunc(threads, func(t threadInformation) bool {
					return t.state == ready || t.state == running || t.state == standby || t.state == transition || t.state == deferredReady
				}),
			})
		}
		if offset += int(entry.NextEntryOffset); entry.NextEntryOffset == 0 {
			break
		}
	}
	return sample
}

// queryProcessTable returns nil on failure. Its element type aligns the entries.
func queryProcessTable() []uint64 {
	for size := uint32(512 << 10); ; size += size / 8 {
		table := make([]uint64, size/8+1)
		switch err := windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&table[0]), size, &size); {
		case err == nil:
			return table
		case !errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH):
			return nil
		}
	}
}
