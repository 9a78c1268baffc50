package mcp

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"tuitest.example/tui-test/protocol"
)

var keyCount = flag.Int("keys", 15, "how many keys to press in each program when looking for a stale answer")

func TestAnswersAreNeverStale(t *testing.T) {
	for _, program := range []string{"ink-app", "textual-app", "bubbletea-list"} {
		t.Run(program, func(t *testing.T) {
			a := newAgent(t, protocol.MCPArgs{}, program)
			a.call("open", `{"timeout":60000,"command":"`+program+`"}`, `count: 0`)
			for n := 1; n <= *keyCount; n++ {
				if actual := a.act(`{"press":"+"}`, ``); !strings.Contains(actual, fmt.Sprint("count: ", n)) {
					t.Errorf("key %d gave:\n%s", n, actual)
				}
			}
		})
	}
}

func TestSelectionShows(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "ink-app", "bubbletea-list")
	a.call("open", `{"timeout":60000,"command":"ink-app"}`, `«inverse»build(.|\n)*«dim»chose nothing`)
	a.act(`{"press":"Down"}`, `\A1\|│build +│\n2\|│«inverse»test«/» +│\n\[`)
	a.call("open", `{"timeout":60000,"command":"bubbletea-list","restart":true}`, `apple`)
	a.act(`{"press":"Down"}`, `\A\d+\|  apple\n\d+\|│ «#\w+»banana\n\[`)
}

// Each task below is done as it would be by someone who sees only the answers.

func (a *agent) prepare(script string) {
	setUp := exec.Command("bash", "-ec", "git init -q; git config user.name t; git config user.email t@example.com\n"+script)
	setUp.Dir, setUp.Env = a.dir, a.server.opts.Terminal.Env
	if out, err := setUp.CombinedOutput(); err != nil {
		a.Fatalf("%v: %s", err, out)
	}
}

func (a *agent) checkCost(maxBytes int) {
	if a.Logf("%d calls, %d bytes", a.calls, a.bytes); a.bytes > maxBytes {
		a.Errorf("that is over %d bytes", maxBytes)
	}
}

func TestTaskMergeConflict(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "git", "vim")
	a.prepare(`printf 'name\n10\nend\n' >c; git add c; git commit -qm base; git checkout -qb slow
		printf 'name\n30\nend\n' >c; git commit -qam slow; git checkout -q -; printf 'name\n5\nend\n' >c; git commit -qam fast`)
	a.act(`{"submit":"git merge slow"},{"submit":"vim c"}`, `step 1: exit code 1\n(.|\n)*^1\|<<<<<<< HEAD`)
	a.act(`{"submit":":6d|2,4d"},{"submit":":wq"},{"submit":"git commit -qam merged && cat c"}`, `^exit code 0\nname\n30\nend\n`)
	a.checkCost(2000)
}

func TestTaskReword(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "git", "vim")
	a.prepare(`for m in one 'Fix a lexer' three; do echo "$m" >>f; git add f; git commit -qm "$m"; done`)
	a.act(`{"submit":"git rebase -i HEAD~2"}`, `^0\|.*pick.*Fix a lexer`)
	a.act(`{"type":"cwreword"},{"press":"Escape"},{"submit":":wq"}`, `COMMIT_EDITMSG`)
	a.act(`{"submit":":1s/a lexer/the lexer/"},{"submit":":wq"},{"submit":"git --no-pager log --format=%s"}`, `^three\nFix the lexer\none\n`)
	a.checkCost(5000)
}

func TestTaskDebugger(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "python3")
	a.write("bug.py", "def mean(xs):\n    total = sum(xs[1:])\n    return total / len(xs)\n\nprint(mean([2, 4, 6]))\n")
	a.call("open", `{"timeout":60000,"command":"python3 -m pdb bug.py"}`, `\(Pdb\)`)
	a.act(`{"submit":"b 3"},{"submit":"c"},{"submit":"p total, xs"}`, `\(10, \[2, 4, 6\]\)`)
	a.act(`{"submit":"total = sum(xs)"},{"submit":"c"}`, `\|4\.0$`)
	a.checkCost(2000)
}

func TestTaskPassword(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "python3")
	a.write("login.py", "import getpass\nprint('welcome' if getpass.getpass() == 's3cret!' else 'denied')\n")
	a.act(`{"submit":"python3 login.py"}`, `waiting for a password`)
	a.act(`{"submit":"s3cret!"}`, `\Aexit code 0\nPassword: *\nwelcome\n`)
	if a.checkCost(1000); strings.Contains(a.call("read", `{"what":"steps"}`, `login.py`), "s3cret") {
		t.Error("the password is among the steps")
	}
}

func TestTaskSortHtop(t *testing.T) {
	a := newAgent(t, protocol.MCPArgs{}, "htop")
	a.call("open", `{"timeout":60000,"command":"htop --readonly"}`, `CPU%▽`)
	a.act(`{"click":"MEM%"}`, `MEM%▽`)
	a.checkCost(10000)
}
