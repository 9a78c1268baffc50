package pty

import (
	"bytes"
	"cmp"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// inspectSocket reports whether another process's socket is connected to
// something outside members, and for TCP reads its counters.
func inspectSocket(pid, fd int, members []int) (socket Socket, isExternal bool) {
	duplicate, err := duplicateDescriptor(pid, fd)
	if err != nil {
		// Docker's default seccomp profile denies pidfd_getfd(2). The protocol's name
		// still separates network sockets from the pair that many event loops have.
		name := make([]byte, 32)
		n, _ := unix.Getxattr(getDescriptorPath(pid, fd), "system.sockprotoname", name)
		return socket, bytes.HasPrefix(name[:max(n, 0)], []byte("TCP"))
	}
	defer unix.Close(duplicate)
	if _, err := unix.Getpeername(duplicate); err != nil { // listening, unconnected or still connecting
		info, err := unix.GetsockoptTCPInfo(duplicate, unix.IPPROTO_TCP, unix.TCP_INFO)
		return socket, err == nil && info.State == unix.BPF_TCP_SYN_SENT
	}
	if info, err := unix.GetsockoptTCPInfo(duplicate, unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
		return Socket{
			HasCounters: true, SentSegments: info.Data_segs_out, ReceivedSegments: info.Data_segs_in,
			SentLast: cmp.Compare(info.Last_data_recv, info.Last_data_sent), // both are milliseconds ago
		}, true
	}
	if domain, _ := unix.GetsockoptInt(duplicate, unix.SOL_SOCKET, unix.SO_DOMAIN); domain == unix.AF_UNIX {
		peer, err := unix.GetsockoptUcred(duplicate, unix.SOL_SOCKET, unix.SO_PEERCRED)
		// This process is the peer of the semantic channel.
		return socket, err != nil || !slices.Contains(members, int(peer.Pid)) && int(peer.Pid) != os.Getpid()
	} else if domain == unix.AF_NETLINK {
		return socket, false
	}
	return socket, true
}

func duplicateDescriptor(pid, fd int) (int, error) {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(pidfd)
	return unix.PidfdGetfd(pidfd, fd, 0)
}
