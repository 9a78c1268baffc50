package main

import (
	"context"
	"os"
	"time"

	"tuitest.example/tui-test/bench/harness"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
)

func getError[T any](_ T, err error) error { return err }

// newLibraryContender has the steps of driver.py.
func newLibraryContender(s size) contender {
	var t *tuitest.Terminal
	var args []any
	text := func() string { return args[0].(string) }
	n := func(i int) int { return args[i].(int) }
	ctx := context.Background()
	start := []tuitest.Option{tuitest.Name("go"), tuitest.Replace(), tuitest.Profile(protocol.Profile{Scrollback: &s.history})}
	keep := func(started *tuitest.Terminal, err error) error { t = started; return err }
	checkbox := func() tuitest.Locator { return t.GetByRole("checkbox", "") }
	steps := map[string]func() error{
		"open --restart --shell bash --cols {} --rows {}": func() error {
			return keep(tuitest.Open(ctx, append(start, tuitest.Shell("bash"), tuitest.Size(n(0), n(1)))...))
		},
		"run --restart termwright-probe textual-form": func() error {
			return keep(tuitest.Run(ctx, []string{"termwright-probe", "textual-form"}, start...))
		},
		"run --restart sh -c {}": func() error { return keep(tuitest.Run(ctx, []string{"sh", "-c", text()}, start...)) },
		"restart":                func() error { return t.Restart(ctx) },
		"close":                  func() error { return t.Close() },

		"text":                 func() error { return getError(t.Text(ctx)) },
		"text --full":          func() error { return getError(t.Text(ctx, tuitest.Full())) },
		"text --styles":        func() error { return getError(t.Text(ctx, tuitest.With("styles", true))) },
		"state":                func() error { return getError(t.State(ctx)) },
		"cells 0 0 {} {}":      func() error { return getError(t.Cells(ctx, 0, 0, n(0), n(1))) },
		"get command":          func() error { return getError(t.Command(ctx)) },
		"get output":           func() error { return getError(t.Output(ctx)) },
		"get exit-code":        func() error { return getError(t.ExitCode(ctx)) },
		"get cwd":              func() error { return getError(t.Cwd(ctx)) },
		"get cursor":           func() error { return getError(t.Cursor(ctx)) },
		"get size":             func() error { return getError(t.Size(ctx)) },
		"get viewport":         func() error { return getError(t.Viewport(ctx)) },
		"get title":            func() error { return getError(t.Title(ctx)) },
		"get clipboard":        func() error { return getError(t.Clipboard(ctx)) },
		"get bells":            func() error { return getError(t.BellCount(ctx)) },
		"get bell-events":      func() error { return getError(t.BellEvents(ctx)) },
		"get-recording":        func() error { return getError(t.Recording(ctx)) },
		"read":                 func() error { return getError(t.Read(ctx)) },
		"find text {}":         func() error { return getError(t.GetByText(text()).Locations(ctx)) },
		"find text --regex {}": func() error { return getError(t.GetByText(text(), tuitest.Regex()).Locations(ctx)) },
		"find text --full {}":  func() error { return getError(t.GetByText(text(), tuitest.Full()).Locations(ctx)) },
		"count {}":             func() error { return getError(t.GetByText(text()).Count(ctx)) },
		"highlight text {}":    func() error { return t.GetByText(text()).Highlight(ctx) },
		"tree":                 func() error { return getError(t.Tree(ctx)) },
		"tree --timeout 30000": func() error { return getError(t.Tree(ctx, tuitest.Timeout(30*time.Second))) },

		"expect text {}":             func() error { return t.GetByText(text()).Expect(ctx) },
		"expect text --not {}":       func() error { return t.GetByText(text()).Expect(ctx, tuitest.Not()) },
		"expect output {}":           func() error { return t.ExpectOutput(ctx, text()) },
		"expect exit-code 0":         func() error { return t.ExpectExitCode(ctx, 0) },
		"expect snapshot screen -u":  func() error { return t.ExpectSnapshot(ctx, "screen", tuitest.Update(true)) },
		"expect snapshot screen":     func() error { return t.ExpectSnapshot(ctx, "screen") },
		"expect mode wraparound":     func() error { return t.ExpectMode(ctx, "wraparound", true) },
		"expect cursor --x 2 --y {}": func() error { return t.ExpectCursor(ctx, 2, n(0)) },
		"expect title {}":            func() error { return t.ExpectTitle(ctx, text()) },
		"expect bell 1":              func() error { return t.ExpectBellCount(ctx, 1) },
		"expect clean":               func() error { return t.ExpectClean(ctx) },
		"wait command":               func() error { return t.WaitCommand(ctx) },
		"wait idle":                  func() error { return t.WaitIdle(ctx) },
		"wait ready":                 func() error { return t.WaitReady(ctx) },
		"wait input":                 func() error { return t.WaitInput(ctx) },
		"wait bell":                  func() error { return t.WaitBell(ctx) },
		"wait exit":                  func() error { return t.WaitExit(ctx) },
		"wait clipboard {}":          func() error { return t.WaitClipboard(ctx, text()) },

		"screenshot {}":   func() error { return t.Screenshot(ctx, text()) },
		"mark here":       func() error { return t.Mark(ctx, "here") },
		"trace save {}":   func() error { return getError(t.SaveTrace(ctx, text())) },
		"record start {}": func() error { return t.StartRecording(ctx, text()) },
		"record stop":     func() error { return getError(t.StopRecording(ctx)) },

		"packed-screen":                func() error { return getError(t.PackedScreen(ctx)) },
		"get modes":                    func() error { return getError(t.Modes(ctx)) },
		"get colors":                   func() error { return getError(t.Colors(ctx)) },
		"get panes":                    func() error { return getError(t.Panes(ctx)) },
		"expect pane {}":               func() error { return t.ExpectPane(ctx, text()) },
		"expect text {} --pane {}":     func() error { return t.GetByText(text(), tuitest.Pane(args[1].(string))).Expect(ctx) },
		"expect lines --line -2 {}":    func() error { return t.ExpectLines(ctx, []string{text()}, tuitest.Line(-2)) },
		"expect file {} --contains {}": func() error { return t.ExpectFile(ctx, text(), tuitest.With("contains", []string{args[1].(string)})) },
		"expect progress 50":           func() error { return t.ExpectProgress(ctx, 50) },
		"color-scheme dark":            func() error { return t.SetColorScheme(ctx, "dark") },
		"record pause":                 func() error { return t.PauseRecording(ctx) },
		"record resume":                func() error { return t.ResumeRecording(ctx) },
		"trace finish passed":          func() error { return getError(t.FinishTrace(ctx, false)) },
		"interrupt":                    func() error { return t.Interrupt(ctx) },

		"scroll up 5":        func() error { return t.Scroll(ctx, 5) },
		"scroll down 5":      func() error { return t.Scroll(ctx, -5) },
		"resize {} {}":       func() error { return t.Resize(ctx, n(0), n(1)) },
		"submit {}":          func() error { return t.Submit(ctx, text()) },
		"exec {}":            func() error { return getError(t.Exec(ctx, text())) },
		"signal INT":         func() error { return t.Signal(ctx, "INT") },
		"kill":               func() error { return t.Kill(ctx) },
		"type {}":            func() error { return t.Type(ctx, text()) },
		"write {}":           func() error { return t.Write(ctx, text()) },
		"paste {}":           func() error { return t.Paste(ctx, text()) },
		"paste --file {}":    func() error { return t.Paste(ctx, string(harness.Must(os.ReadFile(text())))) },
		"key press {}":       func() error { return t.Press(ctx, text()) },
		"key down {}":        func() error { return t.KeyDown(ctx, text()) },
		"key repeat {}":      func() error { return t.KeyRepeat(ctx, text()) },
		"key up {}":          func() error { return t.KeyUp(ctx, text()) },
		"focus in":           func() error { return t.Focus(ctx, true) },
		"mouse click 1 1":    func() error { return t.Click(ctx, 1, 1) },
		"mouse move 2 2":     func() error { return t.MouseMove(ctx, 2, 2) },
		"mouse down 1 1":     func() error { return t.MouseDown(ctx, 1, 1) },
		"mouse up 1 1":       func() error { return t.MouseUp(ctx, 1, 1) },
		"mouse drag 1 1 5 1": func() error { return t.Drag(ctx, 1, 1, 5, 1) },
		"mouse scroll up":    func() error { return t.Wheel(ctx, 0, 0, "up", 3) },
		"click text {}":      func() error { return t.GetByText(text()).Click(ctx) },

		"fill {} --role textbox --name user": func() error { return t.GetByRole("textbox", "user").Fill(ctx, text()) },
		"check --role checkbox":              func() error { return checkbox().Check(ctx) },
		"uncheck --role checkbox":            func() error { return checkbox().Uncheck(ctx) },
	}
	return contender{"Go", newInProcessTimer(func(s step) func() {
		work := steps[s.Line]
		if work == nil {
			return nil
		}
		return func() { args = s.Args; harness.Check(work()) }
	}), func() { _ = tuitest.CloseAll() }}
}
