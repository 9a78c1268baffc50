package pty

import (
	"os"
	"os/exec"
)

func startChild(cmd *exec.Cmd, _ *os.File, umask int) (child, error) {
	return startDirectly(cmd, umask)
}

// GetUmask returns this process's umask.
func GetUmask() int { return swapUmask() }

// isRunnable reports whether any thread of a process is running, or ready to.
func isRunnable(pid int) bool {
	info, _ := readTaskInfo(pid)
	return info.runningThreadCount > 0
}

// getCaughtSignals returns a mask in which bit n-1 is signal n.
func getCaughtSignals(pid int) int {
	for _, k := range listLiveProcesses("kern.proc.pid", pid) {
		return int(k.Proc.P_sigcatch)
	}
	return 0
}
