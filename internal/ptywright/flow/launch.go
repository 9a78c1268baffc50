package flow

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

const (
	anyURL          = `https?://[^\s"'<>]+`
	shutdownTimeout = 2 * time.Second
	// An unterminated line may end in a partial URL until it has been unchanged for this long.
	partialLineTimeout = 250 * time.Millisecond
)

// serve returns the URL for a viewport, and a function that stops its server.
func (l *Launch) serve(ctx context.Context, caller protocol.Caller, v Viewport) (address string, end func(), err error) {
	address, end = l.URL, func() {}
	if l.runsCommand() {
		caller.Dir, caller.Env = caller.Abs(l.Cwd), slices.Concat(caller.Env, environ.Of(l.Env))
		cmd, err := process.Command(caller, l.Command, l.Args...)
		if err != nil {
			return "", end, err
		}
		server, err := process.Start(cmd)
		if err != nil {
			return "", end, err
		}
		end = func() { server.Terminate(shutdownTimeout) }
		if address, err = l.waitForURL(ctx, server); err != nil {
			return "", end, err
		}
	}
	return strings.NewReplacer(
		"{viewportName}", url.QueryEscape(v.Name), "{viewportWidth}", strconv.Itoa(v.Width), "{viewportHeight}", strconv.Itoa(v.Height),
	).Replace(address), end, nil
}

func (l *Launch) waitForURL(ctx context.Context, server *process.Group) (address string, err error) {
	pattern, err := jstext.Compile(cmp.Or(l.URLRegex, anyURL), "m")
	if err != nil {
		return "", err
	}
	limit := protocol.Millis(cmp.Or(l.WaitForURLMS, 15_000))
	var printed stabilityTimer[string]
	ending := "printed no URL within " + limit.String()
	found, err := poll(ctx, limit, func(context.Context) (found bool, err error) {
		status := server.Status()
		output := ansi.Strip(server.Output())
		if printed.update(output) < partialLineTimeout && status == "" {
			output = output[:strings.LastIndexByte(output, '\n')+1]
		}
		if address, found, err = pattern.Find(output); !found && status != "" {
			ending = "ended (" + status + ") without printing a URL"
			return false, errPollAborted
		}
		return found, err
	})
	if found || err != nil {
		return strings.TrimSpace(address), err
	}
	return "", failf("%s %s; its output:\n%s", l.Command, ending, cmp.Or(transcript.Tail(strings.TrimSpace(printed.last), 20), "(none)"))
}
