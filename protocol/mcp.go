package protocol

// MCP is the server for agents.
var MCP = declare[MCPArgs, None](Spec{Name: "mcp", Group: GroupTools, Local: true,
	Help: "Serve the sessions to an agent over the Model Context Protocol"})

// MCPTokenVariable holds the token for --http, if it is not to be a random one.
const MCPTokenVariable = "TUI_TEST_MCP_TOKEN"

// MCPArgs holds the server's transport, tools and limits.
type MCPArgs struct {
	HTTP        bool   `json:"http" help:"serve HTTP on 127.0.0.1 instead of stdio, with $TUI_TEST_MCP_TOKEN or a random token"`
	Port        *int   `json:"port" default:"7333" max:"65535" requires:"http" help:"the port; 0 selects a free one"`
	Caps        string `json:"caps" default:"all" help:"the tools to enable, comma-separated: all, core, act, open, read, session, test"`
	MaxSessions int    `json:"max_sessions" default:"16" min:"1" help:"the maximum number of sessions that the server opens"`
	IdleLimit   *int64 `json:"idle_limit" default:"3600000" help:"close such a session after this many milliseconds without a call; 0 disables this"`
}
