package process

import (
	"os/exec"
	"strconv"
)

func setProcessGroup(*exec.Cmd) {}

// signal always kills, as a process without a window cannot receive a close request.
func (g *Group) signal(bool) {
	if g.Status() == "" {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(g.cmd.Process.Pid)).Run() // it may have exited
	}
}
