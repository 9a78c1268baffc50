package pty

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// HasBlockedEventLoop reports whether an idle process has an epoll loop with an
// event that nothing dispatches, while its main thread waits for neither it nor a terminal.
// Another thread wakes such a loop through a socket pair, as asyncio does.
func HasBlockedEventLoop(pid int) bool {
	call, state := readBlockingCall(getProcDirectory(pid))
	isDevice := func(fd watchedFD) bool { return strings.HasPrefix(readDescriptorTarget(pid, fd.number), "/dev/") }
	if state != callBlocked || call.isEpoll() || slices.ContainsFunc(call.listWatched(pid), isDevice) {
		return false
	}
	return slices.ContainsFunc(listNumericEntries(getProcDirectory(pid)+"/fd"), func(fd int) bool {
		return readDescriptorTarget(pid, fd) == "anon_inode:[eventpoll]" && hasPendingSocketEvent(pid, fd)
	})
}

// hasPendingSocketEvent ignores edge-triggered entries, whose data may stay unread after their event.
func hasPendingSocketEvent(pid, epoll int) bool {
	return slices.ContainsFunc(readEpollSet(pid, epoll), func(fd watchedFD) bool {
		if !fd.forInput || fd.isEdgeTriggered || !strings.HasPrefix(readDescriptorTarget(pid, fd.number), "socket:[") {
			return false
		}
		duplicate, err := duplicateDescriptor(pid, fd.number)
		if err != nil {
			return false
		}
		defer unix.Close(duplicate)
		byteCount, err := unix.IoctlGetInt(duplicate, unix.SIOCINQ)
		return err == nil && byteCount > 0
	})
}
