//go:build !linux

package sandbox

import (
	"errors"
	"os/exec"
)

// Check returns why this system cannot provide a sandbox.
func Check() error { return errors.New("the sandbox requires Linux") }

// Confine makes command fail to start.
func Confine(command *exec.Cmd, _ []string) { command.Err = Check() }
