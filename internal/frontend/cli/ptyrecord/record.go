// Package ptyrecord runs a program on a PTY, connected to the caller's streams, and saves a cassette of it.
package ptyrecord

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/frontend/monitor"
	"tuitest.example/tui-test/internal/ptywright/cassette"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// Result describes a finished recording.
type Result struct {
	ExitCode, EventCount int
	// IsTruncated is set if the cassette reached its size limit.
	IsTruncated bool
}

// Run records the program until it exits or ctx is cancelled.
func Run(ctx context.Context, caller protocol.Caller, a *protocol.PtyRecordArgs, stdin io.Reader, stdout io.Writer) (Result, error) {
	console, size := monitor.FindConsole(stdin, stdout), protocol.Size{Cols: 80, Rows: 24}
	if console != nil {
		size = console.Size()
	}
	followsConsoleSize := a.Cols == 0 && a.Rows == 0
	a.Cols, a.Rows = cmp.Or(a.Cols, size.Cols), cmp.Or(a.Rows, size.Rows)
	child, command, err := startChild(caller, a)
	if err != nil {
		return Result{}, err
	}
	defer child.Close()
	recorder := cassette.NewRecorder(child, cassette.Terminal{Cols: a.Cols, Rows: a.Rows, Term: a.Term}, command)
	if _, _, err := recorder.Save(caller.Abs(a.Out)); err != nil { // detect an unwritable path before recording
		return Result{}, protocol.Usagef("%v; choose another --out", err)
	}
	release := func() {}
	if console == nil {
		go func() {
			_, _ = io.Copy(recorder, stdin) // either side may have closed
			recorder.EndInput()
		}()
	} else if release, err = console.ForwardInput(ctx, recorder, func(size protocol.Size) {
		if followsConsoleSize {
			recorder.Resize(size.Cols, size.Rows)
		}
	}); err != nil {
		return Result{}, err
	}
	status := recorder.Run(ctx, stdout)
	release()
	eventCount, isTruncated, err := recorder.Save(caller.Abs(a.Out))
	return Result{ExitCode: status, EventCount: eventCount, IsTruncated: isTruncated}, err
}

func startChild(caller protocol.Caller, a *protocol.PtyRecordArgs) (*pty.PTY, *cassette.Command, error) {
	if err := protocol.Normalize(a); err != nil {
		return nil, nil, err
	}
	command := &cassette.Command{File: a.Program, Args: a.Args, Cwd: a.Cwd, Env: map[string]string{}}
	for _, entry := range a.Env {
		key, value, ok := strings.Cut(entry, "=")
		if !ok || key == "" {
			return nil, nil, protocol.Usagef("invalid value '%s' for --env: expected KEY=VALUE", entry)
		}
		command.Env[key] = value
	}
	caller.Dir, caller.Env = caller.Abs(a.Cwd), slices.Concat(caller.Env, []string{"TERM=" + a.Term}, a.Env)
	cmd, err := process.Command(caller, a.Program, a.Args...)
	if err != nil {
		return nil, nil, err
	}
	child, err := pty.Start(pty.Options{Path: cmd.Path, Argv: cmd.Args, Env: cmd.Environ(), Dir: cmd.Dir, Cols: a.Cols, Rows: a.Rows})
	if err != nil {
		return nil, nil, protocol.Usagef("cannot run %s: %v", script.Quote(a.Program), err)
	}
	return child, command, nil
}
