package journal

import (
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/internal/secret/password"
	"tuitest.example/tui-test/internal/secret/redact"
	"tuitest.example/tui-test/protocol"
)

// getStorableArgs returns a request's arguments without those that may hold a secret.
func getStorableArgs(request *protocol.Request, isSecret bool) (args map[string]any, endsLine bool) {
	args = protocol.WireArgs(request.Args)
	if !isSecret {
		if request.Op.Spawns {
			for _, key := range []string{"args", "env", "redact", "redact_pattern", "profile", "artifacts", "strict", "sandbox"} {
				delete(args, key)
			}
		}
		return args, false
	}
	switch typed := getTypedText(request); {
	case args["secret"] == nil && len(typed) == 1 && typed[0] < ' ': // Enter or Ctrl+C reveals nothing
	case request.Op == protocol.Fill.Spec: // the choice of text box is not secret
		args["secret"] = true
		delete(args, "text")
		delete(args, "bytes")
	default:
		return map[string]any{"secret": true}, strings.HasSuffix(typed, "\r") || strings.HasSuffix(typed, "\n")
	}
	return args, false
}

// getTypedText returns what a terminal in line mode received from a request.
func getTypedText(request *protocol.Request) (typed string) {
	switch args := request.Args.(type) {
	case protocol.TextProvider:
		text, source := args.TextArgs()
		if typed = source.GetText(*text); request.Op == protocol.Submit.Spec {
			typed += "\r"
		}
	case *protocol.KeyArgs:
		parsed, _ := keys.ParseKeys(args.Keys) // they were sent, so they parse
		for _, key := range parsed {
			typed += string(key.Encode(keys.Press, emulator.Modes{}))
		}
	}
	return typed
}

// CopySteps copies the steps. Where masking a password's text would not hide the
// keys that typed it, as after a correction, those steps lose their arguments.
func (j *Journal) CopySteps(passwords []password.Typing[time.Duration]) []Step {
	steps := slices.Clone(j.Steps)
	for _, typed := range passwords {
		var inputSteps []*Step
		var text strings.Builder
		for i := sort.Search(len(steps), func(i int) bool { return steps[i].End.Time >= typed.From }); i < len(steps); i++ {
			if step := &steps[i]; step.Start.Time <= typed.To && step.Op.Group == protocol.GroupInput && step.Op != protocol.Fill.Spec {
				inputSteps = append(inputSteps, step)
				for _, fragment := range appendFragments(nil, new(step.Decode())) {
					text.WriteString(fragment.text)
				}
			}
		}
		if typed.Masked == "" || !strings.Contains(text.String(), typed.Masked) {
			for _, step := range inputSteps {
				step.Args, step.EndsLine = []byte(`{"secret":true}`), typed.Enter && step.End.Time >= typed.To
			}
		}
	}
	return steps
}

// MaskSteps decodes steps and masks the current secrets, which may be more than when the steps ran.
func MaskSteps(steps []Step, secrets *secret.Store) []protocol.Step {
	masked := make([]protocol.Step, len(steps))
	var fragments []inputFragment
	for i := range steps {
		if masked[i] = steps[i].Decode(); steps[i].Op.Group == protocol.GroupInput && secrets.Stored != nil {
			fragments = appendFragments(fragments, &masked[i])
		}
	}
	maskAcrossFragments(fragments, secrets.Stored.Moderate())
	for i := range masked {
		masked[i].Error = secrets.MaskText(masked[i].Error)
		secrets.MaskJSON(masked[i].Args)
	}
	return masked
}

// inputFragment is an argument that was sent as input.
type inputFragment struct {
	text    string
	replace func(string)
}

// appendFragments represents Enter and other named keys as line ends, which no secret spans.
func appendFragments(fragments []inputFragment, step *protocol.Step) []inputFragment {
	args, lineEnd := step.Args, inputFragment{"\n", func(string) {}}
	for _, name := range []string{"data", "text"} {
		if text, ok := args[name].(string); ok {
			fragments = append(fragments, inputFragment{text, func(masked string) { args[name] = masked }})
		}
	}
	names, _ := args["keys"].([]any)
	for i, name := range names {
		text, _ := name.(string)
		fragment := inputFragment{text, func(masked string) { names[i] = masked }}
		if parsed, _ := keys.ParseKeys([]string{text}); strings.EqualFold(text, "Space") {
			fragment.text = " "
		} else if len(parsed) == 1 && utf8.RuneCountInString(text) > 1 {
			fragment = lineEnd
		}
		fragments = append(fragments, fragment)
	}
	if step.Operation == protocol.Submit.Name {
		fragments = append(fragments, lineEnd)
	}
	return fragments
}

// maskAcrossFragments masks a secret that was typed in parts, or key by key.
func maskAcrossFragments(fragments []inputFragment, redactor *redact.Redactor) {
	var joined strings.Builder
	for _, fragment := range fragments {
		joined.WriteString(fragment.text)
	}
	remaining := redactor.String(joined.String())
	for _, fragment := range fragments {
		if rest, unchanged := strings.CutPrefix(remaining, fragment.text); unchanged {
			remaining = rest
			continue
		}
		var masked strings.Builder
		for graphemes := displaywidth.StringGraphemes(fragment.text); graphemes.Next(); { // each column of a secret is now an asterisk
			part := graphemes.Value()
			if !strings.HasPrefix(remaining, part) {
				part = strings.Repeat("*", graphemes.Width())
			}
			remaining = strings.TrimPrefix(remaining, part)
			masked.WriteString(part)
		}
		fragment.replace(masked.String())
	}
}
