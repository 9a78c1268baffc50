package jsonscript

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/format/keys"
)

// A script's terminal is at most this large.
const (
	maxCols = 500
	maxRows = 300
)

func clamp(n, most int) int { return min(max(n, 1), most) }

// encodeKey returns what a script's key sends, which no mode of the terminal changes.
func encodeKey(spec string) (string, error) {
	name := strings.TrimSpace(spec)
	if utf8.RuneCountInString(spec) == 1 {
		return spec, nil
	}
	held := map[string]bool{}
	for {
		end := strings.IndexAny(name, "+-")
		if end < 1 || end == len(name)-1 {
			break
		}
		modifier := map[string]string{
			"c": "Ctrl", "ctrl": "Ctrl", "control": "Ctrl", "alt": "Alt", "meta": "Alt", "m": "Alt", "shift": "Shift", "s": "Shift",
		}[strings.ToLower(strings.TrimSpace(name[:end]))]
		if modifier == "" {
			return "", fmt.Errorf("unknown modifier in the key %q; use Ctrl, Alt or Shift", spec)
		}
		held[modifier], name = true, strings.TrimSpace(name[end+1:])
	}
	switch lower := strings.ToLower(name); lower {
	case "enter", "return", "esc", "escape", "backspace", "space":
		clear(held)
	case "tab", "backtab", "btab":
		held["Ctrl"], held["Alt"] = false, false
	default:
		if utf8.RuneCountInString(name) == 1 && (lower < "a" || lower > "z") {
			return map[bool]string{true: "\x1b"}[held["Alt"]] + name, nil
		}
		if len(name) == 1 && len(held) > 0 {
			name, held["Shift"] = lower, held["Shift"] && !held["Ctrl"]
		}
	}
	for _, modifier := range []string{"Shift", "Alt", "Ctrl"} {
		if held[modifier] {
			name = modifier + "+" + name
		}
	}
	parsed, err := keys.ParseKeys([]string{name})
	if err != nil || len(parsed) != 1 {
		return "", fmt.Errorf("unknown key %q; use one character, or a name such as Enter, Esc, Up or F5", spec)
	}
	return string(parsed[0].Encode(keys.Press, emulator.Modes{})), nil
}

// Mouse is the fields of sendMouse.
type Mouse struct {
	Action string `json:"action,omitempty" need:"sendMouse" enum:"down,up,move,click,scroll_up,scroll_down"`
	X      int    `json:"x,omitempty" need:"sendMouse" help:"the column, from 1"`
	Y      int    `json:"y,omitempty" need:"sendMouse" help:"the row, from 1"`
	Button string `json:"button,omitempty" enum:"left,middle,right"`
	Shift  bool   `json:"shift,omitempty"`
	Alt    bool   `json:"alt,omitempty"`
	Ctrl   bool   `json:"ctrl,omitempty"`
}

// encodeReports uses the SGR encoding, whatever the program asked for.
func (m Mouse) encodeReports() (text string) {
	event := keys.Mouse{X: clamp(m.X, maxCols) - 1, Y: clamp(m.Y, maxRows) - 1, Alt: m.Alt, Ctrl: m.Ctrl, Shift: m.Shift}
	event.Button, _ = keys.ParseButton(m.Button) // it is one of three
	kinds := map[string][]keys.MouseKind{
		"down": {keys.MouseDown}, "up": {keys.MouseUp}, "click": {keys.MouseDown, keys.MouseUp},
		"move": {keys.MouseMove}, "scroll_up": {keys.WheelUp}, "scroll_down": {keys.WheelDown},
	}[m.Action]
	if m.Action == "move" && m.Button != "" {
		kinds[0] = keys.MouseDrag
	}
	for _, event.Kind = range kinds {
		report, _ := event.Encode(emulator.Modes{Mouse: emulator.MouseMotion, MouseEncoding: emulator.MouseSGR}) // SGR holds any event
		text += string(report)
	}
	return text
}
