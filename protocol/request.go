package protocol

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Version is the release. A build may set it with the linker.
var Version = "0.2.0"

// Revision is incremented for each incompatible change between client and daemon.
const Revision = 1

// DefaultSession is the session of a caller that names none.
const DefaultSession = "default"

// Request is one call of an operation.
type Request struct {
	Op      *Spec
	Session string
	Caller  Caller
	Args    any // a pointer to a value of Op.Args
}

// Caller describes the process that requested an operation.
type Caller struct {
	Dir      string   `json:"dir,omitempty"`
	Env      []string `json:"env,omitempty"`   // sent only with operations that spawn
	Umask    *int     `json:"umask,omitempty"` // likewise
	Version  string   `json:"version,omitempty"`
	Revision int      `json:"revision,omitempty"`
	// Library asks for hints that name no flag of the command line.
	Library bool `json:"library,omitempty"`
	// Attachments asks for a result's long text after the reply, instead of in its JSON.
	Attachments bool `json:"attachments,omitempty"`
	// MCP asks for hints that name the arguments of the MCP tools.
	MCP bool `json:"mcp,omitempty"`
	// OperationName replaces the operation's name in failures and traces.
	OperationName string `json:"operation_name,omitempty"`
	// Location is the FILE:LINE of the code that made a library's call.
	Location string `json:"location,omitempty"`
	// Artifacts is for this call, instead of the session's.
	Artifacts *Artifacts `json:"artifacts,omitempty"`
}

// GetDialect returns the vocabulary in which the caller gets hints.
func (c Caller) GetDialect() Dialect {
	switch {
	case c.MCP:
		return DialectMCP
	case c.Library:
		return DialectLibrary
	}
	return DialectCLI
}

// Abs resolves a path as the caller would.
func (c Caller) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// RelativePath returns path relative to Dir if it is inside Dir, with forward slashes.
func (c Caller) RelativePath(path string) string {
	if relative, err := filepath.Rel(c.Dir, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

const maxSessionName = 128

// CheckSessionName rejects names that are not safe as file names.
func CheckSessionName(name string) error {
	var cause string
	switch {
	case name == "":
		cause = "it is empty"
	case len(name) > maxSessionName:
		return Usagef("invalid session name: it is longer than %d bytes", maxSessionName)
	case name[0] == '.':
		cause = "it starts with a dot"
	case strings.ContainsAny(name, `/\`):
		cause = "it contains a slash"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		cause = "it contains a non-printable character"
	case runtime.GOOS == "windows" && strings.ContainsAny(name, `<>:"|?*`):
		cause = `Windows allows none of <>:"|?* in a file name`
	case !filepath.IsLocal(name) || !filepath.IsLocal(name+".pid"):
		cause = "it is a reserved device name on Windows"
	default:
		return nil
	}
	return Usagef("invalid session name %q: %s; try letters, digits, '-' and '_'", name, cause)
}
