package pty

import "golang.org/x/sys/unix"

const (
	sysSelect    = unix.SYS_SELECT
	sysPoll      = unix.SYS_POLL
	sysEpollWait = unix.SYS_EPOLL_WAIT
	sysPause     = unix.SYS_PAUSE
	sysAccept    = unix.SYS_ACCEPT
)
