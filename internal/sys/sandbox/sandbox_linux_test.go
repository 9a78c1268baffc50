package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

const probeVariable = "SANDBOX_TEST_PROBE"

// probes act on a target that the test has created.
var probes = map[string]func(target string) error{
	"write":  func(path string) error { return os.WriteFile(path, []byte("changed"), 0o600) },
	"create": func(path string) error { return os.WriteFile(path+".new", nil, 0o600) },
	"chmod":  func(path string) error { return os.Chmod(path, 0o700) },
	"touch":  func(path string) error { return os.Chtimes(path, time.Now(), time.Now()) },
	"remove": os.Remove,
	"read":   func(path string) error { _, err := os.ReadFile(path); return err },
	"tcp":    func(address string) error { _, err := net.Dial("tcp", address); return err },
	"unix":   func(address string) error { _, err := net.Dial("unix", address); return err },
	"signal": func(pid string) error { return syscall.Kill(parsePID(pid), syscall.SIGCONT) },
	"renice": func(pid string) error { return syscall.Setpriority(syscall.PRIO_PROCESS, parsePID(pid), 19) },
	"own-listener": func(string) error {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err == nil {
			_, err = net.Dial("tcp", listener.Addr().String())
		}
		return err
	},
	"own-child": func(string) error {
		child := exec.Command("sleep", "600")
		if err := child.Start(); err != nil {
			return err
		}
		return child.Process.Kill()
	},
}

func parsePID(text string) int {
	pid, err := strconv.Atoi(text)
	if err != nil {
		panic(err)
	}
	return pid
}

func TestMain(m *testing.M) {
	if probe := probes[os.Getenv(probeVariable)]; probe == nil {
		m.Run()
	} else if err := probe(os.Args[1]); err != nil {
		fmt.Print("denied")
	} else {
		fmt.Print("allowed")
	}
}

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestConfine(t *testing.T) {
	if err := Check(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	writableDirectory, outsideDirectory := t.TempDir(), t.TempDir()
	insideFile, outsideFile, link := filepath.Join(writableDirectory, "file"), filepath.Join(outsideDirectory, "file"), filepath.Join(writableDirectory, "link")
	requireValue(0, os.WriteFile(outsideFile, nil, 0o600))
	requireValue(0, os.Symlink(outsideFile, link))
	listen := func(network, address string) string {
		listener := requireValue(net.Listen(network, address))
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr().String()
	}
	sibling := exec.CommandContext(t.Context(), "sleep", "600")
	requireValue(0, sibling.Start())
	t.Cleanup(func() { _ = sibling.Wait() })
	siblingPID := strconv.Itoa(sibling.Process.Pid)

	runProbe := func(name, target string, isConfined bool) string {
		command := exec.Command(requireValue(os.Executable()), target)
		command.Dir, command.Env = writableDirectory, append(os.Environ(), probeVariable+"="+name)
		if isConfined {
			Confine(command, []string{writableDirectory})
		}
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %s: %v: %s", name, target, err, output)
		}
		return string(output)
	}
	for _, c := range [][2]string{
		{"write", insideFile}, {"write", "relative"}, {"chmod", insideFile}, {"remove", insideFile}, {"write", os.DevNull},
		{"read", outsideFile}, {"own-listener", ""}, {"own-child", ""},
	} {
		if actual := runProbe(c[0], c[1], true); actual != "allowed" {
			t.Errorf("%s in the sandbox: expected allowed, got %s", c, actual)
		}
	}
	for _, c := range [][2]string{
		{"write", outsideFile}, {"write", link}, {"create", outsideFile}, {"chmod", outsideFile}, {"touch", outsideFile}, {"remove", outsideFile},
		{"tcp", listen("tcp", "127.0.0.1:0")}, {"unix", listen("unix", filepath.Join(outsideDirectory, "socket"))}, {"unix", listen("unix", "@"+outsideDirectory)},
		{"signal", siblingPID}, {"renice", siblingPID},
	} {
		if confined, unconfined := runProbe(c[0], c[1], true), runProbe(c[0], c[1], false); confined != "denied" || unconfined != "allowed" {
			t.Errorf("%s: expected denied in the sandbox and allowed outside it, got %s and %s", c, confined, unconfined)
		}
	}
}
