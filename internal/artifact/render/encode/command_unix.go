//go:build unix

package encode

import (
	"context"
	"os/exec"
)

func newCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}
