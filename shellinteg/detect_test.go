package shellinteg

import "testing"

func TestClassifyLine(t *testing.T) {
	for expected, lines := range map[Launcher][]string{
		LocalShell: {"bash", "/bin/zsh -l", "bash --rcfile rc -i", "cd x && exec fish", "A=b env -u C sh", "busybox ash", "bash -o vi", "$SHELL"},
		RelayedShell: {
			"ssh host", "ssh -p 22 -i key -oBatchMode=yes user@host -A", "ssh -t host bash -l", "ssh -t host 'sudo -i'", "sshpass -p x ssh host",
			"sudo -s", "sudo -iu deploy", "sudo -u deploy bash", "sudo su -", "su - deploy", "su -c bash deploy", "script -q /dev/null", "script -qc zsh log",
			"docker exec -it web sh", "docker compose exec web /bin/bash -l", "kubectl exec -it pod -- bash",
		},
		NewTmux:      {"tmux", "tmux -L test new -s work", "tmux new-session zsh", "ssh -t host tmux"},
		AttachedTmux: {"tmux a", "tmux attach -t work", "tmux new -A -s work"},
		NoShell: {
			"", "vim", "echo bash", "bash script.sh", "bash -c 'read x'", "sh -ec true", "curl url | sh", "bash <script", "bash &", "bash; vim",
			"ssh", "ssh host psql", "ssh -N -L 1:a:2 host", "ssh -T git@host", "sudo vim", "sudo -v", "sudo -s vim", "su -c vim deploy", "script -qec 'sleep 1' /dev/null",
			"docker exec -it db psql", "docker run -it image", "docker exec web sh -c top", "tmux ls", "tmux new -d", "tmux new vim", "tmux -CC",
		},
	} {
		for _, line := range lines {
			if actual := ClassifyLine(line); actual != expected {
				t.Errorf("%q: got %d, expected %d", line, actual, expected)
			}
		}
	}
}

func TestIsShellPrompt(t *testing.T) {
	for expected, lines := range map[bool][]string{
		true: {"$ ", "# ", "bash-5.2# ", "[me@host ~]$ ", "3fa2b1% ", "me@host ~/src [1]> ", "❯ ", "➜  src git:(main) ✗ ", " ~/src \ue0b0 "},
		false: {
			"", "$", "> ", ">>> ", "mysql> ", "db=# ", "db-# ", "(gdb) ", "Router#", "me@router> ", "Password: ", "Continue? [Y/n] ", "done: 50% ", "$ typed",
		},
	} {
		for _, line := range lines {
			if IsShellPrompt(line) != expected {
				t.Errorf("%q: expected %t", line, expected)
			}
		}
	}
}

func FuzzClassifyLine(f *testing.F) {
	f.Add("sudo -u x ssh -t host su -c")
	f.Fuzz(func(_ *testing.T, line string) { _, _, _ = ClassifyLine(line), IsShellPrompt(line), IsQuestion(line) })
}
