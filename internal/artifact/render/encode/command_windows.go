package encode

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// newCommand opens no window. A daemon has no console for the program to share, so
// Windows would show a new one.
func newCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}
