package reaper

import (
	"errors"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

const (
	// processName is the reaper's only argument. It fits the kernel's 15 bytes for a name.
	processName = "tui-test-reaper"
	// After the host has gone, descendants get hangUpTimeout to exit and then killTimeout to die.
	hangUpTimeout = 200 * time.Millisecond
	killTimeout   = 5 * time.Second

	prSetChildSubreaper = 36     // <linux/prctl.h>
	pollReadHangUp      = 0x2000 // POLLRDHUP
)

func init() {
	if len(os.Args) == 1 && os.Args[0] == processName {
		serve(os.Stdin)
		syscall.Exit(0)
	}
}

// serve runs programs until the host closes the socket.
func serve(socket *os.File) {
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, prSetChildSubreaper, 1, 0); errno != 0 {
		return
	}
	name := []byte(processName + "\x00")
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&name[0])), 0)
	// A signal to every process of a job or a user must leave this one to clean up.
	// Unlike an ignored signal, a caught one is not inherited by programs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	send := func(kind, value int32) { // a host that has gone is noticed by watchHost
		_ = syscall.Sendmsg(int(socket.Fd()), (&message{kind, value}).getBytes(), nil, nil, syscall.MSG_NOSIGNAL)
	}
	startWatching := sync.OnceFunc(func() { go watchHost(int(socket.Fd())) })
	for {
		request, terminal, err := receiveRequest(socket)
		if err != nil {
			return
		}
		syscall.Umask(request.Umask)
		attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true}
		SetCloneFlags(attributes, uintptr(request.CloneFlags))
		pid, err := syscall.ForkExec(request.Path, request.Argv, &syscall.ProcAttr{
			Dir: request.Dir, Env: request.Env, Files: []uintptr{uintptr(terminal), uintptr(terminal), uintptr(terminal)},
			Sys: attributes,
		})
		_ = syscall.Close(terminal)
		if errno, failed := errors.AsType[syscall.Errno](err); failed {
			send(kindFailed, int32(errno))
			continue
		}
		send(kindStarted, int32(pid))
		startWatching()
		reapAll(func(exitedPID int, status syscall.WaitStatus) {
			if exitedPID == pid {
				pid = 0 // a descendant may get the same ID
				send(kindExited, int32(status))
			}
		})
		send(kindEmpty, 0)
	}
}

// reapAll returns when no descendant is left.
func reapAll(onExit func(pid int, status syscall.WaitStatus)) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WALL, nil); {
		case err == nil:
			onExit(pid, status)
		case !errors.Is(err, syscall.EINTR):
			return
		}
	}
}

// watchHost terminates the descendants once the host has gone. The kernel has
// then hung up their terminal. serve exits when the last has been reaped.
func watchHost(socket int) {
	descriptor := struct {
		fd              int32
		events, revents int16
	}{fd: int32(socket), events: pollReadHangUp}
	for descriptor.revents == 0 {
		_, _, _ = syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&descriptor)), 1, 0, 0, 0, 0)
	}
	signalChildren(syscall.SIGHUP)
	time.Sleep(hangUpTimeout)
	// The children of each killed process become this one's.
	for deadline := time.Now().Add(killTimeout); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		signalChildren(syscall.SIGKILL)
	}
	syscall.Exit(1) // the rest are another user's, or stuck in the kernel
}

func signalChildren(sig syscall.Signal) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && isChild(pid) {
			_ = syscall.Kill(pid, sig)
		}
	}
}

// isChild asks waitid(2), without reaping, which fails for any other process.
func isChild(pid int) bool {
	const idTypePID = 1
	var info [128]byte
	_, _, errno := syscall.Syscall6(syscall.SYS_WAITID, idTypePID, uintptr(pid), uintptr(unsafe.Pointer(&info)), syscall.WEXITED|syscall.WNOHANG|syscall.WNOWAIT|syscall.WALL, 0, 0)
	return errno == 0
}
