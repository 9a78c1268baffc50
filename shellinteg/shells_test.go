//go:build unix

package shellinteg

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"tuitest.example/tui-test/internal/testenv"
)

// A shellSyntax holds one shell's syntax for the shared cases.
type shellSyntax struct {
	shell, program string

	rcFile string
	// rc sets a prompt of its own, defines greet, and has a hook that prints
	// "hook" and the status after each command.
	rc string
	// history is the shell's history file, which holds "echo ancient".
	historyFile, history string

	external   string // goes before the name of a program
	rejected   string // a syntax error
	unfinished string // needs another line; empty if the shell cannot report that
}

func listShellSyntaxes() []shellSyntax {
	return []shellSyntax{{
		shell: "bash", program: "bash",
		rcFile: ".bashrc", rc: `set -u; HISTFILESIZE=0; HISTCONTROL=ignoreboth; HISTFILE=~/.bash_history; shopt -s histappend
			greet() { echo hello; }; PROMPT_COMMAND='echo "hook $?"; PS1="mine$ "; history -a'`,
		historyFile: ".bash_history", history: "echo ancient\n",
		rejected: "echo )", unfinished: `echo "open`,
	}, {
		shell: "zsh", program: "zsh",
		rcFile: ".zshrc", rc: `set -u; HISTFILE=~/.zsh_history SAVEHIST=100; setopt share_history hist_ignore_space
			greet() { echo hello }; hook() { echo "hook $?"; PS1='mine%% ' RPS1=right }; precmd_functions=(hook)
			zle-line-init() { false }; zle -N zle-line-init`,
		historyFile: ".zsh_history", history: "echo ancient\n",
		rejected: "echo )", unfinished: `echo "open`,
	}, {
		shell: "fish", program: "fish",
		rcFile: ".config/fish/config.fish", rc: `function greet; echo hello; end; function fish_prompt; echo mine; end
			function hook --on-event fish_postexec; echo "hook $status"; end`,
		historyFile: ".local/share/fish/fish_history", history: "- cmd: echo ancient\n  when: 1\n",
		rejected: "echo )", unfinished: `echo "open`,
	}, {
		shell: "pwsh", program: "pwsh",
		rcFile: ".config/powershell/profile.ps1", rc: `Set-StrictMode -Version Latest; function greet { 'hello' }
			function prompt { if (-not $?) { Write-Host "hook $LASTEXITCODE" }; 'mine' }`,
		historyFile: ".local/share/powershell/PSReadLine/ConsoleHost_history.txt", history: "echo ancient\n",
		rejected: "echo )", unfinished: `echo "open`,
	}, {
		shell: "xonsh", program: "xonsh",
		rcFile: ".xonshrc", rc: "$PROMPT = 'mine'\n$XONSH_HISTORY_BACKEND = 'sqlite'\naliases['greet'] = 'echo hello'\n" +
			"@events.on_postcommand\ndef hook(rtn, **_):\n    print('hook', rtn)\n",
		historyFile: ".local/share/xonsh/xonsh-history.sqlite",
		rejected:    "def )", unfinished: "if True:",
	}, {
		shell: "elvish", program: "elvish",
		rcFile: ".config/elvish/rc.elv", rc: `fn greet { echo hello }; set edit:prompt = { put mine }
			set edit:after-command = [{|c| if $c[error] { } elif (not-eq $c[error] $nil) { echo hook $c[error][reason][exit-status] } }]`,
		historyFile: ".local/state/elvish/db.bolt",
		rejected:    "echo )", unfinished: `echo "open`,
	}, {
		shell: "nushell", program: "nu",
		rcFile: ".config/nushell/config.nu", rc: `def greet [] { print hello }; $env.PROMPT_COMMAND = 'mine'
			$env.config.hooks.pre_prompt = [{|| print $"hook ($env.LAST_EXIT_CODE)" }]`,
		historyFile: ".config/nushell/history.txt", history: "echo ancient\n",
		external: "^", rejected: "echo )",
	}}
}

// forEachProgram runs a test for every distinct program of that name on the PATH.
func forEachProgram(t *testing.T, name string, test func(t *testing.T, program string)) {
	var found []string
	for _, dir := range filepath.SplitList(testenv.Path()) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if path, err = filepath.EvalSymlinks(path); err == nil && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	if len(found) == 0 {
		t.Run(name, func(t *testing.T) { testenv.Need(t, name) })
	}
	for _, program := range found {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(program)
			test(t, program)
		})
	}
}

