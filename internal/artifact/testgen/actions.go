package testgen

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/protocol"
)

// action is a line of the test. Its Step is the first of those that it stands for.
type action struct {
	trace.Step
	op           *protocol.Spec
	number       int
	isInput      bool
	isRawInput   bool // it was sent as raw bytes, as an attached user's keys are
	isSessionEnd bool // it is only the end of the session
}

func (a *action) isSecret() bool { return a.Args["secret"] == true }

func (a *action) getText() string {
	text, _ := a.Args["text"].(string)
	return text
}

func (a *action) getKeys() []any {
	keys, _ := a.Args["keys"].([]any)
	return keys
}

// buildActions merges a trace's steps into the lines of a test.
func buildActions(t *trace.Trace) (actions []action) {
	for i, step := range t.Steps {
		a := action{Step: step, op: protocol.Lookup(step.Operation), number: t.Number(i)}
		a.Args, a.isInput = maps.Clone(step.Args), a.op.Group == protocol.GroupInput
		switch {
		case a.op == protocol.Exec.Spec && step.Details != nil && step.Before != step.After && step.AtPrompt:
			a.op, a.Args = protocol.Submit.Spec, map[string]any{"text": step.Args["command"]} // it failed, but had been sent
		case step.Error != "":
			continue
		case a.isSecret() && step.Enter:
			a.op = protocol.Submit.Spec
		case a.isSecret() && a.op != protocol.Paste.Spec && a.op != protocol.Fill.Spec:
			a.op = protocol.Type.Spec
		case a.isInput, a.op.Group == protocol.GroupWait, a.op.Group == protocol.GroupExpect, a.op == protocol.Mark.Spec, a.op == protocol.Scroll.Spec:
		default:
			continue
		}
		if step.ScreenAtInput != nil { // the engine waited for the program to be ready
			a.Before, a.IdleMS = *step.ScreenAtInput, drawnMS
		}
		a.restoreBytes()
		for _, part := range a.decode(t) {
			if len(actions) == 0 || !actions[len(actions)-1].mergeNext(&part) {
				actions = append(actions, part)
			}
		}
	}
	return actions
}

// restoreBytes puts text that is not UTF-8 back where a command line has it.
func (a *action) restoreBytes() {
	encoded, _ := a.Args["bytes"].(string)
	if data, err := base64.StdEncoding.DecodeString(encoded); err == nil && encoded != "" {
		delete(a.Args, "bytes")
		if a.op == protocol.Write.Spec {
			a.Args["data"] = string(data)
		} else {
			a.Args["text"] = string(data)
		}
	}
}

// decode turns a write into the text and keys that send the same bytes, if there are such.
func (a action) decode(t *trace.Trace) (parts []action) {
	data, _ := a.Args["data"].(string)
	if a.op != protocol.Write.Spec || !utf8.ValidString(data) {
		return []action{a}
	}
	for data != "" {
		part := a
		part.isRawInput, part.Redacted = true, false
		if len(parts) > 0 {
			part.IdleMS = 0
		}
		n := strings.IndexFunc(data+"\x00", unicode.IsControl)
		if n > 0 {
			part.op, part.Args, part.Redacted = protocol.Type.Spec, map[string]any{"text": data[:n]}, a.Redacted
		} else if name, size := decodeKey(data, drawScreen(t, a.Before).State().Modes); size > 0 {
			part.op, part.Args, n = protocol.KeyPress.Spec, map[string]any{"keys": []any{name}}, size
		} else {
			return []action{a}
		}
		parts, data = append(parts, part), data[n:]
	}
	return parts
}

// decodeKey names the key that some input starts with, and returns its length or 0.
// Escape counts only at the end, as elsewhere it starts some other sequence.
func decodeKey(data string, modes emulator.Modes) (name string, size int) {
	names := strings.Fields("Enter Tab Backspace Up Down Left Right Home End PageUp PageDown Delete Insert Shift+Tab Escape")
	for i := range 12 {
		names = append(names, fmt.Sprint("F", i+1))
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		names = append(names, "Ctrl+"+string(letter))
	}
	parsed, _ := keys.ParseKeys(names) // they are all names
	for i, key := range parsed {
		sent := string(key.Encode(keys.Press, modes))
		if sent != "" && strings.HasPrefix(data, sent) && (sent != "\x1b" || data == sent) {
			return names[i], len(sent)
		}
	}
	return "", 0
}

// mergeNext takes the next action into this one, if one line can express both.
func (a *action) mergeNext(next *action) bool {
	typing, isKey := a.op == protocol.Type.Spec, next.op == protocol.KeyPress.Spec && len(next.getKeys()) == 1
	switch {
	case typing && a.isSecret() && next.isSecret() && next.op != protocol.Paste.Spec && next.op != protocol.Fill.Spec:
		a.op = next.op
	case typing && isKey && next.getKeys()[0] == "Enter" && (a.isSecret() || a.isRawInput):
		a.op = protocol.Submit.Spec
	case typing && a.isSecret() && isKey && next.getKeys()[0] == "Backspace":
	case !a.isRawInput || !next.isRawInput || a.AtPrompt != next.AtPrompt:
		return false
	case typing && next.op == protocol.Type.Spec && (a.AtPrompt || next.IdleMS < pauseMS):
		a.Args["text"], a.Redacted = a.getText()+next.getText(), a.Redacted || next.Redacted
	case a.op == protocol.KeyPress.Spec && isKey && a.getKeys()[0] == next.getKeys()[0] && a.getKeys()[0] != "Enter":
		a.Args["keys"] = append(a.getKeys(), next.getKeys()...)
	default:
		return false
	}
	return true
}

// entersLine reports whether the action may have made a shell run something.
func (a *action) entersLine() bool {
	data, _ := a.Args["data"].(string)
	return a.op == protocol.Submit.Spec || strings.ContainsAny(a.getText()+data, "\r\n") ||
		slices.ContainsFunc(a.getKeys(), func(key any) bool { return strings.EqualFold(fmt.Sprint(key), "enter") })
}
