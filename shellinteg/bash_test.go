//go:build unix

package shellinteg

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// isBashOlderThan takes a version as major*100 + minor.
func isBashOlderThan(program string, version int) bool {
	return exec.Command(program, "-c", fmt.Sprintf("((BASH_VERSINFO[0]*100 + BASH_VERSINFO[1] < %d))", version)).Run() == nil
}

func openBash(t *testing.T, program, rc string) *terminal {
	t.Helper()
	return open(t, "bash", program, newHome(t, map[string]string{".bashrc": rc}), false)
}

func checkCompoundCommands(term *terminal) {
	term.run("(echo sub; exit 7)", "sub\n", 7)
	term.run("{ echo hidden; } >/dev/null", "", 0)
	term.run("echo a | (cat; exit 2)", "a\n", 2)
	term.run("for i in 1 2; do echo $i; done", "1\n2\n", 0)
	term.run(" echo é last", "é last\n", 0)
	term.run("echo $_", "last\n", 0)
}

func TestBashLeavesTheShellAsItWas(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		term := openBash(t, program, "")
		checkCompoundCommands(term)
		term.run("[[ ab =~ (b) ]] # é", "", 0)
		term.run("echo ${BASH_REMATCH[1]}; trap -p DEBUG", "b\n", 0)
		term.run("true | false", "", 1)
		term.run("echo $? ${PIPESTATUS[*]}", "1 0 1\n", 0)
		term.run("set -Ceux; IFS=:", "+ IFS=:\n", 0)
		term.run("! true", "+ true\n", 1)
		term.run("set +ex", "+ set +ex\n", 0)
		term.run("history -c", "", 0)
		term.run("echo still", "still\n", 0)
	})
}

// Before 4.4 there is no PS0. A newer bash takes that path if told it is old.
func TestBashWithoutPS0(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		term := openBash(t, program, "__tt_version=302 __tt_ps0= __tt_scratch=")
		checkCompoundCommands(term)
		d := listShellSyntaxes()[0]
		for _, check := range []func(shellSyntax, *terminal){checkResults, checkRunning, checkPaste, checkRejected, checkEmptyLines, checkContinuation} {
			check(d, term)
		}
	})
}

// Old versions, such as macOS's, join an array with IFS only inside quotes, even
// in an assignment. Spaces for the newlines would be a syntax error in our hooks.
func TestBashJoinsArraysInQuotes(t *testing.T) {
	script, err := os.ReadFile("scripts/bash/hooks.bash")
	if bare := regexp.MustCompile(`(?m)^[^"\n]*\$\{\w+\[\*]}.*`).FindAll(script, -1); err != nil || bare != nil {
		t.Errorf("%q, %v", bare, err)
	}
}

func TestBashHooks(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		rc := `trap 'last=$BASH_COMMAND' DEBUG; PROMPT_COMMAND=('echo "one $?"' 'echo "two $?"')`
		term := openBash(t, program, rc)
		term.run("(exit 7)", "", 7)
		term.waitForText("one 7")
		changes := []string{`PROMPT_COMMAND="true;$PROMPT_COMMAND"`, `PROMPT_COMMAND+=$'\ntrue'`}
		if !isBashOlderThan(program, 501) {
			term.waitForText("one 7\ntwo 7")
			changes = append(changes, "PROMPT_COMMAND=true; PS1=mine", "PROMPT_COMMAND=(true)", "set -u; unset PROMPT_COMMAND")
		}
		term.run(`echo "$last"`, "echo \"$last\"\n", 0)
		for _, change := range changes {
			term.waitForPrompt(func() { term.submit(change + "; false") })
			if s := term.getState(); s.Exit == nil || *s.Exit != 1 {
				term.fail("%s gave %s", change, result(s.State))
			}
			term.run("(exit 3)", "", 3)
		}
	})
}

// preexecRC treats the shell as bash-preexec does. At the first prompt it takes
// the DEBUG trap and puts its hooks around the others. The first command after
// its last hook, which works only at the top level, is taken for the user's.
const preexecRC = `
PROMPT_COMMAND='count=$((count + 1))'
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)) || PROMPT_COMMAND+=(true)
PROMPT_COMMAND+=$'\nsetup'

__bp_interactive_mode() { [[ $1 != force && ${#FUNCNAME[@]} -gt 1 ]] || armed=1; }
on_debug() {
	[[ $armed ]] || return 0
	armed=
	[[ ${PROMPT_COMMAND[*]} == *"$BASH_COMMAND"* ]] || log+="<$BASH_COMMAND>"
}
on_prompt() {
	log+=$?
	[[ -z $insistent ]] || move_to_front
}
move_to_front() {
	local i
	for i in "${!PROMPT_COMMAND[@]}"; do PROMPT_COMMAND[i]=${PROMPT_COMMAND[i]//on_prompt/:}; done
	PROMPT_COMMAND=on_prompt$'\n'$PROMPT_COMMAND
}
setup() {
	trap on_debug DEBUG
	PROMPT_COMMAND=${PROMPT_COMMAND//$'\nsetup'/}
	move_to_front
	PROMPT_COMMAND[${#PROMPT_COMMAND[@]} > 1 ? 100 : 0]+=$'\n__bp_interactive_mode'
}
declare -ft setup
`

func TestBashPreexec(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		// Since 0.7 it moves its first hook back to the front at every prompt.
		for _, version := range []string{"insistent=", "insistent=1"} {
			term := openBash(t, program, version+preexecRC)
			term.run("false", "", 1)
			term.waitForPrompt(func() { term.submit("") })
			term.run("/bin/echo x", "x\n", 0)
			term.run("echo $count $log", "4 <false>11</bin/echo x>0<echo $count $log>\n", 0)
			term.run(`printf '%s\n' "${PROMPT_COMMAND[@]}" | grep -c __tt_end`, "1\n", 0)
		}
	})
}

func TestBashPastedHeredoc(t *testing.T) {
	t.Parallel()
	forEachProgram(t, "bash", func(t *testing.T, program string) {
		term := openBash(t, program, "")
		body := strings.Repeat("\ta\tb é \x1b[m%41;\n\n", 75)
		term.run("cat >file <<'EOF'\n"+body+"EOF\nfalse", "", 1)
		if saved, err := os.ReadFile(filepath.Join(term.getState().Cwd, "file")); string(saved) != body {
			t.Errorf("saved %q (%v)", saved, err)
		}
	})
}

func TestHistoryExpansionIsDisabled(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		forEachProgram(t, shell, func(t *testing.T, program string) {
			term := open(t, shell, program, newHome(t, nil), false)
			term.run(`echo "a!zz" !!`, "a!zz !!\n", 0)
		})
	}
}

func BenchmarkCommand(b *testing.B) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		b.Run(shell, func(b *testing.B) {
			term := open(b, shell, shell, newHome(b, nil), false)
			for b.Loop() {
				term.waitForPrompt(func() { term.submit("true") })
			}
		})
	}
}
