package pty

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// memberCacheLifetime is short because some containers fake proc_loadavg(5).
const memberCacheLifetime = 20 * time.Millisecond

// memberCache avoids a search of every process on the machine for each key. A tree
// grows only by a fork, which changes the last process ID in proc_loadavg(5).
type memberCache struct {
	mu        sync.Mutex
	listTime  time.Time
	newestPID int
	pids      []int
	// nonMembers started after the child, and were found not to be in its tree.
	nonMembers map[int]bool
}

// invalidate is for a list that was made while a member ran: a fork takes its
// process ID before the process appears in /proc.
func (c *memberCache) invalidate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.newestPID = 0
}

// listMembers returns the child's tree: its session, the children of members and of its reaper, and processes with its tag.
func (p *PTY) listMembers() []int {
	c := &p.members
	c.mu.Lock()
	defer c.mu.Unlock()
	load := strings.TrimSpace(readProc("/proc/loadavg"))
	newestPID, _ := strconv.Atoi(load[strings.LastIndexByte(load, ' ')+1:])
	if newestPID != 0 && newestPID == c.newestPID && time.Since(c.listTime) < memberCacheLifetime {
		return c.pids
	}
	var pids []int
	nonMembers, idsWrapped := map[int]bool{}, newestPID < p.PID()
	for _, pid := range listNumericEntries("/proc") {
		session, _ := unix.Getsid(pid)
		switch {
		case session == p.PID() || slices.Contains(c.pids, pid):
			pids = append(pids, pid)
		case session <= 0, pid < p.PID() && !idsWrapped: // a kernel thread, or started before the child
		case !c.nonMembers[pid] && p.isDetachedMember(pid, pids):
			pids = append(pids, pid)
		default:
			nonMembers[pid] = true
		}
	}
	c.listTime, c.newestPID, c.pids, c.nonMembers = time.Now(), newestPID, pids, nonMembers
	return pids
}

func (p *PTY) isDetachedMember(pid int, members []int) bool {
	s, ok := readStat(getProcDirectory(pid))
	return ok && s.parent != os.Getpid() && (slices.Contains(members, s.parent) || s.parent == p.child.getReaperPID() || hasEnv(pid, p.tag))
}
