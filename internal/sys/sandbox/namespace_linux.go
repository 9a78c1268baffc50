package sandbox

import (
	"cmp"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const sharedMemoryDirectory = "/dev/shm"

// mountReadOnly covers what Landlock does not: changes of a file's mode, owner,
// times and extended attributes.
func mountReadOnly(writableDirectories []string) error {
	workDirectory, err := unix.Getwd()
	if err != nil {
		return err
	}
	// Detached copies keep their write access, and survive a mount over their parent.
	trees := make([]int, len(writableDirectories))
	for index, directory := range writableDirectories {
		if trees[index], err = unix.OpenTree(unix.AT_FDCWD, directory, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE); err != nil {
			return &os.PathError{Op: "open_tree", Path: directory, Err: err}
		}
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY, Propagation: unix.MS_PRIVATE}); err != nil {
		return err
	}
	// POSIX semaphores need a writable one.
	if err := unix.Mount("tmpfs", sharedMemoryDirectory, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, ""); err != nil && !errors.Is(err, unix.ENOENT) {
		return err
	}
	for index, directory := range writableDirectories {
		if err := cmp.Or(os.MkdirAll(directory, 0o700), unix.MoveMount(trees[index], "", unix.AT_FDCWD, directory, unix.MOVE_MOUNT_F_EMPTY_PATH)); err != nil {
			return err
		}
	}
	return unix.Chdir(workDirectory) // the old one is on a read-only mount
}

// enableLoopback lets the program connect to servers that it starts itself.
func enableLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// dropPrivileges leaves the program no capabilities, even if its user ID is 0.
func dropPrivileges() error {
	const noRootLocked = 0b11 // SECBIT_NOROOT and SECBIT_NOROOT_LOCKED: capabilities(7)
	var noCapabilities [2]unix.CapUserData
	return cmp.Or(
		unix.Prctl(unix.PR_SET_SECUREBITS, noRootLocked, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &noCapabilities[0]),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
	)
}
