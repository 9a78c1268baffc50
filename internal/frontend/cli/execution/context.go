// Package execution merges the global flags and the context file into the settings of a call.
package execution

import (
	"cmp"
	"maps"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/protocol"
)

const defaultScreenHistoryLimit = 10

// contextFile is the JSON object that --context-file names.
type contextFile struct {
	OperationName     string            `json:"operation_name"`
	DiagnosticContext map[string]string `json:"diagnostic_context"`
	Artifact          *struct {
		Directory        string `json:"directory"`
		Mode             string `json:"mode"`
		IncludeRecording bool   `json:"include_recording"`
	} `json:"artifact"`
	Trace     *protocol.Trace `json:"trace"`
	Retention *struct {
		ScreenHistoryLimit *int `json:"screen_history_limit"`
	} `json:"retention"`
}

// Context holds the settings of the global flags and the context file.
// The lines of a batch or a test inherit it.
type Context struct {
	operationName      string
	artifacts          *protocol.Artifacts
	trace              *protocol.Trace
	screenHistoryLimit *int
}

// ApplyFile overrides the settings that a context file specifies.
func (e *Context) ApplyFile(data []byte) error {
	var file contextFile
	if err := protocol.UnmarshalStrictField(data, &file); err != nil {
		return err
	}
	e.operationName, e.trace = cmp.Or(file.OperationName, e.operationName), cmp.Or(file.Trace, e.trace)
	if file.Retention != nil {
		e.screenHistoryLimit = cmp.Or(file.Retention.ScreenHistoryLimit, new(defaultScreenHistoryLimit))
	}
	artifacts := e.cloneArtifacts()
	maps.Copy(artifacts.Context, file.DiagnosticContext)
	if a := file.Artifact; a != nil {
		if a.Directory == "" && a.Mode != "none" {
			return protocol.Usagef(`"artifact" needs a "directory", unless its "mode" is "none"`)
		}
		artifacts.Dir, artifacts.Mode, artifacts.IncludeRecording = a.Directory, a.Mode, a.IncludeRecording
	}
	profile := protocol.Profile{Trace: *cmp.Or(file.Trace, new(protocol.Trace)), ScreenHistoryLimit: e.screenHistoryLimit}
	return cmp.Or(artifacts.Validate(), config.Check(&profile))
}

// cloneArtifacts replaces the artifact settings with a copy that can be modified, and returns it.
func (e *Context) cloneArtifacts() *protocol.Artifacts {
	inherited := cmp.Or(e.artifacts, new(protocol.Artifacts))
	e.artifacts = new(*inherited)
	e.artifacts.Context = map[string]string{}
	maps.Copy(e.artifacts.Context, inherited.Context)
	return e.artifacts
}

// ApplyFlags overrides the settings that flags specifies.
func (e *Context) ApplyFlags(flags *protocol.Globals) error {
	e.operationName = cmp.Or(flags.OperationName, e.operationName)
	if flags.FailureArtifacts == "" && flags.FailureArtifactMode == "" && !flags.FailureArtifactRecording && flags.DiagnosticContext == nil {
		return nil
	}
	if err := protocol.Normalize(flags); err != nil {
		return err
	}
	artifacts := e.cloneArtifacts()
	if flags.FailureArtifacts != "" {
		artifacts.Dir, artifacts.Mode, artifacts.IncludeRecording = flags.FailureArtifacts, "", flags.FailureArtifactRecording
	}
	artifacts.Mode = cmp.Or(flags.FailureArtifactMode, artifacts.Mode)
	for _, pair := range flags.DiagnosticContext {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return protocol.Usagef("invalid value '%s' for --diagnostic-context: expected KEY=VALUE", pair)
		}
		artifacts.Context[key] = value
	}
	return nil
}

// ApplyToSpawn overrides the profile, which must already be loaded.
func (e *Context) ApplyToSpawn(spawn *protocol.Spawn) {
	spawn.ScreenHistoryLimit = cmp.Or(e.screenHistoryLimit, spawn.ScreenHistoryLimit)
	spawn.Profile.Trace = *cmp.Or(e.trace, &spawn.Profile.Trace)
}

// ApplyToTerminal sets the artifact settings and the operation name of terminal's calls.
func (e *Context) ApplyToTerminal(terminal *client.Terminal) {
	terminal.Artifacts, terminal.OperationName = e.artifacts, e.operationName
}
