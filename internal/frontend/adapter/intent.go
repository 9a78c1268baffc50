package adapter

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// keyIntent is available even if the plugin does not define it.
const keyIntent = "key"

const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

// taggedValue is an action or a matcher, as a plugin or a client writes it.
type taggedValue = protocol.AdapterMatcher

// decodeValue reads a tagged value into the type that its tag calls for.
func decodeValue[T any](t taggedValue, expected string) (value T, err error) {
	text, _ := protocol.Marshal(t.Value) // it came from JSON
	if t.Value == nil || protocol.UnmarshalStrict(text, &value) != nil {
		err = protocol.Usagef("%s takes %s, not %.100s", t.Type, expected, text)
	}
	return value, err
}

// action is one step of an intent: an operation, a wait or a transcript marker.
type action struct {
	op     *protocol.Spec
	args   any
	until  condition
	marker *string
}

// script is an intent's actions, which are all validated before any runs.
type script struct {
	actions    []action
	lastIntent *string
}

func (ad *adapter) plan(c protocol.PluginCall) (script, error) {
	var given struct {
		Actions    []taggedValue
		LastIntent *string `json:"last_intent"`
	}
	intents, _ := ad.listExports()
	if c.Intent == keyIntent && !ad.has(keyIntent) {
		given.Actions = []taggedValue{{Type: "key", Value: c.Params["key"]}}
	} else if err := ad.callExport(c, "intent", intents, &given); err != nil {
		return script{}, err
	}
	if given.Actions == nil && given.LastIntent == nil {
		return script{}, ad.wrapError(c.Intent, errors.New("it must return {actions = {...}}"))
	}
	s := script{lastIntent: given.LastIntent}
	for _, t := range given.Actions {
		a, needs, err := ad.compileAction(t)
		if err != nil {
			return s, ad.wrapError(c.Intent, err)
		}
		if err := ad.allows(needs); err != nil {
			return s, err
		}
		s.actions = append(s.actions, a)
	}
	return s, nil
}

func (ad *adapter) compileAction(t taggedValue) (a action, needs string, err error) {
	press := func(key string) action {
		return action{op: protocol.KeyPress.Spec, args: &protocol.KeyArgs{Keys: []string{key}}}
	}
	text, err := decodeValue[string](t, "a string")
	if ad.isPtywright && (t.Type == "text" || t.Type == "paste") {
		t.Type = "write"
	}
	switch t.Type {
	case "text":
		return action{op: protocol.Type.Spec, args: &protocol.TypeArgs{Text: text}}, mayWrite, err
	case "submit":
		return action{op: protocol.Submit.Spec, args: &protocol.TypeArgs{Text: text}}, mayWrite, err
	case "paste":
		return action{op: protocol.Paste.Spec, args: &protocol.PasteArgs{Text: text}}, mayWrite, err
	case "write":
		return action{op: protocol.Write.Spec, args: &protocol.WriteArgs{Data: text}}, mayWrite, err
	case "bracketed_paste":
		if strings.Contains(text, pasteEnd) {
			err = errors.New("bracketed_paste: the text contains the sequence that ends a paste")
		}
		return action{op: protocol.Write.Spec, args: &protocol.WriteArgs{Data: pasteStart + text + pasteEnd}}, mayWrite, err
	case "mark_transcript":
		mark, err := decodeValue[struct{ Label string }](t, "{label}")
		return action{marker: &mark.Label}, mayWrite, err
	case "key":
		return press(normalizeKeyName(text)), mayWrite, err
	case "interrupt":
		return press("Ctrl+C"), mayWrite, nil
	case "eof":
		return press("Ctrl+D"), mayWrite, nil
	case "signal":
		return action{op: protocol.Signal.Spec, args: &protocol.SignalArgs{Name: strings.Replace(strings.ToUpper(text), "USER", "USR", 1)}}, mayKill, err
	case "kill":
		return action{op: protocol.Kill.Spec, args: &protocol.None{}}, mayKill, nil
	case "resize":
		size, err := decodeValue[struct {
			protocol.ResizeArgs
			PixelWidth  int `json:"pixel_width"` // both are ignored
			PixelHeight int `json:"pixel_height"`
		}](t, "{cols, rows}")
		return action{op: protocol.Resize.Spec, args: &size.ResizeArgs}, mayResize, err
	case "wait":
		matcher, err := decodeValue[taggedValue](t, "a matcher")
		if err == nil {
			a.until, err = ad.compile(matcher)
		}
		return a, mayWait, err
	}
	return a, "", fmt.Errorf("there is no action '%s'", t.Type)
}

// perform runs a script. It calls beforeInput before the first operation.
func (w *waiter) perform(ctx context.Context, s script, beforeInput func() error) error {
	for _, a := range s.actions {
		var err error
		switch {
		case a.until != nil:
			_, err = a.until(ctx, w)
		case a.marker != nil:
			err = w.markTranscript(ctx, *a.marker)
		case w.hasSentInput:
			_, err = w.settle(ctx, w.getRemainingTime())
		default:
			err = beforeInput()
		}
		if err == nil && a.op != nil {
			err = w.act(ctx, a)
		}
		if err != nil {
			return err
		}
	}
	if s.lastIntent != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.lastIntent = *s.lastIntent
	}
	return nil
}

func (w *waiter) act(ctx context.Context, a action) error {
	look, err := w.observe(ctx)
	if err != nil {
		return err
	}
	if look.ExitCode != nil { // the engine would only warn, and the old screen would then be classified
		return w.newWaitError(protocol.ReasonSessionExited, "the program has exited, so nothing was sent", look)
	}
	w.mu.Lock()
	w.before, w.hasSentInput = &look.AdapterObservation, true
	w.progress.changedAt = time.Now() // stability is measured from the input
	w.mu.Unlock()
	return w.terminal.Do(ctx, a.op, a.args, reflect.New(a.op.Result).Interface())
}

// readNewOutput returns the program's output since the previous call.
func (ad *adapter) readNewOutput(ctx context.Context) (string, error) {
	output, err := client.Call(ctx, ad.terminal, protocol.Read, protocol.Filter{MaxBytes: new(maxOutput)})
	return output.Text, err
}
