package pty

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Child reports on the child alone, which costs less than Foreground.
func (p *PTY) Child() Job { return p.inspect(p.PID()) }

// Foreground reports on the job that the terminal's input goes to.
func (p *PTY) Foreground() Job {
	pgid := p.getForegroundGroup()
	if pgid <= 0 {
		return p.Child()
	}
	job := p.inspect(pgid)
	for _, pid := range p.listMembers() {
		if group, _ := unix.Getpgid(pid); group == pgid && pid != pgid {
			// Of several sleeping processes, the youngest is reported: the others wait for it.
			if member := p.inspect(pid); member.State >= job.State && member.State != Unknown {
				job = member
			}
		}
	}
	if job.State == Unknown { // the job has just ended, so its parent has work to do
		job = p.Child()
		job.State = max(job.State, Working)
	}
	return job
}

func (p *PTY) inspect(pid int) Job {
	dir := getProcDirectory(pid)
	s, ok := readStat(dir)
	job := Job{Process: Process{pid, s.name}}
	switch {
	case !ok:
	case s.state == 'T':
		job.State = Stopped
	case s.threads == 1:
		job.State = p.getThreadState(pid, dir, s)
	default:
		cpuTime := readCPUTime(pid)
		for _, tid := range listNumericEntries(dir + "/task") {
			task := dir + "/task/" + strconv.Itoa(tid)
			if job.State == Working {
				break
			}
			if s, ok := readStat(task); ok {
				job.State = max(job.State, p.getThreadState(pid, task, s))
			}
		}
		if readCPUTime(pid) != cpuTime { // one thread may have woken another that was already read
			job.State = Working
		}
		if job.State == Reading {
			job.State = Listening
		}
		if job.State == Listening {
			job.PollInterval = getSleepDuration(pid, dir)
		}
		job.Name = getProgramName(dir, s.name)
	}
	return job
}

// getSleepDuration returns the length of the plain sleep that the main thread is in, or 0.
func getSleepDuration(pid int, dir string) (duration time.Duration) {
	if call, state := readBlockingCall(dir); state == callBlocked && (call.number == unix.SYS_NANOSLEEP || call.number == unix.SYS_CLOCK_NANOSLEEP) {
		duration, _, _ = call.getTimeout(pid)
	}
	return duration
}

// getProgramName returns threadName if it names the executable or its script. A
// threaded runtime may rename its main thread, as Node does.
func getProgramName(dir, threadName string) string {
	argv := strings.SplitN(readProc(dir+"/cmdline"), "\x00", 3)
	for _, arg := range argv[:min(len(argv), 2)] {
		if strings.HasPrefix(filepath.Base(arg), threadName) {
			return threadName
		}
	}
	if argv[0] == "" {
		return threadName
	}
	return filepath.Base(argv[0])
}

func (p *PTY) getThreadState(pid int, dir string, s stat) JobState {
	if s.state == 'R' || s.state == 'D' {
		return Working
	}
	call, state := readBlockingCall(dir)
	switch state {
	case callUnreadable:
		return Unreadable
	case callRunning:
		if s.state == 'Z' {
			return Asleep
		}
		return Working
	}
	watched := slices.DeleteFunc(call.listWatched(pid), func(fd watchedFD) bool { return !fd.forInput })
	if !slices.ContainsFunc(watched, func(fd watchedFD) bool { return p.isTerminal(readDescriptorTarget(pid, fd.number)) }) {
		return Asleep
	}
	if _, timed, _ := call.getTimeout(pid); timed || len(watched) > 1 || call.isEpoll() {
		return Listening
	}
	return Reading
}
