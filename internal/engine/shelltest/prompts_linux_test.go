package shelltest

import (
	"os"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

// A promptCase is a start-up file that loads someone else's prompt, hooks or widgets.
type promptCase struct {
	name, shell string
	// requirement is a program, or the absolute path of a file to source.
	requirement, startupFile string
}

// ohMyZshWidgets enables the widgets from zsh's own distribution that Oh My Zsh enables by default.
const ohMyZshWidgets = `autoload -Uz bracketed-paste-magic url-quote-magic up-line-or-beginning-search edit-command-line compinit
zle -N bracketed-paste bracketed-paste-magic; zle -N self-insert url-quote-magic; zle -N up-line-or-beginning-search; zle -N edit-command-line
compinit -D -u; setopt auto_cd prompt_subst hist_verify share_history hist_ignore_space interactive_comments
zle-line-init() { echoti smkx }; zle-line-finish() { echoti rmkx }; zle -N zle-line-init; zle -N zle-line-finish
PROMPT='%(?:%F{green}:%F{red})➜  %F{cyan}%c%f '`

func listPromptCases() []promptCase {
	const liquidprompt, powerlevel9k = "/usr/share/liquidprompt/liquidprompt", "/usr/share/powerlevel9k/powerlevel9k.zsh-theme"
	const suggestions = "/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh"
	const highlighting = "/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh"
	return []promptCase{
		{"starship", "bash", "starship", `eval "$(starship init bash)"`},
		{"starship", "zsh", "starship", `eval "$(starship init zsh)"`},
		{"starship", "fish", "starship", `starship init fish | source`},
		{"oh-my-posh", "bash", "oh-my-posh", `eval "$(oh-my-posh init bash)"`},
		{"oh-my-posh", "zsh", "oh-my-posh", `eval "$(oh-my-posh init zsh)"`},
		{"direnv", "bash", "direnv", `eval "$(direnv hook bash)"`},
		{"direnv", "zsh", "direnv", `eval "$(direnv hook zsh)"`},
		{"direnv", "fish", "direnv", `direnv hook fish | source`},
		{"liquidprompt", "bash", liquidprompt, ". " + liquidprompt},
		{"powerlevel9k", "zsh", powerlevel9k, ". " + powerlevel9k},
		{"autosuggestions", "zsh", suggestions, ". " + suggestions},
		{"syntax-highlighting", "zsh", highlighting, ". " + highlighting},
		{"oh-my-zsh", "zsh", "zsh", ohMyZshWidgets},
		{"vi", "bash", "bash", `set -o vi; bind '"jk": vi-movement-mode'; bind 'set enable-bracketed-paste off'`},
		{"vi", "zsh", "zsh", "bindkey -v; bindkey jk vi-cmd-mode"},
		{"vi", "fish", "fish", "set -g fish_key_bindings fish_vi_key_bindings; bind -M insert -m default jk ''"},
		{"posix", "bash", "bash", "set -o posix -u"},
	}
}

func TestPromptsAndEditors(t *testing.T) {
	t.Parallel()
	startupFiles := map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
	for _, c := range listPromptCases() {
		t.Run(c.shell+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat(c.requirement); err != nil {
				testenv.Need(t, c.requirement)
			}
			files := listHistoryFiles()
			files[startupFiles[c.shell]] = c.startupFile + "\n"
			s := openShell(t, c.shell, newHome(t, files))
			s.checkCommandTable()
			s.submit(c.shell) // the same configuration, as an inner shell
			s.checkCommandTable()
		})
	}
}
