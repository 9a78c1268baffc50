package pty

import (
	"encoding/binary"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// maxWatched bounds the descriptors that are read from one poll or select.
const maxWatched = 256

// blockingCall is the system call that a thread is blocked in: proc_pid_syscall(5).
type blockingCall struct {
	number uint64
	args   [6]uint64
}

// callState is what proc_pid_syscall(5) shows of a thread.
type callState uint8

const (
	callUnreadable callState = iota
	callRunning
	callBlocked
)

func readBlockingCall(threadDir string) (call blockingCall, state callState) {
	fields := strings.Fields(readProc(threadDir + "/syscall"))
	switch {
	case len(fields) == 0:
		return call, callUnreadable
	case len(fields) < 7: // "running", or blocked outside a system call, as in a page fault
		return call, callRunning
	}
	call.number, _ = strconv.ParseUint(fields[0], 10, 64)
	for i := range call.args {
		call.args[i], _ = strconv.ParseUint(fields[i+1], 0, 64)
	}
	return call, callBlocked
}

// isRead reports whether the call reads from the descriptor in its first argument.
func (c *blockingCall) isRead() bool {
	switch c.number {
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_SPLICE, unix.SYS_RECVFROM, unix.SYS_RECVMSG, unix.SYS_CONNECT:
		return true
	}
	return false
}

func (c *blockingCall) isEpoll() bool {
	return c.number == sysEpollWait || c.number == unix.SYS_EPOLL_PWAIT || c.number == unix.SYS_EPOLL_PWAIT2
}

// watchedFD is a descriptor that can end a blocking call.
type watchedFD struct {
	number          int
	forInput        bool
	isEdgeTriggered bool
}

// listWatched returns the descriptors that can end the call.
func (c *blockingCall) listWatched(pid int) []watchedFD {
	switch c.number {
	case sysSelect, unix.SYS_PSELECT6:
		count := int(int32(c.args[0]))
		return append(readSelectSet(pid, c.args[1], count, true), readSelectSet(pid, c.args[2], count, false)...)
	case sysPoll, unix.SYS_PPOLL:
		return readPollArray(pid, c.args[0], uint32(c.args[1]))
	}
	if c.isEpoll() {
		return readEpollSet(pid, int(c.args[0]))
	}
	if c.isRead() {
		return []watchedFD{{number: int(c.args[0]), forInput: true}}
	}
	return nil
}

// getTimeout decodes the call's timeout argument. known is false for a call that is not listed here.
func (c *blockingCall) getTimeout(pid int) (timeout time.Duration, timed, known bool) {
	const (
		relative = -1 // in place of a clock
		// The operations and flags of futex(2).
		futexWait, futexWaitBitset, futexClockRealtime, futexFlags = 0, 9, 256, 128 | 256
	)
	address, clock, fractionUnit := uint64(0), int32(relative), time.Nanosecond
	switch c.number {
	case sysPoll:
		return time.Duration(int32(c.args[2])) * time.Millisecond, int32(c.args[2]) >= 0, true
	case sysEpollWait, unix.SYS_EPOLL_PWAIT:
		return time.Duration(int32(c.args[3])) * time.Millisecond, int32(c.args[3]) >= 0, true
	case sysSelect:
		address, fractionUnit = c.args[4], time.Microsecond
	case unix.SYS_PSELECT6:
		address = c.args[4]
	case unix.SYS_PPOLL, unix.SYS_RT_SIGTIMEDWAIT:
		address = c.args[2]
	case unix.SYS_EPOLL_PWAIT2:
		address = c.args[3]
	case unix.SYS_NANOSLEEP:
		address = c.args[0]
	case unix.SYS_CLOCK_NANOSLEEP:
		if address = c.args[2]; c.args[1]&unix.TIMER_ABSTIME != 0 {
			clock = int32(c.args[0])
		}
	case unix.SYS_FUTEX:
		switch address = c.args[3]; {
		case uint32(c.args[1])&^futexFlags == futexWait:
		case uint32(c.args[1])&^futexFlags != futexWaitBitset:
			return 0, false, false
		case c.args[1]&futexClockRealtime != 0:
			clock = unix.CLOCK_REALTIME
		default:
			clock = unix.CLOCK_MONOTONIC
		}
	case unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_RT_SIGSUSPEND, sysPause, unix.SYS_ACCEPT4, sysAccept:
	default:
		return 0, false, c.isRead()
	}
	if address == 0 {
		return 0, false, true
	}
	value := readMemory(pid, address, 16) // a struct timespec or timeval
	if len(value) < 16 {
		return 0, false, false
	}
	seconds, fraction := int64(binary.NativeEndian.Uint64(value)), int64(binary.NativeEndian.Uint64(value[8:]))
	if clock != relative {
		var now unix.Timespec
		if unix.ClockGettime(clock, &now) != nil {
			return 0, false, false
		}
		seconds, fraction = seconds-now.Sec, fraction-now.Nsec
	}
	return max(time.Duration(min(seconds, math.MaxInt32))*time.Second+time.Duration(fraction)*fractionUnit, 0), true, true
}

func readMemory(pid int, address uint64, size int) []byte {
	if address == 0 || size <= 0 {
		return nil
	}
	buffer := make([]byte, size)
	local := []unix.Iovec{{Base: &buffer[0]}}
	local[0].SetLen(size)
	n, _ := unix.ProcessVMReadv(pid, local, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	return buffer[:max(n, 0)]
}

func readSelectSet(pid int, address uint64, count int, forInput bool) (fds []watchedFD) {
	set := readMemory(pid, address, min(count+7, 1024)/8)
	for fd := 0; fd < min(count, 8*len(set)) && len(fds) < maxWatched; fd++ {
		if set[fd/8]>>(fd%8)&1 != 0 {
			fds = append(fds, watchedFD{number: fd, forInput: forInput})
		}
	}
	return fds
}

func readPollArray(pid int, address uint64, count uint32) (fds []watchedFD) {
	const size = 8 // of a struct pollfd
	for b := readMemory(pid, address, size*int(min(count, maxWatched))); len(b) >= size; b = b[size:] {
		if fd, events := int32(binary.NativeEndian.Uint32(b)), binary.NativeEndian.Uint16(b[4:]); fd >= 0 && events&(unix.POLLIN|unix.POLLOUT) != 0 {
			fds = append(fds, watchedFD{number: int(fd), forInput: events&unix.POLLIN != 0})
		}
	}
	return fds
}

// readEpollSet reads lines such as "tfd: 0 events: 19 ...": proc_pid_fdinfo(5).
func readEpollSet(pid, epoll int) (fds []watchedFD) {
	info, _ := os.ReadFile(getProcDirectory(pid) + "/fdinfo/" + strconv.Itoa(epoll))
	for line := range strings.Lines(string(info)) {
		if f := strings.Fields(line); len(f) > 3 && f[0] == "tfd:" && len(fds) < maxWatched {
			fd, _ := strconv.Atoi(f[1])
			if events, _ := strconv.ParseUint(f[3], 16, 32); events&(unix.EPOLLIN|unix.EPOLLOUT) != 0 {
				fds = append(fds, watchedFD{number: fd, forInput: events&unix.EPOLLIN != 0, isEdgeTriggered: events&unix.EPOLLET != 0})
			}
		}
	}
	return fds
}

// readDescriptorTarget returns what a descriptor refers to, such as "/dev/pts/3" or "socket:[1234]".
func readDescriptorTarget(pid, fd int) string {
	target, _ := os.Readlink(getDescriptorPath(pid, fd))
	return target
}

func getDescriptorPath(pid, fd int) string { return getProcDirectory(pid) + "/fd/" + strconv.Itoa(fd) }

func (p *PTY) isTerminal(target string) bool { return target == p.slave.Name() || target == "/dev/tty" }
