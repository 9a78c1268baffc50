package shelltest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// buildStartupFiles makes every shell name its own history file, and show the prompt "ready:".
func buildStartupFiles() map[string]string {
	const bashrc = "HISTFILE=~/.bash_history; declare HISTFILESIZE=2; shopt -s histappend; PROMPT_COMMAND='builtin history -a'; PS1=ready:\n"
	files := listHistoryFiles()
	maps.Copy(files, map[string]string{
		".bashrc": bashrc, ".bash_profile": bashrc, "other.rc": bashrc, ".bash_history": strings.Repeat("echo ancient\n", 5),
		".shrc":     "HISTFILE=~/.bash_history PS1=ready:\n",
		".zprofile": "prefix=rea\n", ".zlogin": "PS1=${prefix}dy: HISTFILE=~/.zsh_history SAVEHIST=1\n",
		".zshrc":                         "HISTFILE=~/.zsh_history SAVEHIST=1; setopt share_history; [[ -o login ]] || PS1=ready:\n",
		".config/fish/config.fish":       "set -g fish_history fish; function fish_prompt; echo ready:; end\n",
		".config/nushell/config.nu":      "$env.config.show_banner = false; $env.PROMPT_COMMAND = 'ready:'\n",
		".config/nushell/history.txt":    "echo ancient\n",
		".config/elvish/rc.elv":          "set edit:prompt = { put ready: }\n",
		".config/powershell/profile.ps1": "function prompt { 'ready:' }\n",
		".xonshrc":                       "$PROMPT = 'ready:'\n$XONSH_HISTORY_BACKEND = 'sqlite'\n",
	})
	return files
}

// checkHistoryIsUnchanged also fails if any file under home holds the text "unsaved".
func checkHistoryIsUnchanged(t *testing.T, home string, files map[string]string) {
	t.Helper()
	for name, expected := range files {
		if actual, err := os.ReadFile(filepath.Join(home, name)); string(actual) != expected {
			t.Errorf("%s now holds %q (%v)", name, actual, err)
		}
	}
	if paths, _ := exec.Command("grep", "-rl", "unsaved", home).Output(); len(paths) > 0 { // grep fails if it finds nothing
		t.Errorf("a command was saved in %s", paths)
	}
}

// runUntrackedCommands enters each command at the prompt of buildStartupFiles, and then "exit".
func (s *session) runUntrackedCommands(commands ...string) {
	s.Helper()
	for _, command := range append(commands, "exit") {
		call(s, protocol.WaitText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "ready:"}, Wait: wait})
		s.submit(command)
	}
}

func TestRunOfAShellKeepsHistory(t *testing.T) {
	t.Parallel()
	for commandLine, reload := range map[string]string{
		"bash": ". ~/.bashrc", "bash -il": ". ~/.bashrc", "bash --rcfile other.rc -i": ". ~/.bashrc", "bash --posix": "true",
		"zsh": ". ~/.zshrc", "zsh -l": ". ~/.zshrc", "fish": "source ~/.config/fish/config.fish", "busybox ash": "true",
		"nu": "true", "elvish": "nop", "pwsh": ". ~/.config/powershell/profile.ps1", "xonsh": "true",
	} {
		t.Run(commandLine, func(t *testing.T) {
			t.Parallel()
			argv := strings.Fields(commandLine)
			testenv.Need(t, argv[0])
			home := newHome(t, buildStartupFiles())
			s := newSession(t, home)
			s.terminal.Env = append(s.terminal.Env, "ENV=$HOME/.shrc")
			call(s, protocol.Run, protocol.RunArgs{Program: argv[0], Args: argv[1:]})
			s.runUntrackedCommands(reload, "echo unsaved")
			call(s, protocol.WaitExit, wait)
			checkHistoryIsUnchanged(t, home, buildStartupFiles())
		})
	}
}

func TestNestedShellWithoutHooksKeepsHistory(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{"bash", "nu"}, {"bash", "elvish"}, {"bash", "pwsh -NoLogo"}, {"zsh", "elvish"}, {"fish", "nu"},
		{"elvish", "elvish"}, {"nushell", "nu"}, {"xonsh", "elvish"},
	} {
		t.Run(pair[0]+","+pair[1], func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, strings.Fields(pair[1])[0])
			home := newHome(t, buildStartupFiles())
			s := openShell(t, pair[0], home)
			s.submit(pair[1])
			s.runUntrackedCommands("echo unsaved")
			call(s, protocol.WaitCommand, wait)
			checkHistoryIsUnchanged(t, home, buildStartupFiles())
		})
	}
}

// The user's own shell goes on saving commands by its own rules, but never our probe.
func TestShellInExistingTmuxServerSavesOnlyCommands(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, shell, startupFile, historyFile, settings string }{
		{"bash", "bash", ".bashrc", ".bash_history", "HISTIGNORE='*unsaved*'; PROMPT_COMMAND='history -a'"},
		{"zsh saving at exit", "zsh", ".zshrc", ".zsh_history", "HISTFILE=~/.zsh_history SAVEHIST=9 HISTORY_IGNORE='*unsaved*'"},
		{"zsh saving at once", "zsh", ".zshrc", ".zsh_history", "HISTFILE=~/.zsh_history SAVEHIST=9 HISTORY_IGNORE='*unsaved*'; setopt share_history"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			home := newHome(t, map[string]string{c.startupFile: c.settings, c.historyFile: "echo ancient\n"})
			tmux := []string{testenv.Need(t, "tmux"), "-f", "/dev/null", "-S", home + "/tmux"}
			server := exec.Command(tmux[0], append(tmux[1:], "new", "-d", testenv.Need(t, c.shell))...)
			server.Env = []string{"HOME=" + home, "PATH=" + testenv.Path(), "SHELL=/bin/sh", "LANG=C.UTF-8"}
			if output, err := server.CombinedOutput(); err != nil {
				t.Fatalf("tmux: %v: %s", err, output)
			}
			t.Cleanup(func() { _ = exec.Command(tmux[0], append(tmux[1:], "kill-server")...).Run() })
			s := openShell(t, "bash", home)
			s.submit(strings.Join(tmux, " ") + " attach")
			s.checkExec("echo saved", "saved", 0)
			s.checkExec("echo unsaved", "unsaved", 0)
			call(s, protocol.Exec, protocol.ExecArgs{Command: "exit", Wait: wait})
			s.checkExec("echo $__tt_inner outer", "outer", 0)
			history, err := os.ReadFile(filepath.Join(home, c.historyFile))
			if text := string(history); !strings.Contains(text, "echo ancient\n") || !strings.Contains(text, "echo saved\n") ||
				strings.Contains(text, "unsaved") || strings.Contains(text, "133") {
				t.Errorf("%s holds %q (%v)", c.historyFile, history, err)
			}
		})
	}
}
