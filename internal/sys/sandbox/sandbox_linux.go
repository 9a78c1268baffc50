package sandbox

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"tuitest.example/tui-test/internal/sys/reaper"
)

const (
	// launcherName is the argv[0] with which this executable enters the sandbox and
	// then executes the program. Its arguments are the mount namespace of its caller,
	// then DIRECTORY... -- [PATH ARGV...].
	launcherName = "tui-test-sandbox"
	// launchFailureCode is what a shell returns for a program that it cannot execute.
	launchFailureCode = 126
)

// The launcher runs here, not in main, so that it also works in a program that
// uses the Go library. Initialisation is locked to the main thread, which the
// per-thread restrictions require.
func init() {
	if len(os.Args) > 1 && os.Args[0] == launcherName {
		if err := launchProgram(os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, launcherName+":", err)
			os.Exit(launchFailureCode)
		}
		os.Exit(0)
	}
}

// Check returns why this system cannot provide a sandbox, or nil.
func Check() error { return checkOnce() }

var checkOnce = sync.OnceValue(func() error {
	command := &exec.Cmd{}
	Confine(command, nil)
	output, err := command.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case len(output) > 0:
		return fmt.Errorf("%s", bytes.TrimSpace(bytes.TrimPrefix(output, []byte(launcherName+":"))))
	}
	return fmt.Errorf("cannot create an unprivileged user namespace: %w", err)
})

// Confine makes command start in a new sandbox. writableDirectories are absolute.
func Confine(command *exec.Cmd, writableDirectories []string) {
	launcherArgs := slices.Concat([]string{launcherName, getMountNamespace()}, writableDirectories, []string{"--"})
	if command.Path != "" {
		launcherArgs = slices.Concat(launcherArgs, []string{command.Path}, command.Args)
	}
	command.Path, command.Args = "/proc/self/exe", launcherArgs
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	reaper.SetCloneFlags(command.SysProcAttr, unix.CLONE_NEWUSER|unix.CLONE_NEWNS|unix.CLONE_NEWNET|unix.CLONE_NEWIPC)
}

// getMountNamespace returns an identifier such as "mnt:[4026531841]", or "" without /proc.
func getMountNamespace() string {
	link, _ := os.Readlink("/proc/self/ns/mnt")
	return link
}

// launchProgram returns only on failure, or if args name no program.
func launchProgram(args []string) error {
	separatorIndex := slices.Index(args, "--")
	if separatorIndex < 1 || !strings.HasPrefix(args[0], "mnt:") {
		return fmt.Errorf("invalid arguments %q: expected NAMESPACE DIRECTORY... -- PATH ARGV", args)
	}
	if current := getMountNamespace(); current == "" || current == args[0] { // root would remount the caller's file systems
		return fmt.Errorf("the process did not start in a new mount namespace: %s is its caller's", args[0])
	}
	writableDirectories, program := args[1:separatorIndex], args[separatorIndex+1:]
	landlockVersion, err := getLandlockVersion()
	if err != nil {
		return err
	}
	if err := mountReadOnly(writableDirectories); err != nil {
		return fmt.Errorf("cannot make the file system read-only in a user namespace: %w", err)
	}
	if err := enableLoopback(); err != nil {
		return fmt.Errorf("cannot enable the private loopback interface: %w", err)
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("cannot drop capabilities: %w", err)
	}
	if err := applyLandlock(landlockVersion, writableDirectories); err != nil {
		return fmt.Errorf("cannot apply the Landlock rules: %w", err)
	}
	if err := applySeccomp(landlockVersion < unixSocketLandlockVersion); err != nil {
		return fmt.Errorf("cannot apply the seccomp filter: %w", err)
	}
	if len(program) == 0 {
		return nil
	}
	return fmt.Errorf("cannot run %s: %w", program[0], unix.Exec(program[0], program[1:], os.Environ()))
}
