//go:build unix

package pty

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Signal sends the signal with a name such as TERM. INT goes to the foreground
// job, as from the keyboard, and any other to the child.
func (p *PTY) Signal(name string) error {
	sig := unix.SignalNum("SIG" + name)
	if sig == 0 {
		return fmt.Errorf("unknown signal %s", name)
	}
	if sig == unix.SIGKILL {
		p.resumeOutput()
	}
	var err error
	if pgid := p.getForegroundGroup(); sig == unix.SIGINT && pgid > 1 {
		err = unix.Kill(-pgid, sig)
	} else if !p.hasExited() {
		err = unix.Kill(p.PID(), sig)
	}
	if errors.Is(err, unix.ESRCH) {
		return nil
	}
	return err
}

// ChildInFront reports whether the terminal's input goes to the child's own job.
func (p *PTY) ChildInFront() bool { return p.getForegroundGroup() == p.PID() }

func describe(sig unix.Signal) string {
	text := sig.String()
	return strings.ToUpper(text[:1]) + text[1:]
}

func (p *PTY) hasExited() bool { return isClosed(p.exited) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

const treeVariable = "TUI_TEST_TREE="

// entry is one row of the system's process table.
type entry struct {
	Process
	parent, session int
	younger         bool // started after the child did
}

// Descendants lists the live processes that the child started, however far
// they have moved from it: those that its reaper has adopted, those in its session
// or with its tag, which is all that macOS can tell, and their children.
func (p *PTY) Descendants() []Process {
	if isClosed(p.child.treeEmpty) {
		return nil
	}
	table := p.readProcessTable()
	reaperPID := p.child.getReaperPID() // after the listing, during which it may have gone on to another child
	// The child's ID can be reused only once its session is empty.
	reused := p.hasExited() && slices.ContainsFunc(table, func(e entry) bool { return e.PID == p.PID() })
	children := map[int][]Process{}
	var found []Process
	for _, e := range table {
		switch {
		case e.PID == p.PID():
		case !reused && (e.session == p.PID() || e.parent == p.PID()), reaperPID != 0 && e.parent == reaperPID,
			reaperPID == 0 && e.younger && hasEnv(e.PID, p.tag):
			found = append(found, e.Process)
		default:
			children[e.parent] = append(children[e.parent], e.Process)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found
}

// KillOrphans kills the remaining processes of a tree whose owner was killed, if no reaper has.
// They have already received SIGHUP, as the terminal has closed.
func KillOrphans(tree string) {
	var lost PTY
	for limit := time.Now().Add(killTimeout); time.Now().Before(limit); time.Sleep(time.Millisecond) {
		killed := false
		for _, e := range lost.readProcessTable() {
			if e.PID != os.Getpid() && hasEnv(e.PID, treeVariable+tree) && unix.Kill(e.PID, unix.SIGKILL) == nil {
				killed = true
			}
		}
		if !killed {
			return
		}
	}
}
