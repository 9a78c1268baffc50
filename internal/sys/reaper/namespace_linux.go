package reaper

import "syscall"

// SetCloneFlags makes a process start in new namespaces. In a new user namespace
// it keeps its IDs, and gets the capabilities that it needs to set up the others.
func SetCloneFlags(attributes *syscall.SysProcAttr, flags uintptr) {
	const capSetPCap, capNetAdmin, capSysAdmin = 8, 12, 21 // <linux/capability.h>
	if attributes.Cloneflags = flags; flags&syscall.CLONE_NEWUSER == 0 {
		return
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: syscall.Geteuid(), HostID: syscall.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: syscall.Getegid(), HostID: syscall.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{capSetPCap, capNetAdmin, capSysAdmin}
}
