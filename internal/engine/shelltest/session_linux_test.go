// Package shelltest runs one table of commands through the engine in inner
// shells, and under third-party prompts and line editors. It has only tests.
package shelltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// A session is a shell in a new home directory.
type session struct {
	testing.TB
	home     string
	terminal *client.Terminal
}

// wait only ends a test that has failed.
var wait = protocol.Wait{Timeout: new(int64(30000))}

func newHome(t testing.TB, files map[string]string) string {
	home, err := os.MkdirTemp("", "home") // short, for tmux's socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	for name, content := range files {
		path := filepath.Join(home, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // WriteFile reports a failure
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func newSession(t testing.TB, home string) *session {
	manager := engine.NewManager(engine.Options{Home: paths.At(t.TempDir())})
	t.Cleanup(func() { _ = manager.Close() })
	env := []string{"PATH=" + testenv.Path(), "HOME=" + home, "TMUX_TMPDIR=" + home, "SHELL=" + testenv.Need(t, "bash"), "LANG=C.UTF-8"}
	return &session{t, home, &client.Terminal{Transport: manager, Session: protocol.DefaultSession, Dir: home, Env: env}}
}

func openShell(t testing.TB, shell, home string) *session {
	testenv.Need(t, strings.Replace(shell, "nushell", "nu", 1))
	s := newSession(t, home)
	call(s, protocol.Open, protocol.OpenArgs{Shell: shell, Spawn: protocol.Spawn{WaitReady: true}})
	return s
}

// startSSH returns the command that logs in to shell. Call it before opening the session that uses it.
func startSSH(t testing.TB, home, shell string) string {
	server := testenv.StartSSH(t, t.TempDir(), home, testenv.Need(t, shell))
	t.Cleanup(server.Close)
	return server.Command
}

func call[A, R any](s *session, op protocol.Op[A, R], args A) R {
	s.Helper()
	result, err := client.Call(s.Context(), s.terminal, op, args)
	if err != nil {
		s.Fatalf("%s %+v: %v\n%s", op.Name, args, err, protocol.AsError(err).Screen)
	}
	return result
}

func (s *session) submit(text string) {
	s.Helper()
	call(s, protocol.Submit, protocol.TypeArgs{Text: text})
}

func (s *session) getScreen() string {
	return call(s, protocol.GetText, protocol.TextArgs{Full: true}).Text
}

func (s *session) checkExec(command, expectedOutput string, expectedCode int) {
	s.Helper()
	result := call(s, protocol.Exec, protocol.ExecArgs{Command: command, Wait: wait})
	if result.Output != expectedOutput || result.ExitCode == nil || *result.ExitCode != expectedCode {
		s.Fatalf("%q gave %+v, expected %q and exit code %d\n%s", command, result, expectedOutput, expectedCode, s.getScreen())
	}
}

func (s *session) tryExec(command string) (protocol.ExecResult, error) {
	return client.Call(s.Context(), s.terminal, protocol.Exec, protocol.ExecArgs{Command: command, Wait: wait})
}

func (s *session) checkExecFails(command string, expected protocol.Reason) {
	s.Helper()
	result, err := s.tryExec(command)
	if protocol.ReasonOf(err) != expected {
		s.Fatalf("%q gave %+v and %v, expected %s\n%s", command, result, err, expected, s.getScreen())
	}
}

// checkCommandTable runs commands that mean the same in every supported shell.
func (s *session) checkCommandTable() {
	s.Helper()
	s.checkExec("echo dijkstra", "dijkstra", 0)
	s.checkExec("sh -c 'echo out; echo err >&2; exit 4'", "out\nerr", 4)
	s.checkExec("echo one\necho 'two\tcolumns'\nfalse", "one\ntwo\tcolumns", 1)
	s.checkExec("echo café ✓ 日本", "café ✓ 日本", 0)
	s.checkExec(`echo "a!b"`, "a!b", 0)
	s.checkExec("printf unterminated", "unterminated", 0)
	s.checkExec("echo 'a\n~.\nhttp://host/a?b=1!c'", "a\n~.\nhttp://host/a?b=1!c", 0)
	s.checkExec("printf %s "+strings.Repeat("x", 4500)+" | wc -c", "4500", 0)

	s.checkExec("cd /usr/share", "", 0)
	if command := call(s, protocol.GetCommand, protocol.None{}).Value; command == nil || *command != "cd /usr/share" {
		s.Fatalf("the command is %v", command)
	}
	if cwd := call(s, protocol.GetCwd, protocol.None{}).Value; cwd == nil || *cwd != "/usr/share" {
		s.Fatalf("the directory is %v", cwd)
	}

	s.submit(`sh -c 'printf "Name? "; read n; echo "hi $n"; exit 3'`)
	call(s, protocol.ExpectOutput, protocol.OutputArgs{Text: "Name?", Wait: wait})
	s.submit("Ada")
	call(s, protocol.ExpectExitCode, protocol.ExitCodeArgs{Code: 3, Wait: wait})
	if output := *call(s, protocol.GetOutput, protocol.Filter{}).Value; output != "Name? Ada\nhi Ada" {
		s.Fatalf("the question's output is %q", output)
	}

	s.submit("sh -c 'echo started; exec sleep 60'")
	call(s, protocol.ExpectOutput, protocol.OutputArgs{Text: "started", Wait: wait})
	call(s, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Ctrl+C"}})
	call(s, protocol.ExpectExitCode, protocol.ExitCodeArgs{Code: 130, Wait: wait})
	if result, err := s.tryExec("echo )"); err != nil || result.ExitCode != nil && *result.ExitCode%130 == 0 || strings.Contains(result.Output, "started") {
		s.Fatalf("a syntax error gave %+v and %v\n%s", result, err, s.getScreen())
	}
	s.checkExec("echo after", "after", 0)
}
