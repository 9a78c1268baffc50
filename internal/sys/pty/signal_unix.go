//go:build unix

package pty

import "golang.org/x/sys/unix"

// SignalName gives a name such as SIGTERM, or "".
func SignalName(n int) string { return unix.SignalName(unix.Signal(n)) }
