package tools

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const followInterval = 50 * time.Millisecond

func init() { bind(protocol.Logs, printLogs) }

func printLogs(ctx context.Context, in *invocation, a *protocol.LogsArgs) error {
	name := in.Terminal.Session
	if err := errors.Join(protocol.CheckSessionName(name), protocol.Normalize(a)); err != nil {
		return err
	}
	filter, err := regexp.Compile(a.Filter)
	if err != nil {
		return protocol.Usagef("invalid regex: %v", err)
	}
	file, err := os.Open(paths.Find().Log(name))
	if errors.Is(err, fs.ErrNotExist) {
		return protocol.Errorf(protocol.KindNoSession, "no log for session '%s'; close it, and start it again with --verbose", name)
	} else if err != nil {
		return err
	}
	defer file.Close()
	log, out := trafficlog.NewReader(file, filter), bufio.NewWriter(in.Stdout)
	writer := in.getLogWriterPID(ctx)
	for keep, more := *a.Lines, a.Follow && writer != 0; ; keep = 0 {
		if err := errors.Join(log.CopyNewLines(out, keep), out.Flush()); err != nil || !more {
			return err
		}
		time.Sleep(followInterval)
		more = in.getLogWriterPID(ctx) == writer // and after it has gone, one more look for its last lines
	}
}

// getLogWriterPID returns the pid of the session's daemon if that keeps a log, or else 0.
func (in *invocation) getLogWriterPID(ctx context.Context) int {
	status, err := client.Call(ctx, in.Terminal, protocol.DaemonStatus, protocol.None{})
	if err == nil && status.Log != nil {
		return status.PID
	}
	if err == nil {
		in.PrintNote("the running daemon keeps no log; these lines are from an earlier one")
	}
	return 0
}
