package shelltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// listHistoryFiles makes every inner shell save each command at once.
func listHistoryFiles() map[string]string {
	const bashrc = "HISTFILE=~/.bash_history; shopt -s histappend; PROMPT_COMMAND='history -a'\n"
	return map[string]string{
		".bashrc": bashrc, ".bash_profile": bashrc, ".bash_history": "echo ancient\n",
		".zshrc": "HISTFILE=~/.zsh_history SAVEHIST=100; setopt inc_append_history\n", ".zsh_history": "echo ancient\n",
		".local/share/fish/fish_history": "- cmd: echo ancient\n  when: 1\n",
		// Without this directory, fish parses every man page in the background.
		".local/share/fish/generated_completions/none": "",
	}
}

// findSudo returns a sudo command that asks for no password and keeps HOME.
func findSudo(t *testing.T) string {
	if os.Getuid() != 0 {
		t.Skip("sudo and su need root, or a password")
	}
	directory := t.TempDir()
	if err := os.Symlink(testenv.Need(t, "private-sudo"), filepath.Join(directory, "sudo")); err != nil {
		t.Fatal(err)
	}
	return directory + "/sudo --preserve-env=HOME"
}

func TestInnerShells(t *testing.T) {
	t.Parallel()
	// Each case lists the commands that enter a shell. "ssh:NAME" logs in to that shell.
	for _, launches := range [][]string{
		{"bash --norc"}, {"bash --posix"}, {"dash"}, {"busybox ash"}, {"zsh"}, {"fish"}, {"script -q /dev/null"},
		{"ssh:bash"}, {"ssh:zsh"}, {"ssh:fish"}, {"ssh:dash"}, {"ssh:bash", "busybox ash"},
		{"sudo -s"}, {"su -p"}, {"tmux"}, {"tmux new zsh"}, {"tmux new fish"}, {"tmux new dash"},
		{"zsh", "bash"}, {"ssh:bash", "tmux"}, {"tmux", "ssh:zsh"},
	} {
		t.Run(strings.Join(launches, ","), func(t *testing.T) {
			t.Parallel()
			home := newHome(t, listHistoryFiles())
			commands := make([]string, len(launches))
			for i, launch := range launches {
				program, args, _ := strings.Cut(launch, " ")
				switch shell, isRemote := strings.CutPrefix(launch, "ssh:"); {
				case isRemote:
					commands[i] = startSSH(t, home, shell)
				case program == "sudo":
					commands[i] = findSudo(t) + " " + args
				case program == "su":
					findSudo(t)
					commands[i] = launch
				case program == "tmux":
					// A server behind ssh is not a descendant of the session. It has exited unless the test failed.
					tmux := testenv.Need(t, program)
					t.Cleanup(func() { _ = exec.Command(tmux, "-S", home+"/tmux", "kill-server").Run() })
					commands[i] = "tmux -f /dev/null -S " + home + "/tmux " + args
				default:
					testenv.Need(t, program)
					commands[i] = launch
				}
			}
			s := openShell(t, "bash", home)
			for _, command := range commands {
				s.submit(command)
			}
			s.checkExec("true", "", 0)
			if screen := s.getScreen(); strings.Contains(screen, "133;") || strings.Contains(screen, "eval") {
				t.Errorf("the handshake is on the screen:\n%s", screen)
			}
			s.checkCommandTable()
			for range commands {
				call(s, protocol.Exec, protocol.ExecArgs{Command: "exit", Wait: wait})
			}
			s.checkExec("echo $__tt_inner outer; (exit 5)", "outer", 5)
			for name, expected := range listHistoryFiles() {
				if actual, err := os.ReadFile(filepath.Join(home, name)); string(actual) != expected {
					t.Errorf("%s now holds %q (%v)", name, actual, err)
				}
			}
		})
	}
}
