package pty

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Sample reads the state of the child's whole tree. It compares each process's
// CPU clock before and after, which advances at every context switch.
func (p *PTY) Sample() (sample TreeSample) {
	pids := p.listMembers()
	sample.Processes = make([]ProcessSample, 0, len(pids))
	for _, pid := range pids {
		sample.Processes = append(sample.Processes, ProcessSample{Process: Process{PID: pid}, CPUTime: readCPUTime(pid)})
	}
	for i := range sample.Processes {
		p.sampleProcess(&sample.Processes[i], pids)
	}
	// A member may have forked between the listing and its first clock reading.
	sample.Unstable = !slices.Equal(pids, p.listMembers())
	// The reaper has yet to report the exit of a child that is no longer listed.
	sample.Unstable = sample.Unstable || !slices.Contains(pids, p.PID()) && !p.hasExited()
	sample.Processes = slices.DeleteFunc(sample.Processes, func(process ProcessSample) bool {
		hasEnded := process.Name == ""
		sample.Unstable = sample.Unstable || readCPUTime(process.PID) != process.CPUTime || hasEnded && process.PID == p.PID()
		return hasEnded
	})
	if sample.IsRunning() {
		p.members.invalidate()
	}
	return sample
}

// readCPUTime reads the clock of clock_getcpuclockid(3), which needs no permission.
func readCPUTime(pid int) time.Duration {
	const schedulerClock = 2
	var value unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &value) // a process that has ended reads as 0
	return time.Duration(value.Nano())
}

func (p *PTY) sampleProcess(process *ProcessSample, members []int) {
	dir := getProcDirectory(process.PID)
	s, ok := readStat(dir)
	if !ok {
		return
	}
	process.Name, process.Relay = cmp.Or(s.name, "a process"), IsRelay(s.name)
	process.StartTime = time.Now().Add(time.Duration(s.started+1-getCurrentTick()) * clockTick)
	process.CatchesAlarm = s.caughtSignals&(1<<(unix.SIGALRM-1)) != 0
	process.DefaultsStop = (s.caughtSignals|s.ignoredSignals)&(1<<(unix.SIGTSTP-1)) == 0
	switch {
	case s.state == 'T' || s.state == 't':
	case s.threads == 1:
		p.sampleThread(process, dir, members)
	default:
		for _, tid := range listNumericEntries(dir + "/task") {
			p.sampleThread(process, dir+"/task/"+strconv.Itoa(tid), members)
		}
		if process.Running || len(process.Timers) > 0 || len(process.Sockets) > 0 { // only then can a message name it
			process.Name = getProgramName(dir, process.Name)
		}
	}
}

func (p *PTY) sampleThread(process *ProcessSample, dir string, members []int) {
	call, state := readBlockingCall(dir)
	if state == callRunning {
		s, ok := readStat(dir) // a main thread that has ended shows no call either
		process.Running = process.Running || ok && s.state != 'Z'
		return
	}
	timeout, timed, known := call.getTimeout(process.PID)
	if known = known && state == callBlocked; !known || call.isRead() {
		if s, _ := readStat(dir); s.state == 'R' || s.state == 'D' {
			process.Running = true
			return
		}
	}
	if !known {
		process.Opaque = true
		return
	}
	if timed {
		process.Timers = append(process.Timers, timeout)
	}
	watched := call.listWatched(process.PID)
	process.WaitsForOther = process.WaitsForOther || len(watched) == 0 && call.number != unix.SYS_FUTEX
	for _, fd := range watched {
		target := readDescriptorTarget(process.PID, fd.number)
		if !p.isTerminal(target) {
			sampleDescriptor(process, fd.number, target, members)
		} else if fd.forInput {
			process.ReadsTerminal = true
			if timeout := p.Line().ReadTimeout; call.isRead() && timeout > 0 {
				process.Timers = append(process.Timers, timeout)
			}
		}
	}
}

func sampleDescriptor(process *ProcessSample, fd int, target string, members []int) {
	process.WaitsForOther = true
	switch {
	case strings.HasSuffix(target, "/ptmx"):
		// A kernel worker carries data across a pseudo-terminal, while both sides look idle.
		process.Relay = true
	case target == "anon_inode:[timerfd]":
		if remaining := readTimerFD(process.PID, fd); remaining > 0 {
			process.Timers = append(process.Timers, remaining)
		}
	case strings.HasPrefix(target, "socket:["):
		if socket, isExternal := inspectSocket(process.PID, fd, members); isExternal {
			socket.ID, _ = strconv.ParseUint(strings.Trim(target, "socket:[]"), 10, 64)
			process.Sockets = append(process.Sockets, socket)
		}
	}
}

// readTimerFD reads the line "it_value: (seconds, nanoseconds)": proc_pid_fdinfo(5).
func readTimerFD(pid, fd int) time.Duration {
	_, value, _ := strings.Cut(readProc(getProcDirectory(pid)+"/fdinfo/"+strconv.Itoa(fd)), "it_value: ")
	var seconds, nanoseconds time.Duration
	_, _ = fmt.Sscanf(value, "(%d, %d)", &seconds, &nanoseconds) // a closed descriptor reads as unarmed
	return min(seconds, math.MaxInt32)*time.Second + nanoseconds
}
