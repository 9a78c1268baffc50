package repl

import "syscall"

// ownGroup keeps Ctrl+C, which interrupts Lua, from reaching the server.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
