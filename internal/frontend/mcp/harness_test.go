package mcp

import (
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/client"
	engine "tuitest.example/tui-test/internal/engine"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

// agent is a client of a server of its own, in an empty directory.
type agent struct {
	*testing.T
	dir      string
	server   *Server
	sessions *engine.Manager
	client   *sdk.ClientSession

	calls, bytes int
}

func newAgent(t *testing.T, args protocol.MCPArgs, programs ...string) *agent {
	t.Parallel()
	for _, program := range append(programs, "bash") {
		testenv.Need(t, program)
	}
	a := &agent{T: t, dir: t.TempDir(), sessions: engine.NewManager(engine.Options{Home: paths.At(t.TempDir())})}
	t.Cleanup(func() { _ = a.sessions.Close() })
	env := []string{"PATH=" + testenv.Path(), "HOME=" + t.TempDir(), "SHELL=bash", "EDITOR=vim", "EMAIL=t@example.com", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t"}
	err := protocol.Normalize(&args)
	a.check(err)
	a.server, err = New(t.Context(), Options{
		MCPArgs: args, Terminal: client.Terminal{Transport: a.sessions, Session: protocol.DefaultSession, Dir: a.dir, Env: env},
		Profile: func() (protocol.Profile, error) { return protocol.Profile{}, nil },
	})
	a.check(err)
	near, far := sdk.NewInMemoryTransports()
	go func() { _ = a.server.Serve(t.Context(), far) }()
	a.client, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	a.check(err)
	t.Cleanup(func() { _ = a.client.Close() })
	return a
}

func (a *agent) check(err error) {
	if a.Helper(); err != nil {
		a.Fatal(err)
	}
}

func (a *agent) write(name, content string) {
	a.check(os.WriteFile(filepath.Join(a.dir, name), []byte(content), 0o600))
}

// call invokes a tool, whose answer must match a regex. The call must fail if and only if the
// regex starts with "error".
func (a *agent) call(tool, args, expected string) string {
	a.Helper()
	result, err := a.client.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: jsontext.Value(args)})
	a.check(err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != strings.HasPrefix(expected, "error") || !regexp.MustCompile("(?m)"+expected).MatchString(text) {
		a.Fatalf("%s %s gave:\n%s\nexpected a match of %s", tool, args, text, expected)
	}
	a.calls, a.bytes = a.calls+1, a.bytes+len(text)
	return text
}

func (a *agent) act(steps, expected string) string {
	a.Helper()
	return a.call("act", `{"timeout":60000,"steps":[`+steps+`]}`, expected)
}
