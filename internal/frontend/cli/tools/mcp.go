package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/frontend/mcp"
	"tuitest.example/tui-test/internal/frontend/runner"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.MCP, serveMCP) }

func serveMCP(ctx context.Context, in *invocation, a *protocol.MCPArgs) error {
	if err := errors.Join(in.RequireDaemons(), protocol.Normalize(a)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a host that dies mid-answer must not end us before the sessions
	terminal := *in.Terminal
	if !in.isSessionNamed() {
		terminal.Session = mcp.SessionPrefix + strings.ToLower(rand.Text()[:6])
	}
	server, err := mcp.New(ctx, mcp.Options{
		MCPArgs: *a, Terminal: terminal, Test: in.runTestsForAgent, Explore: in.exploreForAgent,
		Profile: func() (protocol.Profile, error) { return in.LoadProfile("", "") },
	})
	if err != nil {
		return err
	}
	if a.HTTP {
		err = in.listenMCP(ctx, server, *a.Port)
	} else {
		err = server.ServeStdio(ctx)
	}
	return errors.Join(err, server.Close())
}

func (in *invocation) isSessionNamed() bool {
	return in.Command.Session != "" || in.Session != "" // the flag, or the Runner's default
}

// selectAgentSession lets a viewer that names no session watch an MCP server's
// default one, if there is no other default.
func (in *invocation) selectAgentSession(ctx context.Context) error {
	if in.isSessionNamed() {
		return nil
	}
	all, err := client.Call(ctx, in.Terminal, protocol.Sessions, protocol.None{})
	if err != nil || slices.Contains(all.Sessions, protocol.DefaultSession) {
		return err
	}
	names := slices.DeleteFunc(all.Sessions, func(name string) bool { return !strings.HasPrefix(name, mcp.SessionPrefix) })
	if len(names) > 1 {
		return protocol.Usagef("several MCP servers have a default session; pass --session with one of: %s", strings.Join(names, ", "))
	}
	if len(names) == 1 {
		in.Terminal.Session = names[0]
	}
	return nil
}

func (in *invocation) listenMCP(ctx context.Context, server *mcp.Server, port int) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return protocol.Usagef("%v; choose another with --port", err)
	}
	defer listener.Close()
	chosen := in.Getenv(protocol.MCPTokenVariable)
	_ = os.Unsetenv(protocol.MCPTokenVariable) // the sessions have no need of it
	token, url := cmp.Or(chosen, rand.Text()), "http://"+listener.Addr().String()+mcp.Path
	address, shown := map[string]string{"url": url}, "$"+protocol.MCPTokenVariable
	if chosen == "" {
		address["token"], shown = token, token
	}
	if err := in.PrintTextOrJSON(url+"\nAuthorization: Bearer "+shown, address); err != nil {
		return err
	}
	return server.ServeListener(ctx, listener, token)
}

// runTestsForAgent runs tests as `test` does, and leaves those that passed out of the summary.
func (in *invocation) runTestsForAgent(ctx context.Context, a *protocol.TestArgs, progress func(string)) (string, *protocol.TestRun, error) {
	options, err := in.buildTestOptions(a)
	if err != nil {
		return "", nil, err
	}
	options.Progress = func(test protocol.TestResult, done, total int) {
		progress(fmt.Sprintf("%d of %d: %s %s", done, total, test.Name, test.Status))
	}
	result, err := runner.Run(ctx, options)
	var summary strings.Builder
	if result.Suite != nil {
		(&testLog{out: &summary}).printSummary(result.Suite)
	}
	return summary.String(), &result.TestRun, err
}
