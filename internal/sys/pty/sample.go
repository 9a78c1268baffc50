package pty

import (
	"slices"
	"time"
)

// TreeSample is what every process of a child's tree was doing at one moment.
type TreeSample struct {
	Processes []ProcessSample
	// Unstable means that a process ran, started or ended during the sample, so
	// work may have passed between threads unseen.
	Unstable bool
}

// ProcessSample is the state of all threads of one process.
type ProcessSample struct {
	Process
	// StartTime is never earlier than the real one, and at most 10 ms later.
	StartTime time.Time
	CPUTime   time.Duration
	Running   bool // a thread is runnable, or waits for the disk
	// Opaque means that the system does not show what its threads wait for.
	Opaque bool
	// Relay means that it forwards input to another terminal or machine.
	Relay bool

	ReadsTerminal bool
	// WaitsForOther means that a thread waits for a descriptor other than the terminal, or for a child or a signal.
	WaitsForOther bool
	// Timers are the timeouts of its blocking calls. A relative timeout counts from when the process last ran.
	Timers  []time.Duration
	Sockets []Socket // those that it waits on
	// CatchesAlarm and DefaultsStop describe its handling of SIGALRM and SIGTSTP.
	CatchesAlarm, DefaultsStop bool
}

// Socket is a connection to something outside the tree.
type Socket struct {
	ID uint64
	// HasCounters means that the fields below are known.
	HasCounters                    bool
	SentSegments, ReceivedSegments uint32
	// SentLast compares the times of the last data each way: 1 if sending was
	// later, -1 if receiving was, and 0 if the kernel's clock cannot tell.
	SentLast int
}

// IsRelay reports whether a program with this name forwards its terminal to another machine or container.
func IsRelay(name string) bool {
	switch name {
	case "ssh", "mosh-client", "telnet", "docker", "podman", "kubectl", "nerdctl", "lxc", "incus":
		return true
	}
	return false
}

// IsRunning reports whether any process may have work in progress.
func (s *TreeSample) IsRunning() bool {
	return s.Unstable || slices.ContainsFunc(s.Processes, func(p ProcessSample) bool { return p.Running })
}

// IsOpaque reports whether any process hides what it waits for.
func (s *TreeSample) IsOpaque() bool {
	return slices.ContainsFunc(s.Processes, func(p ProcessSample) bool { return p.Opaque })
}

// GetTimerRange returns the shortest and longest of the timers that are at most limit.
func (p *ProcessSample) GetTimerRange(limit time.Duration) (shortest, longest time.Duration, found bool) {
	for _, timer := range p.Timers {
		if timer <= limit {
			if !found || timer < shortest {
				shortest = timer
			}
			longest, found = max(longest, timer), true
		}
	}
	return shortest, longest, found
}
