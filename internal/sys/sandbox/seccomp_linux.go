package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data, on a little-endian processor.
const (
	numberOffset         = 0
	architectureOffset   = 4
	firstArgumentOffset  = 16
	secondArgumentOffset = 24
)

// denyRule fails a system call with EPERM if the word at offset equals value, or with isNegated if it does not.
type denyRule struct {
	number, offset, value uint32
	isNegated             bool
}

func listDenyRules(denyUnixSockets bool) []denyRule {
	const ioPriorityProcess = 1 // IOPRIO_WHO_PROCESS
	rules := []denyRule{
		{unix.SYS_SOCKET, firstArgumentOffset, unix.AF_VSOCK, false}, // a network namespace may not separate these
		{unix.SYS_SETPRIORITY, firstArgumentOffset, unix.PRIO_PROCESS, true},
		{unix.SYS_SETPRIORITY, secondArgumentOffset, 0, true},
		{unix.SYS_IOPRIO_SET, firstArgumentOffset, ioPriorityProcess, true},
		{unix.SYS_IOPRIO_SET, secondArgumentOffset, 0, true},
	}
	for _, number := range []uint32{unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR, unix.SYS_PRLIMIT64} {
		rules = append(rules, denyRule{number, firstArgumentOffset, 0, true}) // PID 0 is the caller
	}
	// io_uring would bypass this filter, and the session keyring is the user's.
	for _, number := range []uint32{unix.SYS_IO_URING_SETUP, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY} {
		rules = append(rules, denyRule{number, numberOffset, number, false})
	}
	if denyUnixSockets {
		rules = append(rules, denyRule{unix.SYS_SOCKET, firstArgumentOffset, unix.AF_UNIX, false})
	}
	return rules
}

// applySeccomp covers the calls that reach outside both the namespaces and the Landlock domain.
func applySeccomp(denyUnixSockets bool) error {
	architecture, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !ok {
		return fmt.Errorf("unsupported architecture %s", runtime.GOARCH)
	}
	loadWord := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipInstructions := func(value uint32, countIfEqual, countOtherwise uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: countIfEqual, Jf: countOtherwise}
	}
	deny := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	filter := []unix.SockFilter{loadWord(architectureOffset), skipInstructions(architecture, 1, 0), deny}
	for _, rule := range listDenyRules(denyUnixSockets) {
		comparison := skipInstructions(rule.value, 0, 1)
		if rule.isNegated {
			comparison = skipInstructions(rule.value, 1, 0)
		}
		filter = append(filter, loadWord(numberOffset), skipInstructions(rule.number, 0, 3), loadWord(rule.offset), comparison, deny)
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
