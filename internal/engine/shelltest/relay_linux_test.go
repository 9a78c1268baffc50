package shelltest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func TestRawModeOfARelayIsNotAQuestion(t *testing.T) {
	t.Parallel()
	// The pause exceeds prompt.QuestionQuietTime, which is the behaviour under test.
	const silentCommand = "sh -c 'printf Working...; sleep 1.2; echo done'"
	for name, format := range map[string]func(t *testing.T, home string) string{
		"script": func(t *testing.T, _ string) string { return testenv.Need(t, "script") + ` -qec "%s" /dev/null` },
		"sudo":   func(t *testing.T, _ string) string { return findSudo(t) + " %s" },
		"ssh":    func(t *testing.T, home string) string { return startSSH(t, home, "bash") + ` -qt "%s"` },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newHome(t, nil)
			format := format(t, home)
			s := openShell(t, "bash", home)
			s.checkExec(fmt.Sprintf(format, silentCommand), "Working...done", 0)
			s.submit(fmt.Sprintf(format, silentCommand))
			if changes := call(s, protocol.Look, protocol.LookArgs{Settle: true, Wait: wait}); changes.Command == nil {
				t.Errorf("the look returned before the command ended:\n%s", changes.FormatText())
			}
			s.checkExecFails(fmt.Sprintf(format, `sh -c 'printf Name:; read name'`), protocol.ReasonNeedsInput)
		})
	}
}

func TestOnlyAShellAtItsPromptGetsHooks(t *testing.T) {
	t.Parallel()
	// This program shows a shell's prompt, and records its input.
	const recorder = "printf '%s' \"${1:-user@host:~$ }\"; exec cat >>\"$HOME/input\"\n"
	for name, commands := range map[string][]string{
		"local program":             {"sh recorder"},
		"builtin":                   {`read -p '$ ' line; echo "$line" >input; cat`},
		"remote program":            {"SSH -t sh recorder"},
		"program in a remote shell": {"SSH", "sh recorder"},
		"REPL from a login script":  {"echo \"exec sh recorder 'db=# '\" >.bash_profile", "SSH"},
		"start-up question":         {"echo \"sh recorder 'Update? [Y/n] '\" >.bashrc", "bash"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newHome(t, map[string]string{"recorder": recorder})
			ssh := startSSH(t, home, "bash")
			s := openShell(t, "bash", home)
			for _, command := range commands[:len(commands)-1] {
				call(s, protocol.Exec, protocol.ExecArgs{Command: strings.ReplaceAll(command, "SSH", ssh), Wait: wait})
			}
			s.submit(strings.ReplaceAll(commands[len(commands)-1], "SSH", ssh))
			if _, err := s.tryExec("echo refused"); protocol.ReasonOf(err) != protocol.ReasonNeedsInput && protocol.ReasonOf(err) != protocol.ReasonTrackingLapsed {
				t.Errorf("exec gave %v", err)
			}
			s.submit("typed")
			call(s, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Ctrl+D"}})
			_, _ = client.Call(t.Context(), s.terminal, protocol.WaitCommand, wait) // an untracked shell may follow
			if input, err := os.ReadFile(filepath.Join(home, "input")); string(input) != "typed\n" {
				t.Errorf("the program read %q (%v)", input, err)
			}
		})
	}
}

func TestTrackingFollowsTmuxFocus(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "tmux")
	home := newHome(t, listHistoryFiles())
	tmux := "tmux -f /dev/null -S " + home + "/tmux"
	s := openShell(t, "bash", home)
	s.submit(tmux)
	s.checkExec("name=first; seq 20000 | tail -n 1", "20000", 0)
	if output := call(s, protocol.Exec, protocol.ExecArgs{Command: "seq 5000", Wait: wait}).Output; strings.Count(output, "\n") != 4999 {
		t.Errorf("got %d bytes of output", len(output))
	}
	s.checkExec("tmux new-window", "", 0)
	s.checkExec("echo ${name-second}", "second", 0)
	call(s, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Ctrl+b", "0"}, TypingOptions: protocol.TypingOptions{Delay: new(int64(20))}})
	call(s, protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "0:bash*"}, Wait: wait})
	s.checkExec("echo $name", "first", 0)
	call(s, protocol.Exec, protocol.ExecArgs{Command: "tmux detach", Wait: wait})
	call(s, protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "detached"}, Wait: wait})
	s.checkExec("echo ${name-outer}", "outer", 0)
	s.submit(tmux + " attach")
	s.checkExec("echo $name", "first", 0)
}

func TestRunOfARelayTracksCommands(t *testing.T) {
	t.Parallel()
	home := newHome(t, nil)
	ssh := strings.Fields(startSSH(t, home, "bash"))
	s := newSession(t, home)
	call(s, protocol.Run, protocol.RunArgs{Program: ssh[0], Args: ssh[1:]})
	s.checkCommandTable()
	s.checkExec("exit 6", "logout\nConnection to 127.0.0.1 closed.", 6)
}

func BenchmarkExec(b *testing.B) {
	for _, location := range []string{"local", "ssh"} {
		b.Run(location, func(b *testing.B) {
			home := newHome(b, nil)
			ssh := startSSH(b, home, "bash")
			s := openShell(b, "bash", home)
			if location == "ssh" {
				s.submit(ssh)
			}
			s.checkExec("true", "", 0)
			for b.Loop() {
				s.checkExec("true", "", 0)
			}
		})
	}
}

func TestTypeAheadOnASlowConnection(t *testing.T) {
	t.Parallel()
	// The proxy delays what the client sends, once the file "slow" exists.
	const proxy = `exec 3<>/dev/tcp/127.0.0.1/$1; cat <&3 & trap 'kill $!' EXIT
		while data=$(dd bs=64k count=1 2>/dev/null | base64) && [ "$data" ]; do [ -e slow ] && sleep 0.35; base64 -d <<<"$data" >&3; done`
	home := newHome(t, map[string]string{"proxy": proxy})
	ssh := startSSH(t, home, "bash")
	s := openShell(t, "bash", home)
	s.submit(ssh + " -o 'ProxyCommand=bash proxy %p'")
	s.checkExec("touch slow", "", 0)
	s.checkExec("true", "", 0)
	s.submit("echo first")
	s.submit("echo second; false")
	s.checkExec("echo third", "third", 0)
}

func TestLoginQuestionsPrecedeTracking(t *testing.T) {
	t.Parallel()
	home := newHome(t, nil)
	ssh := startSSH(t, home, "bash")
	key := filepath.Join(filepath.Dir(strings.Fields(ssh)[2]), "key")
	s := openShell(t, "bash", home)
	// The server's host key is the same file, so the client gets a copy.
	s.checkExec("cp "+key+" locked && ssh-keygen -q -p -N 'open sesame' -f locked >/dev/null && sed '/IdentityFile/d' "+strings.Fields(ssh)[2]+" >config", "", 0)
	s.checkExecFails("ssh -F config -i locked -o BatchMode=no -o UserKnownHostsFile=hosts remote", protocol.ReasonNeedsInput)
	s.submit("yes")
	call(s, protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "Enter passphrase"}, Wait: wait})
	s.submit("open sesame")
	s.checkExec(`test -n "$SSH_TTY" && echo remote`, "remote", 0)

	// A lost connection ends the command, and tracking returns to the outer shell.
	if result, err := s.tryExec("kill -9 $PPID; sleep 60"); err != nil || result.ExitCode == nil || *result.ExitCode != 255 {
		t.Errorf("got %+v and %v", result, err)
	}
	s.checkExec(`echo "${SSH_TTY-local}"`, "local", 0)
}
