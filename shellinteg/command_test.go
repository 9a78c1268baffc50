//go:build unix

package shellinteg

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// editorCase is a configuration that would alter a typed command.
type editorCase struct {
	name, shell string
	files       map[string]string
	env         []string
}

func editorCases() []editorCase {
	const inputrc = "set editing-mode vi\nset enable-bracketed-paste off\n\"jk\": vi-movement-mode\n\"\\C-m\": \" altered\\C-j\"\n"
	const zshWidgets = `bindkey -v; bindkey jk vi-cmd-mode; setopt correct_all
		autoload -Uz bracketed-paste-magic url-quote-magic; zle -N bracketed-paste bracketed-paste-magic; zle -N self-insert url-quote-magic
		alter() { BUFFER+=' altered'; zle .accept-line }; zle -N accept-line alter
		finish() { BUFFER=${BUFFER/dijkstra/altered} }; zle -N zle-line-finish finish`
	const fishBindings = `set -g fish_key_bindings fish_vi_key_bindings; abbr -a true false
		function fish_user_key_bindings; bind -M insert -m default j k ''; bind -M insert \r 'commandline -i " altered"' execute; end`
	return []editorCase{
		{"vi mode", "bash", map[string]string{".inputrc": inputrc}, nil},
		{"no paste", "bash", map[string]string{".inputrc": inputrc, ".bashrc": "__tt_version=302 __tt_ps0= __tt_scratch="}, nil},
		{"no editor", "bash", map[string]string{".bashrc": "set +o emacs"}, nil},
		{"POSIX option", "bash", map[string]string{".bashrc": "set -o posix -u"}, nil},
		{"POSIX variable", "bash", nil, []string{"POSIXLY_CORRECT=1"}},
		{"missing locale", "bash", nil, []string{"LANG=xx_XX.UTF-8"}},
		{"C locale", "bash", nil, []string{"LC_ALL=C"}},
		{"widgets", "zsh", map[string]string{".zshrc": zshWidgets}, nil},
		{"no paste", "zsh", map[string]string{".zshrc": "unset zle_bracketed_paste; zle-line-init() { zle -K vicmd }; zle -N zle-line-init"}, nil},
		{"no editor", "zsh", map[string]string{".zshrc": "unsetopt zle"}, nil},
		{"sh options", "zsh", map[string]string{".zshrc": "emulate sh; setopt no_unset; PS1='> '; readonly PS1"}, nil},
		{"captured output", "zsh", map[string]string{".zshrc": "exec </dev/null >~/captured 2>&1; unsetopt prompt_cr prompt_sp"}, nil},
		{"missing locale", "zsh", nil, []string{"LANG=xx_XX.UTF-8"}},
		{"C locale", "zsh", nil, []string{"LC_ALL=C"}},
		{"bindings", "fish", map[string]string{".config/fish/config.fish": fishBindings}, nil},
		{"missing locale", "fish", nil, []string{"LANG=xx_XX.UTF-8"}},
	}
}

func TestCommandsRunExactly(t *testing.T) {
	t.Parallel()
	for _, c := range editorCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			forEachProgram(t, c.shell, func(t *testing.T, program string) {
				home := newHome(t, c.files)
				term := open(t, c.shell, program, home, false, c.env...)
				term.run("true", "", 0)
				term.run("echo dijkstra", "dijkstra\n", 0)
				term.run("echo http://host/a;echo b", "http://host/a\nb\n", 0)
				term.run("echo café", "café\n", 0)
				term.run("echo 'one\ttab'\nsh -c 'echo two >&2; exit 4'", "one\ttab\ntwo\n", 4)
				for _, content := range []string{"\x03\x04\r\x1b[201~\x7f\xff\\n", "a\n~.\n~~", strings.Repeat("long ", 1200)} {
					term.run("printf %s '"+content+"' >saved", "", 0)
					if actual, err := os.ReadFile(filepath.Join(home, "saved")); string(actual) != content {
						t.Errorf("saved %.80q, expected %.80q (%v)", actual, content, err)
					}
				}
			})
		})
	}
}

func TestReadOnlyPromptVariableIsReported(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		for _, name := range []string{"PROMPT_COMMAND", "PS1"} {
			if actual := openBash(t, program, "readonly "+name).getState().ReadOnlyVariable; actual != name {
				t.Errorf("reported %q, expected %q", actual, name)
			}
		}
		term := openBash(t, program, "")
		term.run("readonly PROMPT_COMMAND PS0 PS1 PS2 HISTCONTROL", "", 0)
		term.run("echo tracked; false", "tracked\n", 1)
	})
}
