package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

type actionKind uint8

const (
	keyAction actionKind = iota
	typeAction
	writeAction // text in one write, which a slow program handles with one redraw
	pasteAction
	resizeAction
	clickAction
	scrollAction
	dragAction
)

// action is one input, and one line of a test.
type action struct {
	kind actionKind
	// value is keys separated by spaces, a text, a mouse button or a scroll direction.
	value      string
	count      int    // of key presses, clicks or wheel events
	x, y       int    // a cell, or the columns and rows of a resize
	endX, endY int    // of a drag
	region     region // from which a probe's position is yet to be chosen
}

func newKeyAction(key string) action { return action{kind: keyAction, value: key, count: 1} }

// maxTypedLength is the longest text that is sent key by key.
const maxTypedLength = 8

func newTextAction(text string) action {
	if utf8.RuneCountInString(text) > maxTypedLength {
		return action{kind: writeAction, value: text}
	}
	return action{kind: typeAction, value: text}
}

func (a action) isText() bool { return typeAction <= a.kind && a.kind <= pasteAction }

// isBurst reports whether it presses several different keys.
func (a action) isBurst() bool { return a.kind == keyAction && strings.Contains(a.value, " ") }

func (a action) listKeys() []string { return slices.Repeat(strings.Fields(a.value), a.count) }

// typesCharacter reports whether it presses a printable key.
func (a action) typesCharacter() bool {
	return a.kind == keyAction && slices.ContainsFunc(a.listKeys(), func(key string) bool { return len(key) == 1 })
}

func (a action) isMouse() bool { return a.kind >= clickAction }

func (a action) isEscape() bool { return a.kind == keyAction && a.value == "Escape" }

func (a action) send(ctx context.Context, t *client.Terminal, typing protocol.TypingOptions) (err error) {
	switch a.kind {
	case keyAction:
		_, err = client.Call(ctx, t, protocol.KeyPress, protocol.KeyArgs{Keys: a.listKeys(), TypingOptions: typing})
	case typeAction:
		_, err = client.Call(ctx, t, protocol.Type, protocol.TypeArgs{Text: a.value, TypingOptions: typing})
	case writeAction:
		_, err = client.Call(ctx, t, protocol.Write, protocol.WriteArgs{Data: a.value})
	case pasteAction:
		_, err = client.Call(ctx, t, protocol.Paste, protocol.PasteArgs{Text: a.value})
	case resizeAction:
		_, err = client.Call(ctx, t, protocol.Resize, protocol.ResizeArgs{Cols: a.x, Rows: a.y})
	case clickAction:
		_, err = client.Call(ctx, t, protocol.MouseClick, protocol.MouseClickArgs{X: a.x, Y: a.y, Clicks: a.count, Button: a.value})
	case scrollAction:
		_, err = client.Call(ctx, t, protocol.MouseScroll, protocol.MouseScrollArgs{Direction: a.value, X: a.x, Y: a.y, Amount: a.count})
	case dragAction:
		_, err = client.Call(ctx, t, protocol.MouseDrag, protocol.MouseDragArgs{X1: a.x, Y1: a.y, X2: a.endX, Y2: a.endY})
	}
	return err
}

func (a action) formatLine() string {
	switch a.kind {
	case keyAction:
		return formatCommand("key press", a.listKeys()...)
	case typeAction:
		return formatCommand("type", a.value)
	case writeAction:
		return formatCommand("write", a.value)
	case pasteAction:
		return formatCommand("paste", a.value)
	case resizeAction:
		return fmt.Sprintf("resize %d %d", a.x, a.y)
	case scrollAction:
		return fmt.Sprintf("mouse scroll %s %d %d --amount %d", a.value, a.x, a.y, a.count)
	case dragAction:
		return fmt.Sprintf("mouse drag %d %d %d %d", a.x, a.y, a.endX, a.endY)
	}
	line := fmt.Sprintf("mouse click %d %d", a.x, a.y)
	if a.value != "left" {
		line += " --button " + a.value
	}
	if a.count > 1 {
		line += fmt.Sprint(" --clicks ", a.count)
	}
	return line
}

// formatCommand keeps arguments that start with a dash from being parsed as flags.
func formatCommand(command string, arguments ...string) string {
	if slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "-") }) {
		command += " --"
	}
	return command + " " + script.Join(arguments)
}
