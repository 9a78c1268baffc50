package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// nobody is the user and group that a root test's server runs as, inside a user namespace.
const nobody = 65534

// An SSHServer is a real sshd on a free loopback port. Its keys, configuration
// and user database are private, so it reads and changes nothing of the machine's.
type SSHServer struct {
	// Command logs in. It is a shell command line, to which a remote command may be appended.
	Command string

	listener    net.Listener
	connections sync.WaitGroup
}

// StartSSH serves logins to shell in home, with its own files in directory.
func StartSSH(t Test, directory, home, shell string) *SSHServer {
	sshd := Need(t, "sshd")
	Need(t, "ssh")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	path := func(name string) string { return filepath.Join(directory, name) }
	check(exec.Command(Need(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", path("key")).Run())
	publicKey, err := os.ReadFile(path("key.pub"))
	check(err)

	uid, gid, attributes := os.Getuid(), os.Getgid(), &syscall.SysProcAttr{}
	if uid == 0 { // as root, sshd needs a system user and directory of its own
		attributes.Cloneflags = syscall.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: uid, Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: gid, Size: 1}}
		uid, gid = nobody, nobody
	}
	for name, lines := range map[string][]string{
		"passwd":      {fmt.Sprintf("tester:x:%d:%d::%s:%s", uid, gid, home, shell)},
		"group":       {fmt.Sprintf("tester:x:%d:", gid)},
		"known_hosts": {"remote " + string(publicKey)},
		"sshd_config": {"HostKey " + path("key"), "AuthorizedKeysFile " + path("key.pub"), "StrictModes no", "PrintMotd no", "SetEnv LANG=C.UTF-8 XDG_RUNTIME_DIR=" + directory},
		"ssh_config": {
			"HostName 127.0.0.1", fmt.Sprint("Port ", listener.Addr().(*net.TCPAddr).Port), "User tester", "HostKeyAlias remote", "BatchMode yes",
			"IdentitiesOnly yes", "IdentityAgent none", "IdentityFile " + path("key"), "UserKnownHostsFile " + path("known_hosts"),
		},
	} {
		check(os.WriteFile(path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	}

	server := &SSHServer{Command: "ssh -F " + path("ssh_config") + " remote", listener: listener}
	server.connections.Go(func() {
		server.serve(func() *exec.Cmd {
			cmd := exec.Command(sshd, "-i", "-f", path("sshd_config"), "-E", path("sshd.log"))
			cmd.Env = []string{"LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_PASSWD=" + path("passwd"), "NSS_WRAPPER_GROUP=" + path("group")}
			cmd.SysProcAttr = attributes
			return cmd
		})
	})
	return server
}

// serve runs one sshd in inetd mode for each connection.
func (s *SSHServer) serve(newCommand func() *exec.Cmd) {
	for {
		connection, err := s.listener.Accept()
		if err != nil {
			return
		}
		socket, err := connection.(*net.TCPConn).File()
		_ = connection.Close() // socket is a duplicate
		if err != nil {
			continue
		}
		s.connections.Go(func() {
			defer socket.Close()
			cmd := newCommand()
			cmd.Stdin, cmd.Stdout = socket, socket
			_ = cmd.Run() // the client reports a failure
		})
	}
}

// Close stops listening, and waits for the clients to disconnect.
func (s *SSHServer) Close() {
	_ = s.listener.Close()
	s.connections.Wait()
}
