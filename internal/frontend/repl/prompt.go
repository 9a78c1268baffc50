package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	readline "github.com/nyaosorg/go-readline-ny"
	"github.com/nyaosorg/go-readline-ny/keys"
	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/internal/frontend/adapter/lua54"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// runInteractive reads and evaluates until the user leaves.
func (r *repl) runInteractive(ctx context.Context) error {
	fmt.Printf("tui-test %s, %s. Try :help and :tips; Ctrl+D leaves.\n", protocol.Version, lua54.Version)
	if err := r.eval(ctx, ":notifications on"); err != nil {
		return err
	}
	past := loadHistory()
	editor, keyboard := r.newEditor(past)
	for pending := ""; ; {
		prompt := r.prompt(ctx, pending)
		editor.PromptWriter = func(w io.Writer) (int, error) { return io.WriteString(w, prompt) }
		keyboard.free = true
		line, err := readLine(ctx, editor)
		switch {
		case errors.Is(err, readline.CtrlC):
			pending = ""
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		input := pending + line + "\n"
		if input[0] != ' ' {
			past.add(line)
		}
		switch pending, err = "", r.eval(ctx, input); {
		case errors.Is(err, errIncomplete):
			pending = input
		case errors.Is(err, errQuit):
			return nil
		case err != nil && isClosed(r.server):
			return err
		case err != nil:
			fmt.Fprintln(os.Stderr, "error:", err)
		}
	}
}

func (r *repl) prompt(ctx context.Context, pending string) string {
	if pending != "" {
		return "  … "
	}
	name, err := r.callHook(ctx, "prompt")
	if err != nil {
		return "> "
	}
	return formatValue(name[0]) + "> "
}

// readLine keeps raw mode on between keys, which the editor alone does not.
func readLine(ctx context.Context, editor *readline.Editor) (string, error) {
	before, err := term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(os.Stdin.Fd(), before) }() // the terminal may have hung up
	return editor.ReadLine(ctx)
}

func (r *repl) newEditor(past *history) (*readline.Editor, *keyboard) {
	readline.EnableSurrogatePair(true) // or emoji are shown as numbers
	tty := &keyboard{notifications: r.notifications.arrived}
	editor := &readline.Editor{
		Tty: tty, Writer: rawOutput{}, History: past,
		AfterCommand: func(*readline.Buffer) { tty.free = true },
	}
	if os.Getenv("NO_COLOR") == "" {
		editor.ResetColor, editor.DefaultColor, editor.PredictColor = "\x1b[m", "\x1b[m", [2]string{"\x1b[0;2m", "\x1b[m"}
		editor.Highlight = getHighlights()
	}
	editor.BindKey(keys.CtrlJ, readline.CmdAcceptLine) // Enter, if it was pressed while Lua ran
	editor.BindKey(keys.CtrlI, readline.AnonymousCommand(r.complete))
	editor.BindKey(notificationKey, readline.AnonymousCommand(r.showNotifications))
	return editor, tty
}

// getHighlights lists the syntax colours. Later entries take precedence.
func getHighlights() []readline.Highlight {
	const keywords = "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while"
	return []readline.Highlight{
		{Pattern: regexp.MustCompile(`\b(` + keywords + `)\b|^:\w*`), Sequence: "\x1b[0;35m"},
		{Pattern: regexp.MustCompile(`\b\d[\w.]*`), Sequence: "\x1b[0;36m"},
		{Pattern: regexp.MustCompile(`"(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?|\[\[.*?(\]\]|$)|--.*`), Sequence: "\x1b[0;32m"},
	}
}

// printAbove puts text where the prompt was, and the prompt below it.
func printAbove(line *readline.Buffer, text string) {
	fmt.Fprintf(line.Out, "\r\x1b[m\x1b[K%s\n", text)
	line.RepaintAll()
}

func (r *repl) showNotifications(ctx context.Context, line *readline.Buffer) readline.Result {
	for session, event := range r.notifications.take() {
		args := []lua.LValue{lua.LString(session)}
		if event.ExitCode != nil {
			args = append(args, lua.LNumber(*event.ExitCode))
		}
		if values, _ := r.callHook(ctx, "describe_change", args...); len(values) > 0 { // a closed session has no notification to show
			printAbove(line, formatValue(values[0]))
		}
	}
	return readline.CONTINUE
}

// complete extends the word before the cursor, or lists what it could become.
func (r *repl) complete(ctx context.Context, line *readline.Buffer) readline.Result {
	typed := line.SubString(0, line.Cursor)
	if strings.TrimSpace(typed) == "" {
		line.InsertAndRepaint("  ")
		return readline.CONTINUE
	}
	found, err := r.callHook(ctx, "complete", lua.LString(typed))
	if err != nil {
		return readline.CONTINUE
	}
	var choices []string
	word := found[0].String()
	for _, choice := range found[1:] {
		if strings.HasPrefix(choice.String(), word) {
			choices = append(choices, choice.String())
		}
	}
	if slices.Sort(choices); len(choices) == 0 {
		return readline.CONTINUE
	}
	shared := []rune(choices[0])
	for !strings.HasPrefix(choices[len(choices)-1], string(shared)) {
		shared = shared[:len(shared)-1]
	}
	if more := strings.TrimPrefix(string(shared), word); more != "" {
		line.InsertAndRepaint(more)
	} else if len(choices) > 1 {
		printAbove(line, transcript.Printable(strings.Join(choices, "  ")))
	}
	return readline.CONTINUE
}
