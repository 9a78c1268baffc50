// Package testgen turns a trace into a test. It keeps the session's input and its
// assertions that passed, and before each input adds a wait for what was on the
// screen when that input was first sent. It writes no files and runs no commands.
package testgen

import (
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

// Draft is a test being written.
type Draft struct {
	Lines     []string
	Snapshots []Snapshot
	Variables []string
	Typed     []string // the command lines that a shell was given
	// TypedAhead is the number of a step whose echo may appear elsewhere on replay, or 0.
	TypedAhead int

	calls []Call // the operations in Lines
	name  string // starts the names of snapshots
}

// Snapshot is a file that the test compares with.
type Snapshot struct{ Name, Content string }

// End is the state in which the session was left.
type End struct {
	Idle, AtPrompt bool
	LastExit       *int
}

// New starts a test.
func New(name string) *Draft { return &Draft{name: name, Variables: []string{}} }

// Variable returns a new variable, to stand for a secret.
func (d *Draft) Variable(prefix, name string) script.Variable {
	unique := name
	for n := 2; slices.Contains(d.Variables, unique); n++ {
		unique = fmt.Sprintf("%s_%d", name, n)
	}
	d.Variables = append(d.Variables, unique)
	return script.Variable{Prefix: prefix, Name: unique}
}

// Add appends an operation, and reports whether it has a command line.
func (d *Draft) Add(op *protocol.Spec, args map[string]any) bool {
	line, exact := script.Format(op.Name, args)
	if exact {
		d.Lines, d.calls = append(d.Lines, line), append(d.calls, Call{op, args})
	}
	return exact
}

// Replay appends all that followed the session's start.
func (d *Draft) Replay(t *trace.Trace, end End) error {
	if t.Dropped > 0 {
		return protocol.Usagef("the session is too long to save: it no longer has its first %d steps", t.Dropped)
	}
	actions := buildActions(t)
	d.TypedAhead = findTypedAheadStep(t, actions)
	last := action{Step: trace.Step{Before: t.Last, AtPrompt: end.AtPrompt, LastExit: end.LastExit}, isInput: true, isSessionEnd: true}
	if end.Idle && d.TypedAhead == 0 {
		last.IdleMS = idleMS
	}
	actions = append(actions, last)
	w := checkWriter{Draft: d, trace: t, snapshotAt: chooseSnapshots(t, actions)}
	for i := range actions {
		a := &actions[i]
		if !a.isInput {
			w.addAssertion(a)
			continue
		}
		if command, _ := a.Args["command"].(string); a.AtPrompt {
			d.Typed = append(d.Typed, a.getText()+command)
		}
		if w.addWaitBefore(i, a); !a.isSessionEnd && !d.Add(a.op, d.replaceSecrets(a)) {
			return protocol.Usagef("a test file cannot express step %d, %s; `trace save` keeps any session", a.number, a.Line())
		}
	}
	return nil
}

// replaceSecrets returns an action's arguments, with a variable for text that was masked.
func (d *Draft) replaceSecrets(a *action) map[string]any {
	switch {
	case a.isSecret() && a.op == protocol.Fill.Spec:
		a.Args["text"] = d.Variable("", "PASSWORD")
	case a.isSecret(), a.Redacted && a.op != protocol.Fill.Spec && a.getText() != "" && strings.Trim(a.getText(), "*") == "":
		return map[string]any{"text": d.Variable("", "PASSWORD"), "secret": true}
	case a.Redacted && a.getKeys() != nil:
		a.Args["keys"] = d.replaceMaskedKeys(a.getKeys())
	case a.Redacted:
		for _, key := range []string{"text", "data", "command"} {
			if text, _ := a.Args[key].(string); strings.Contains(text, "*") {
				d.Lines = append(d.Lines, "# The variable is the whole of "+script.Quote(text))
				a.Args[key] = d.Variable("", "INPUT") // not a credential's name, which would mask all of it
			}
		}
	}
	return a.Args
}

// replaceMaskedKeys puts a variable for each run of masked keys, as a word is typed.
func (d *Draft) replaceMaskedKeys(keys []any) (shown []any) {
	inRun := false
	for _, key := range keys {
		name, _ := key.(string)
		masked := strings.Contains(name, "*")
		if !masked {
			shown = append(shown, key)
		} else if !inRun {
			shown = append(shown, d.Variable("", "SECRET"))
		}
		inRun = masked
	}
	return shown
}

func drawScreen(t *trace.Trace, id trace.ScreenID) emulator.Screen { return t.Screens[id].Draw() }
