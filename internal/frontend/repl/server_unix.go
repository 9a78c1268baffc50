//go:build unix

package repl

import "syscall"

// setProcessGroup keeps Ctrl+C, which interrupts Lua, from reaching the server.
func setProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
