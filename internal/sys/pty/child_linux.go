package pty

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/sys/reaper"
)

func startChild(cmd *exec.Cmd, terminal *os.File, umask int) (child, error) {
	directory, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return child{}, err
	}
	started, err := reaper.Start(reaper.Request{Path: cmd.Path, Dir: directory, Argv: cmd.Args, Env: cmd.Environ(), Umask: umask, CloneFlags: int(cmd.SysProcAttr.Cloneflags)}, terminal)
	switch {
	case errors.Is(err, reaper.ErrUnavailable): // as under an emulator such as qemu-user
		return startDirectly(cmd, umask)
	case err != nil:
		return child{}, &fs.PathError{Op: "fork/exec", Path: cmd.Path, Err: err}
	}
	return child{started.PID, started.Wait, started.GetReaperPID, started.Empty}, nil
}

// GetUmask returns this process's umask.
func GetUmask() int {
	_, status, _ := strings.Cut(readProc("/proc/self/status"), "\nUmask:\t")
	octal, _, _ := strings.Cut(status, "\n")
	if umask, err := strconv.ParseInt(octal, 8, 0); err == nil {
		return int(umask)
	}
	return swapUmask()
}

// isRunnable reports whether any thread of a process is running, or ready to.
func isRunnable(pid int) bool {
	tasks := getProcDirectory(pid) + "/task/"
	return slices.ContainsFunc(listNumericEntries(tasks), func(tid int) bool {
		s, _ := readStat(tasks + strconv.Itoa(tid))
		return s.state == 'R' || s.state == 'D'
	})
}

// getCaughtSignals returns a mask in which bit n-1 is signal n.
func getCaughtSignals(pid int) int {
	s, _ := readStat(getProcDirectory(pid))
	return s.caughtSignals
}
