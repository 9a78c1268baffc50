package engine

import (
	"sync"

	"tuitest.example/tui-test/internal/engine/handler/expect"
	"tuitest.example/tui-test/internal/engine/handler/health"
	"tuitest.example/tui-test/internal/engine/handler/images"
	"tuitest.example/tui-test/internal/engine/handler/input"
	"tuitest.example/tui-test/internal/engine/handler/inspect"
	"tuitest.example/tui-test/internal/engine/handler/traces"
	"tuitest.example/tui-test/internal/engine/handler/wait"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/format/keys"
	ptywright "tuitest.example/tui-test/internal/ptywright/handler"
	"tuitest.example/tui-test/protocol"
)

// getHandlers returns the handler of every operation that a Manager serves. It is
// built on first use, so that a command-line call, which serves none, does not pay for it.
var getHandlers = sync.OnceValue(func() map[*protocol.Spec]handler {
	return newHandlerTable(
		// Sessions.
		bindManager(protocol.Open, (*Manager).openShell),
		bindManager(protocol.Run, (*Manager).runProgram),
		bindManager(protocol.Restart, (*Manager).restartSession),
		bindManager(protocol.Close, (*Manager).closeSession),
		bindManager(protocol.Interrupt, (*Manager).interruptSession),
		bindManager(protocol.Sessions, (*Manager).listSessions),
		bindManager(protocol.CreateWorkspace, (*Manager).createWorkspace),
		bindManager(protocol.RemoveWorkspace, (*Manager).removeWorkspace),
		bindManager(protocol.DaemonStatus, (*Manager).getStatus),

		// Input.
		bind(protocol.Type, input.Type),
		bind(protocol.Submit, input.Submit),
		bind(protocol.Exec, input.Exec),
		bind(protocol.Paste, input.Paste),
		bind(protocol.Write, input.Write),
		bind(protocol.KeyPress, input.NewKeyHandler(keys.Press)),
		bind(protocol.KeyDown, input.NewKeyHandler(keys.Down)),
		bind(protocol.KeyRepeat, input.NewKeyHandler(keys.Repeat)),
		bind(protocol.KeyUp, input.NewKeyHandler(keys.Up)),
		bind(protocol.Focus, input.Focus),
		bind(protocol.ClickText, input.ClickText),
		bind(protocol.MouseClick, input.ClickMouse),
		bind(protocol.MouseMove, input.MoveMouse),
		bind(protocol.MouseDown, input.NewButtonHandler(keys.MouseDown)),
		bind(protocol.MouseUp, input.NewButtonHandler(keys.MouseUp)),
		bind(protocol.MouseDrag, input.DragMouse),
		bind(protocol.MouseScroll, input.ScrollMouse),
		bind(protocol.Fill, input.Fill),
		bind(protocol.CheckNode, input.NewCheckHandler("checked")),
		bind(protocol.UncheckNode, input.NewCheckHandler("unchecked")),
		bindAction(protocol.SetClipboard, input.SetClipboard),
		bindAction(protocol.Resize, input.Resize),
		bindAction(protocol.SetColorScheme, input.SetColorScheme),
		bindAction(protocol.Signal, input.Signal),
		bindAction(protocol.Kill, input.Kill),

		// Inspection.
		bind(protocol.GetState, inspect.GetState),
		bind(protocol.GetText, inspect.GetText),
		bind(protocol.Observe, health.Observe),
		bind(protocol.GetPanes, inspect.GetPanes),
		bind(protocol.GetCells, inspect.GetCells),
		bind(protocol.GetCellRuns, inspect.GetCellRuns),
		bind(protocol.GetOutput, inspect.GetOutput),
		bind(protocol.Read, inspect.Read),
		bind(protocol.Look, inspect.Look),
		bind(protocol.NextFrame, inspect.GetNextFrame),
		bind(protocol.FindText, inspect.FindText),
		bind(protocol.ResolveText, inspect.ResolveText),
		bind(protocol.GetPackedScreen, inspect.GetPackedScreen),
		bind(protocol.FindOne, inspect.FindOne),
		bind(protocol.HighlightText, inspect.HighlightText),
		bind(protocol.GetTree, inspect.GetTree),
		bind(protocol.GetJournal, inspect.GetJournal),
		bindAction(protocol.Scroll, inspect.Scroll),
		bindGetter(protocol.GetCommand, inspect.GetCommand),
		bindGetter(protocol.GetExitCode, (*session.Session).GetExitCode),
		bindGetter(protocol.GetCwd, inspect.GetCwd),
		bindGetter(protocol.GetCursor, inspect.GetCursor),
		bindGetter(protocol.GetTitle, inspect.GetTitle),
		bind(protocol.GetModes, inspect.GetModes),
		bind(protocol.GetColors, inspect.GetColors),
		bindGetter(protocol.GetProgress, inspect.GetProgress),
		bindGetter(protocol.GetSize, inspect.GetSize),
		bindGetter(protocol.GetClipboard, inspect.GetClipboard),
		bindGetter(protocol.GetBells, inspect.GetBellCount),
		bindGetter(protocol.GetBellEvents, inspect.GetBellEvents),
		bindGetter(protocol.GetViewport, inspect.GetViewport),
		bindGetter(protocol.GetProgramLog, inspect.GetProgramLog),

		// Waits.
		bindAction(protocol.WaitCommand, wait.ForCommand),
		bind(protocol.WaitInput, wait.ForInput),
		bindAction(protocol.WaitIdle, wait.ForIdle),
		bindAction(protocol.WaitExit, wait.ForExit),
		bindAction(protocol.WaitReady, wait.ForReady),
		bindAction(protocol.WaitBell, wait.ForBell),
		bind(protocol.WaitText, expect.Text),
		bind(protocol.WaitTitle, expect.Title),
		bind(protocol.WaitClipboard, expect.Clipboard),
		bindManager(protocol.WaitAny, (*Manager).waitForConditions),
		bindManager(protocol.WaitAll, (*Manager).waitForConditions),

		// Assertions.
		bind(protocol.ExpectText, expect.Text),
		bind(protocol.ExpectLines, expect.Lines),
		bind(protocol.ExpectPane, expect.Pane),
		bind(protocol.ExpectFile, expect.File),
		bind(protocol.ExpectSnapshot, expect.Snapshot),
		bind(protocol.ExpectTitle, expect.Title),
		bind(protocol.ExpectMode, expect.Mode),
		bind(protocol.ExpectCursor, expect.Cursor),
		bind(protocol.ExpectColors, expect.Colors),
		bind(protocol.ExpectProgress, expect.Progress),
		bindAction(protocol.ExpectExitCode, expect.ExitCode),
		bindAction(protocol.ExpectOutput, expect.Output),
		bindAction(protocol.ExpectBell, expect.Bell),
		bindAction(protocol.ExpectHealthy, health.Expect),
		bindAction(protocol.ExpectClean, expect.Clean),
		bind(protocol.Verify, expect.Verify),

		// Images and recordings.
		bind(protocol.Screenshot, images.TakeScreenshot),
		bindAction(protocol.RecordStart, images.StartRecording),
		bindAction(protocol.RecordPause, images.PauseRecording),
		bindAction(protocol.RecordResume, images.ResumeRecording),
		bindAction(protocol.RecordMarker, images.AddMarker),
		bind(protocol.RecordStop, images.StopRecording),
		bind(protocol.RecordProgress, images.GetProgress),
		bind(protocol.FlushRecording, images.FlushRecording),
		bindManager(protocol.ReadRecording, (*Manager).readRecording),

		// Traces and generated tests.
		bindAction(protocol.Mark, traces.AddMark),
		bindManager(protocol.SaveTrace, (*Manager).saveTrace),
		bind(protocol.FinishTrace, traces.FinishTrace),
		bind(protocol.SaveTest, traces.SaveTest),

		// Steps of ptywright's scripts.
		bind(protocol.ScriptCapture, ptywright.Capture),
		bind(protocol.ScriptText, ptywright.WaitForText),
		bindAction(protocol.ScriptStable, ptywright.WaitForStableText),
	)
})
