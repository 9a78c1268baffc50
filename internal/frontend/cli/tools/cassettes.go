package tools

import (
	"cmp"
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/internal/frontend/cli/ptyrecord"
	"tuitest.example/tui-test/internal/ptywright/cassette"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.PtyRecord, recordCassette)
	bind(protocol.PtyReplay, func(ctx context.Context, in *invocation, a *protocol.PtyReplayArgs) error {
		c, err := cassette.Read(in.ResolvePath(a.File), a.File)
		if err != nil {
			return err
		}
		return c.Play(ctx, in.Stdout, a.Speed)
	})
	bind(protocol.PtyValidate, func(_ context.Context, in *invocation, a *protocol.CassetteFile) error {
		_, err := cassette.Read(in.ResolvePath(a.File), a.File)
		return in.printValidationResult("pty-cassette", a.File, err)
	})
	bind(protocol.PtyInspect, func(_ context.Context, in *invocation, a *protocol.CassetteFile) error {
		c, err := cassette.Read(in.ResolvePath(a.File), a.File)
		if err != nil {
			return err
		}
		return in.PrintJSON(c.Summarize(a.File), !in.JSON)
	})
}

// printValidationResult prints the result of validating a file. An invalid file is an
// assertion failure here, not a usage error.
func (in *invocation) printValidationResult(kind, path string, err error) error {
	switch {
	case err == nil:
		return in.PrintTextOrJSON("ok "+kind+" path="+path, map[string]any{"ok": true, "path": path})
	case in.JSON:
		return cmp.Or[error](in.PrintJSON(map[string]any{"ok": false, "errors": listErrorMessages(err)}, false), cli.ExitStatus(1))
	}
	return protocol.Errorf(protocol.KindAssertion, "%v", err)
}

// listErrorMessages returns one message for each error that err joins.
func listErrorMessages(err error) (messages []string) {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []string{err.Error()}
	}
	for _, member := range joined.Unwrap() {
		messages = append(messages, listErrorMessages(member)...)
	}
	return messages
}

func recordCassette(ctx context.Context, in *invocation, a *protocol.PtyRecordArgs) error {
	if a.Out == "" {
		return protocol.Usagef("pty record needs --out FILE")
	}
	ctx, stop := cli.CancelOnSignal(ctx)
	defer stop()
	ctx, stopToo := signal.NotifyContext(ctx, syscall.SIGPIPE) // or a closed stdout would lose the cassette
	defer stopToo()
	caller, err := in.GetCaller()
	if err != nil {
		return err
	}
	result, err := ptyrecord.Run(ctx, caller, a, in.Stdin, in.Stdout)
	if err != nil {
		return err
	}
	if in.PrintNote(fmt.Sprintf("record=%s\nevents=%d", a.Out, result.EventCount)); result.IsTruncated {
		in.PrintNote("the cassette reached its largest size, and lacks the later output")
	}
	if result.ExitCode != 0 {
		return cli.ExitStatus(result.ExitCode)
	}
	return nil
}
