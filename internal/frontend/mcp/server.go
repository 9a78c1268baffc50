// Package mcp is the Model Context Protocol front end: five tools and a
// resource, over the same sessions as the command line. It turns calls into
// operations and answers into text, and holds no terminal logic.
package mcp

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const instructions = `Drives real terminals: shells, REPLs, editors and full-screen programs. Start with act; it opens a shell by itself. ` +
	`Every answer already holds the result, so do not wait or read after acting, and put steps whose outcome you can predict in one call. ` +
	`A person can watch with "tui-test monitor --session `

// SessionPrefix starts the name of a server's default session, which no other server shares.
const SessionPrefix = "mcp-"

// Options is what a server needs from the program that runs it.
type Options struct {
	protocol.MCPArgs // with their defaults
	// Terminal supplies the transport, and the default session's name.
	Terminal client.Terminal
	// Profile loads the settings for a new session.
	Profile func() (protocol.Profile, error)
	// Test runs tests, and returns the report that the command line prints.
	Test func(context.Context, *protocol.TestArgs, func(progress string)) (string, *protocol.TestRun, error)
	// Explore does the same for explore.
	Explore func(context.Context, *protocol.ExploreArgs, func(progress string)) (string, *protocol.Exploration, error)
}

// Server is the tools, and the sessions that they have used.
type Server struct {
	opts          Options
	sdk           *sdk.Server
	sessions      sessions
	pending       pendingCalls
	answerTimeout time.Duration
	stopping      context.Context // the SDK lets running calls finish, which a long wait would not
}

// New returns a server with the tools that o.Caps picks. Its calls end with ctx.
func New(ctx context.Context, o Options) (*Server, error) {
	chosen, err := chooseTools(o.Caps)
	if err != nil {
		return nil, err
	}
	s := &Server{opts: o, stopping: ctx, sdk: sdk.NewServer(&sdk.Implementation{Name: "tui-test", Version: protocol.Version}, &sdk.ServerOptions{Instructions: instructions + o.Terminal.Session + `".`})}
	s.sessions = sessions{base: o.Terminal, maxCount: o.MaxSessions, idleTimeout: protocol.Millis(*o.IdleLimit), byName: map[string]*session{}}
	s.pending.calls, s.answerTimeout = map[pendingKey]*pendingCall{}, defaultAnswerTimeout
	for _, t := range chosen {
		s.sdk.AddTool(t.Tool, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.handleCall(ctx, t, req), nil
		})
	}
	s.sdk.AddResourceTemplate(&sdk.ResourceTemplate{
		Name: "screen", URITemplate: "tui://{session}/screen", MIMEType: "text/plain", Description: "A session's screen",
	}, s.readScreen)
	return s, nil
}

// resolveSessionName maps "default", or no name, to this server's own default session.
func (s *Server) resolveSessionName(name string) string {
	if name == "" || name == protocol.DefaultSession {
		return s.opts.Terminal.Session
	}
	return name
}

// Serve serves one client, until it disconnects or ctx ends.
func (s *Server) Serve(ctx context.Context, t sdk.Transport) error {
	if err := s.sdk.Run(ctx, t); ctx.Err() == nil {
		return err
	}
	return nil
}

// Close ends the sessions that this server opened, and leaves any others.
func (s *Server) Close() error { return s.sessions.closeOwned() }

func (s *Server) readScreen(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	uri := req.Params.URI
	name, err := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(uri, "tui://"), "/screen"))
	if err != nil || protocol.CheckSessionName(name) != nil {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	screen, err := client.Call(ctx, s.sessions.terminal(s.resolveSessionName(name)), protocol.GetText, protocol.TextArgs{})
	if protocol.KindOf(err) == protocol.KindNoSession {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	if err != nil { // which the SDK would give the code 0
		return nil, &jsonrpc.Error{Code: protocol.CodeInternal, Message: err.Error()}
	}
	return &sdk.ReadResourceResult{
		Cacheable: sdk.Cacheable{CacheScope: "private"},
		Contents:  []*sdk.ResourceContents{{URI: uri, MIMEType: "text/plain", Text: screen.Text + "\n"}},
	}, nil
}
