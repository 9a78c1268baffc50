package repl

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// exitTimeout is how long a server has to close its sessions.
const exitTimeout = 10 * time.Second

// connectToServer returns a stream to the server that the arguments ask for.
func connectToServer(a *protocol.ReplArgs) (io.ReadWriteCloser, error) {
	switch {
	case a.Socket != "":
		stream, err := ipc.Dial(a.Socket)
		if err != nil {
			return nil, protocol.Errorf(protocol.KindDaemon, "cannot reach %s: %v; start a server with `tui-test serve --socket %[1]s`", a.Socket, err)
		}
		return stream, nil
	case a.Stdio && a.File == "":
		return nil, protocol.Usagef("--stdio needs the server's command, as in `repl --stdio -- tui-test serve --stdio`")
	case a.Stdio:
		return startServer(a.File, a.Args...)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return startServer(self, "serve", "--stdio", "--allow-plugin-load", "--framing", a.Framing)
}

// childServer is a server on a child's standard streams. It exits when its input closes, so it
// cannot outlive this process.
type childServer struct {
	io.Reader
	io.WriteCloser
	cmd *exec.Cmd
}

func startServer(program string, args ...string) (io.ReadWriteCloser, error) {
	cmd := exec.Command(program, args...)
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, setProcessGroup()
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, protocol.Errorf(protocol.KindDaemon, "cannot start the server: %v", err)
	}
	return &childServer{out, in, cmd}, nil
}

// Close waits for the server to exit.
func (s *childServer) Close() error {
	_ = s.WriteCloser.Close() // fails only if it has exited already
	defer time.AfterFunc(exitTimeout, func() { _ = s.cmd.Process.Kill() }).Stop()
	return s.cmd.Wait()
}
