//go:build unix

package shellinteg

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// historyCase is a start-up file that configures history, and the command that loads it again.
type historyCase struct{ name, shell, startupFile, reload string }

func historyCases() []historyCase {
	const bashFile = "HISTFILE=~/.bash_history; HISTSIZE=50000; "
	const zshFile = "HISTFILE=~/.zsh_history HISTSIZE=100 SAVEHIST=100; "
	const reloadBash, reloadZsh = "source ~/.bashrc", "source ~/.zshrc"
	return []historyCase{
		{"append", "bash", bashFile + "shopt -s histappend", reloadBash},
		{"exported", "bash", "export HISTFILE=~/.bash_history HISTSIZE=50000 HISTFILESIZE=50000", reloadBash},
		{"small file size", "bash", bashFile + "HISTFILESIZE=10; export HISTFILESIZE=9", reloadBash},
		{"declared file size", "bash", bashFile + "declare -x HISTFILESIZE=10", reloadBash},
		{"write hook", "bash", bashFile + "PROMPT_COMMAND='history -w'", reloadBash},
		{"named file", "bash", "PROMPT_COMMAND='history -a ~/.bash_history; history -w ~/.bash_history'", reloadBash},
		{"builtin in a function", "bash", bashFile + "reload() { . ~/.bashrc; }; PROMPT_COMMAND='builtin history -w'", "reload"},
		{"read-only", "bash", bashFile + "shopt -s histappend; readonly HISTFILE HISTSIZE HISTCONTROL", reloadBash},
		{"unset", "bash", "set -eu; unset HISTFILE HISTFILESIZE HISTSIZE", reloadBash},
		{"default", "bash", "", reloadBash},
		{"share", "zsh", zshFile + "setopt share_history", reloadZsh},
		{"overwrite", "zsh", zshFile + "unsetopt append_history", reloadZsh},
		{"write hook", "zsh", zshFile + "precmd() { fc -W; fc -W ~/.zsh_history }", reloadZsh},
		{"replaced hooks", "zsh", zshFile + "setopt inc_append_history_time; precmd_functions=() preexec_functions=(); zle -N zle-line-init true", reloadZsh},
		{"read-only", "zsh", zshFile + "readonly HISTFILE SAVEHIST", reloadZsh},
		{"session name", "fish", "set -g fish_history fish; function save --on-event fish_postexec; history save; end", "source ~/.config/fish/config.fish"},
		{"save at exit", "pwsh", "Set-PSReadLineOption -HistorySaveStyle SaveAtExit -HistorySavePath ~/.local/share/powershell/PSReadLine/ConsoleHost_history.txt", ". ~/.config/powershell/profile.ps1"},
		{"backend", "xonsh", "$XONSH_HISTORY_BACKEND = 'sqlite'", "source ~/.xonshrc"},
		{"default", "elvish", "", "eval (slurp <~/.config/elvish/rc.elv)"},
		{"sync", "nushell", "$env.config.history.sync_on_enter = true; $env.config.history.max_size = 10", "source ~/.config/nushell/config.nu"},
	}
}

func findShellSyntax(shell string) shellSyntax {
	for _, d := range listShellSyntaxes() {
		if d.shell == shell {
			return d
		}
	}
	panic("no dialect for " + shell)
}

func TestHistoryFileNeverChanges(t *testing.T) {
	t.Parallel()
	endings := map[string]func(*terminal, historyCase){
		"exit on the same line": func(term *terminal, c historyCase) { term.submit(c.reload + "; exit") },
		"hang up": func(term *terminal, c historyCase) {
			term.waitForPrompt(func() { term.submit(c.reload) })
			term.run("echo after", "after\n", 0)
			term.waitUntilIdle()
			must(term.t, term.cmd.Process.Signal(syscall.SIGHUP))
		},
		"nested bash": func(term *terminal, c historyCase) {
			term.waitForPrompt(func() { term.submit(c.reload) })
			term.waitForPrompt(func() { term.submit("echo true | bash --norc -i") })
			term.submit("exit")
		},
	}
	for _, c := range historyCases() {
		d := findShellSyntax(c.shell)
		for name, end := range endings {
			if isBourne := c.shell == "bash" || c.shell == "zsh"; !isBourne && name != "exit on the same line" {
				continue
			}
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				forEachProgram(t, d.program, func(t *testing.T, program string) {
					files := map[string]string{".bash_history": strings.Repeat("echo ancient\n", 30000), d.rcFile: c.startupFile}
					files[d.historyFile] = strings.Repeat(d.history, 30000)
					home := newHome(t, files)
					term := open(t, c.shell, program, home, false)
					term.runFor(d.sh("true"), 0)
					end(term, c)
					term.waitForExit()
					for name, expected := range files {
						if actual, err := os.ReadFile(filepath.Join(home, name)); string(actual) != expected {
							t.Errorf("%s changed from %d to %d bytes (%v)", name, len(expected), len(actual), err)
						}
					}
				})
			})
		}
	}
}
