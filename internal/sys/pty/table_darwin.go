package pty

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line that the kernel passes on whole in canonical mode:
// MAX_CANON, less the line's end.
const MaxLine = 1023

const (
	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETA
)

// The values of p_stat, in <sys/proc.h>, that can be relied on. A process that
// sleeps has the same one as a process that runs.
const (
	statStopped = 4
	statZombie  = 5
)

// memberCache is not needed, as the kernel lists a process group.
type memberCache struct{}

// ShortSleep uses Go's timers, whose resolution is sufficient on macOS.
func ShortSleep(d time.Duration) { time.Sleep(d) }

// Child reports on the child alone, which costs less than Foreground.
func (p *PTY) Child() Job {
	if live := listLiveProcesses("kern.proc.pid", p.PID()); len(live) > 0 {
		return describeJob(&live[0].Proc)
	}
	return Job{Process: Process{PID: p.PID()}}
}

// Foreground reports on the job that the terminal's input goes to. It is named
// by its youngest member, which the others wait for.
func (p *PTY) Foreground() Job {
	var members []unix.KinfoProc
	if pgid := p.getForegroundGroup(); pgid > 0 {
		members = listLiveProcesses("kern.proc.pgrp", pgid)
	}
	if len(members) == 0 {
		return p.Child()
	}
	youngest := slices.MaxFunc(members, func(a, b unix.KinfoProc) int { return getStartTime(&a.Proc).Compare(getStartTime(&b.Proc)) })
	return describeJob(&youngest.Proc)
}

func describeJob(proc *unix.ExternProc) Job {
	job := Job{Process: Process{int(proc.P_pid), unix.ByteSliceToString(proc.P_comm[:])}}
	if proc.P_stat == statStopped {
		job.State = Stopped
	}
	return job
}

func getStartTime(proc *unix.ExternProc) time.Time { return time.Unix(proc.P_starttime.Unix()) }

func listLiveProcesses(sysctl string, args ...int) []unix.KinfoProc {
	all, _ := unix.SysctlKinfoProcSlice(sysctl, args...)
	return slices.DeleteFunc(all, func(k unix.KinfoProc) bool { return k.Proc.P_stat == statZombie })
}

func isAlive(pid int) bool { return len(listLiveProcesses("kern.proc.pid", pid)) > 0 }

func (p *PTY) readProcessTable() (table []entry) {
	startTime := p.started.Truncate(time.Microsecond)
	for _, k := range listLiveProcesses("kern.proc.all") {
		process := describeJob(&k.Proc).Process
		// To getsid, the kernel's own ID of 0 means the caller.
		if session, err := unix.Getsid(process.PID); err == nil && process.PID != 0 {
			table = append(table, entry{process, int(k.Eproc.Ppid), session, !getStartTime(&k.Proc).Before(startTime)})
		}
	}
	return table
}

// readStartStrings reads KERN_PROCARGS2: a count of arguments, the program's path,
// padding, the arguments, and the environment. The kernel leaves out the
// environment of programs that System Integrity Protection restricts.
func readStartStrings(pid int) (argv, env []string) {
	const countSize = 4
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countSize {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	all := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(raw)), len(all))
	return all[:count], all[count:]
}

func hasEnv(pid int, pair string) bool {
	_, env := readStartStrings(pid)
	return slices.Contains(env, pair)
}

// Argv returns a process's arguments, or nil if they cannot be known.
func Argv(pid int) []string {
	argv, _ := readStartStrings(pid)
	return argv
}
