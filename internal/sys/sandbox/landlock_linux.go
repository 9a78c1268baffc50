package sandbox

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Versions of the Landlock ABI: landlock(7).
const (
	signalLandlockVersion     = 6
	unixSocketLandlockVersion = 9
)

const (
	deviceAccess    = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	directoryAccess = deviceAccess | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

func getLandlockVersion() (int, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("the kernel does not provide Landlock: %w", errno)
	}
	if version < signalLandlockVersion {
		return 0, fmt.Errorf("the kernel has Landlock ABI %d: expected %d or later, as in Linux 6.12", version, signalLandlockVersion)
	}
	return int(version), nil
}

// applyLandlock covers what a read-only mount does not: devices, FIFOs, Unix sockets, signals and ptrace.
func applyLandlock(version int, writableDirectories []string) error {
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: directoryAccess, Scoped: unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	if version >= unixSocketLandlockVersion {
		attributes.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return errno
	}
	devices := []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty"}
	if _, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS); err == nil {
		devices = append(devices, "/proc/self/fd/0")
	}
	err := errors.Join(allowPaths(ruleset, deviceAccess, devices...),
		allowPaths(ruleset, attributes.Handled_access_fs, writableDirectories...), allowPaths(ruleset, attributes.Handled_access_fs, sharedMemoryDirectory))
	if err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// allowPaths skips paths that do not exist. Its descriptors close on exec.
func allowPaths(ruleset uintptr, access uint64, paths ...string) error {
	for _, path := range paths {
		descriptor, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(descriptor)}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			return fmt.Errorf("%s: %w", path, errno)
		}
	}
	return nil
}