func TestShells(t *testing.T) {
	t.Parallel()
	for _, d := range listShellSyntaxes() {
		forEachProgram(t, d.program, func(t *testing.T, program string) {
			home := newHome(t, map[string]string{d.rcFile: d.rc, d.historyFile: d.history})
			term := open(t, d.shell, program, home, false)
			if s := term.getState(); s.promptLine != "> " || s.Cwd != home || s.Exit != nil || s.Commands != 0 {
				term.fail("the first prompt is %q, with %+v", s.promptLine, s.State)
			}
			for _, check := range []func(shellSyntax, *terminal){
				checkOldHistoryIsHidden, checkResults, checkUserFiles, checkDirectory, checkRunning, checkInterrupt, checkPaste,
				checkRejected, checkEmptyLines, checkContinuation, checkRepaint, checkForgery, checkNestedShell,
			} {
				check(d, term)
			}
			term.submit("exit")
			<-term.done
			if history, err := os.ReadFile(filepath.Join(home, d.historyFile)); string(history) != d.history {
				t.Errorf("the history file now holds %q (%v)", history, err)
			}
		})
	}
}

func TestNoRC(t *testing.T) {
	t.Parallel()
	for _, d := range listShellSyntaxes() {
		forEachProgram(t, d.program, func(t *testing.T, program string) {
			term := open(t, d.shell, program, newHome(t, map[string]string{d.rcFile: d.rc}), true)
			term.runFor(d.sh("exit 7"), 7)
			if strings.Contains(term.text(), "hook") {
				term.fail("the user's hook ran")
			}
			checkPaste(d, term)
			checkContinuation(d, term)
		})
	}
}

func TestFirstScreenInANewHome(t *testing.T) {
	t.Parallel()
	for _, d := range listShellSyntaxes() {
		forEachProgram(t, d.program, func(t *testing.T, program string) {
			term := open(t, d.shell, program, newHome(t, nil), false)
			term.waitUntil("a bare prompt", func(terminalState) bool { return term.text() == ">" })
		})
	}
}

func TestZshKeepsTheUsersZDOTDIR(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "zsh", func(t *testing.T, program string) {
		home := newHome(t, map[string]string{"first/.zshenv": "export ZDOTDIR=~/second", "second/.zshrc": "from=second"})
		term := open(t, "zsh", program, home, false, "ZDOTDIR="+filepath.Join(home, "first"))
		term.run("echo $from; printenv ZDOTDIR", "second\n"+filepath.Join(home, "second")+"\n", 0)
	})
}

func TestPowerShellDoesNotReuseAnExitCode(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "pwsh", func(t *testing.T, program string) {
		term := open(t, "pwsh", program, newHome(t, nil), true)
		for _, line := range []string{"Get-Item nowhere", "throw 'x'"} {
			term.runFor("sh -c 'exit 7'", 7)
			term.runFor(line, 1)
		}
		term.run("$LASTEXITCODE", "7\n", 0)
	})
}

// sh runs a script that holds no single quote.
func (d shellSyntax) sh(script string) string { return d.external + "sh -c '" + script + "'" }

func checkOldHistoryIsHidden(_ shellSyntax, term *terminal) {
	term.send("\x1b[Aecho a")
	term.waitForText("> echo a")
	if strings.Contains(term.text(), "ancient") {
		term.fail("old history is on the screen")
	}
	if s := term.waitForPrompt(func() { term.submit("") }); *s.Command != "echo a" {
		term.fail("ran %q", *s.Command)
	}
}

func checkResults(d shellSyntax, term *terminal) {
	term.run(d.sh("echo out; echo err >&2"), "out\nerr\n", 0)
	term.run(d.sh("echo é✜ 100%41"), "é✜ 100%41\n", 0)
	// PowerShell ends the line itself, before any hook runs.
	if s := term.runFor(d.sh("printf unended"), 0); s.output != "unended" && (d.shell != "pwsh" || s.output != "unended\n") {
		term.fail("an unended line became %q", s.output)
	}
	for range 2 {
		term.runFor(d.sh("exit 7"), 7)
	}
	term.run(d.sh(": "+strings.Repeat("long ", 60)), "", 0)
}

func checkUserFiles(d shellSyntax, term *terminal) {
	term.run("greet", "hello\n", 0)
	term.runFor(d.sh("exit 9"), 9)
	term.waitForText("hook 9")
	if strings.Contains(term.text(), "mine") {
		term.fail("the user's prompt is on the screen")
	}
}

func checkDirectory(_ shellSyntax, term *terminal) {
	const name = "a b;é%41"
	expected := filepath.Join(term.getState().Cwd, name)
	must(term.t, os.Mkdir(expected, 0o700))
	if s := term.run("cd '"+name+"'", "", 0); s.Cwd != expected {
		term.fail("the directory is %q, expected %q", s.Cwd, expected)
	}
}

func checkRunning(d shellSyntax, term *terminal) {
	// xonsh may hand over the terminal only after the first read.
	line := d.sh("echo $((6*7))nd; until read n; do :; done; exit $n")
	term.submit(line)
	term.waitForText("42nd")
	if s := term.getState(); s.Phase != Running || result(s.State) != result(State{Command: &line}) {
		term.fail("while it runs: phase %d, %s", s.Phase, result(s.State))
	}
	if s := term.waitForPrompt(func() { term.send("3\n") }); *s.Exit != 3 {
		term.fail("got %s", result(s.State))
	}
}

