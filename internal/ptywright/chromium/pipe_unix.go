//go:build unix

package chromium

import (
	"os"
	"os/exec"
)

// attachPipes passes the browser its ends of the pipes, as descriptors 3 and 4.
func attachPipes(cmd *exec.Cmd, in, out *os.File) { cmd.ExtraFiles = []*os.File{in, out} }
