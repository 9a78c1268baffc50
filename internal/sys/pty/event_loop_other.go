//go:build !linux

package pty

// HasBlockedEventLoop returns false: the system does not show what a thread waits for.
func HasBlockedEventLoop(int) bool { return false }