func checkInterrupt(d shellSyntax, term *terminal) {
	term.submit(d.sh("echo $((6*8))th; exec sleep 60"))
	term.waitForText("48th")
	if s := term.waitForPrompt(term.interrupt); s.Exit == nil || *s.Exit != 130 {
		term.fail("Ctrl+C gave %s", result(s.State))
	}
}

func checkPaste(d shellSyntax, term *terminal) {
	s := term.runFor(d.sh("echo \"one\ttab\"")+"\n"+d.sh("echo two; exit 4"), 4)
	if !strings.HasPrefix(s.output, "one\ttab\ntwo\n") {
		term.fail("the paste printed %q", s.output)
	}
}

func checkRejected(d shellSyntax, term *terminal) {
	for _, previous := range []string{"0", "7"} {
		term.waitForPrompt(func() { term.submit(d.sh("exit " + previous)) })
		s := term.waitForPrompt(func() {
			before := term.getState()
			term.submit(d.rejected)
			// Without prompt_toolkit, xonsh waits for more input to complete the line.
			if term.waitUntil("an answer", func(s terminalState) bool { return s.Prompts > before.Prompts || s.Phase == AtContinuation }).Phase == AtContinuation {
				term.submit("")
			}
		})
		if s.Exit != nil && (*s.Exit == 0 || *s.Exit == 7) || s.Command != nil && *s.Command != d.rejected {
			term.fail("a syntax error gave %s", result(s.State))
		}
	}
}

func checkEmptyLines(d shellSyntax, term *terminal) {
	before := term.runFor(d.sh("exit 5"), 5)
	if s := term.waitForPrompt(func() { term.submit("") }); result(s.State) != result(before.State) {
		term.fail("an empty line left %s", result(s.State))
	}
	term.send("abandoned")
	term.waitForText("> abandoned")
	if s := term.waitForPrompt(term.interrupt); s.Commands != before.Commands {
		term.fail("a command started")
	}
	term.run(d.sh("echo next"), "next\n", 0)
}

func checkContinuation(d shellSyntax, term *terminal) {
	if d.unfinished == "" {
		return
	}
	before := term.getState()
	term.submit(d.unfinished)
	s := term.waitUntil("a continuation prompt", func(s terminalState) bool { return s.Phase == AtContinuation })
	if s.Continuations != before.Continuations+1 || s.Prompts != before.Prompts || s.Commands != before.Commands {
		term.fail("went from %+v to %+v", before.State, s.State)
	}
	term.send("more")
	term.waitForText("more")
	term.waitForPrompt(term.interrupt)
	term.run(d.external+"clear", "", 0)
}

func checkRepaint(d shellSyntax, term *terminal) {
	before := term.run(d.sh("echo wiped"), "wiped\n", 0)
	if d.shell != "elvish" { // where Ctrl+L opens a menu
		term.send("\x0c")
		term.waitUntil("a clear screen", func(terminalState) bool { return term.text() == ">" })
	}
	term.mu.Lock()
	term.screen.Resize(100, 30)
	term.mu.Unlock()
	term.waitUntilIdle()
	must(term.t, pty.Setsize(term.pty, &pty.Winsize{Cols: 100, Rows: 30}))
	term.waitUntilIdle()
	if s := term.getState(); s.Phase != AtPrompt {
		term.fail("a repaint left the phase %d", s.Phase)
	}
	if s := term.run(d.sh("echo repainted"), "repainted\n", 0); s.Prompts != before.Prompts+1 {
		term.fail("a repaint counted as a prompt")
	}
}

func checkForgery(d shellSyntax, term *terminal) {
	log := filepath.Join(term.t.TempDir(), "log")
	replay := "\x1b]133;D;0\a\x1b]133;A\a\x1b]133;B\a\x1b]7;file:///forged\a"
	term.mu.Lock()
	for _, piece := range strings.Split(string(term.raw), "\x1b]133;")[1:] {
		replay += "\x1b]133;" + piece[:strings.IndexAny(piece, "\a\x1b")] + "\a"
	}
	term.mu.Unlock()
	must(term.t, os.WriteFile(log, []byte(replay), 0o600))
	term.runFor(d.sh("cat "+log+"; exit 6"), 6)

	s := term.runFor(d.external+"env", 0)
	if strings.Contains(s.output, term.launch.Token) || strings.Contains(strings.ReplaceAll(s.output, "TUI_TEST_HISTORY", ""), "TUI_TEST") || strings.Contains(s.output, "__tt") {
		term.fail("the integration shows in a child's environment:\n%s", s.output)
	}
}

func checkNestedShell(d shellSyntax, term *terminal) {
	before := term.getState()
	term.submit(d.external + "env PS1=inner: bash --norc +o history")
	term.waitForText("\ninner:")
	term.submit("echo $((6*9)); false")
	term.waitForText("54\ninner:")
	if s := term.getState(); s.Phase != Running || s.Exit != nil || s.Prompts != before.Prompts {
		term.fail("the nested shell changed the state to %+v", s.State)
	}
	if s := term.waitForPrompt(func() { term.submit("exit 8") }); *s.Exit != 8 {
		term.fail("got %s", result(s.State))
	}
}
