//go:build unix

package pty

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A signal's timeout counts only the time in which no process is runnable, so a
// program that is writing its data on a loaded machine is not cut short.
const (
	interruptTimeout = 50 * time.Millisecond
	terminateTimeout = 100 * time.Millisecond
	// gracefulTimeout bounds all the signals before SIGKILL together.
	gracefulTimeout  = 3 * time.Second
	exitPollInterval = time.Millisecond
)

// terminateTree ends every process, with escalating signals.
func (p *PTY) terminateTree() {
	pids, deadline := p.listTree(), time.Now().Add(gracefulTimeout)
	if len(pids) == 0 {
		return
	}
	p.resumeOutput()
	if p.interruptForeground(pids, deadline) {
		pids = p.listTree()
	}
	for _, step := range []struct {
		signal  unix.Signal
		timeout time.Duration
	}{{unix.SIGHUP, hangUpTimeout}, {unix.SIGTERM, terminateTimeout}} {
		pids = signalAll(signalAll(pids, step.signal), unix.SIGCONT)
		p.waitForExit(pids, step.timeout, deadline, nil)
		pids = p.listTree() // they may have forked meanwhile
	}
	for deadline = time.Now().Add(killTimeout); len(signalAll(pids, unix.SIGKILL)) > 0 && time.Now().Before(deadline); pids = p.listTree() {
		p.waitForExit(pids, terminateTimeout, deadline, nil)
	}
}

// interruptForeground sends Ctrl+C's signal to a job that would exit normally
// on it but die of a hang-up, as Python and Go programs do. Coverage tools write
// their data only at a normal exit. It reports whether it sent the signal.
func (p *PTY) interruptForeground(pids []int, deadline time.Time) bool {
	group := p.getForegroundGroup()
	job := slices.DeleteFunc(slices.Clone(pids), func(pid int) bool {
		pgid, _ := unix.Getpgid(pid)
		return pgid != group
	})
	if !slices.ContainsFunc(job, prefersInterrupt) {
		return false
	}
	if group != p.PID() && !p.hasExited() {
		_ = unix.Kill(p.PID(), unix.SIGSTOP) // a shell must not go on to its next command
	}
	signalAll(job, unix.SIGINT)
	p.waitForExit(job, interruptTimeout, deadline, func() bool { return p.Foreground().State == Reading })
	return true
}

func prefersInterrupt(pid int) bool {
	caughtSignals := getCaughtSignals(pid)
	catches := func(signal unix.Signal) bool { return caughtSignals>>(signal-1)&1 != 0 }
	// Go's runtime catches every signal, whether or not the program handles it.
	return catches(unix.SIGINT) && (!catches(unix.SIGHUP) || catches(unix.SIGURG))
}

// listTree returns the child, unless it has exited, and its descendants.
func (p *PTY) listTree() (pids []int) {
	if !p.hasExited() {
		pids = append(pids, p.PID())
	}
	for _, descendant := range p.Descendants() {
		pids = append(pids, descendant.PID)
	}
	return pids
}

// signalAll returns the processes that received the signal. The others have exited, or belong to another user.
func signalAll(pids []int, signal unix.Signal) []int {
	return slices.DeleteFunc(slices.Clone(pids), func(pid int) bool { return unix.Kill(pid, signal) != nil })
}

// waitForExit waits until pids have exited, they have been blocked for idleTimeout
// in total, the deadline passes, or hasIgnoredSignal, which may be nil, is true.
func (p *PTY) waitForExit(pids []int, idleTimeout time.Duration, deadline time.Time, hasIgnoredSignal func() bool) {
	ticker := time.NewTicker(exitPollInterval)
	defer ticker.Stop()
	for pids = slices.Clone(pids); len(pids) > 0 && idleTimeout > 0 && time.Now().Before(deadline); {
		select {
		case <-p.child.treeEmpty:
			return
		case <-ticker.C:
		}
		if pids = slices.DeleteFunc(pids, func(pid int) bool { return !isAlive(pid) }); slices.ContainsFunc(pids, isRunnable) {
			continue
		}
		if idleTimeout -= exitPollInterval; hasIgnoredSignal != nil && hasIgnoredSignal() {
			return
		}
	}
}
