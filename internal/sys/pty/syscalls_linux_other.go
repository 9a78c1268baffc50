//go:build linux && !amd64

package pty

// Newer architectures have only the successors of these calls.
const (
	sysSelect = 1<<32 + iota
	sysPoll
	sysEpollWait
	sysPause
	sysAccept = 202 // on arm64 and other users of the generic table
)
