package session

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/secret"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/protocol"
)

// Plan is everything needed to start a session, and to restart it.
type Plan struct {
	protocol.Spawn
	Argv         []string // for a program
	Shell        string   // for a shell
	IsShellNamed bool     // the caller chose it
	NoRC         bool
	Raw          bool
	// NewChild, if set, supplies the child in place of a process. Argv only names it.
	NewChild func(*Session) terminal.Child

	Isolation *Workspace // nil outside a library's isolated test

	// Set by Resolve.
	Directory       string
	Environment     environ.List
	Umask           *int
	Timeouts        protocol.Timeouts
	HasReadyTimeout bool // it is not the built-in one
	Palette         emulator.Palette
	StatedStyles    locator.StatedStyles
	InitialSecrets  secret.Store
}

// Resolve validates the request, and completes it from the caller's directory and environment.
func (p *Plan) Resolve(caller protocol.Caller) (err error) {
	if caller.Env == nil {
		caller.Env = os.Environ()
	}
	if caller.Dir == "" {
		caller.Dir, _ = os.Getwd() // FindCommand reports a directory that no longer exists
	}
	isolated, err := p.Isolation.isolateCaller(caller)
	if err != nil {
		return err
	}
	p.Directory, p.Umask = isolated.Abs(p.Cwd), caller.Umask
	if p.Environment, err = buildEnvironment(isolated.Env, p.Directory, p.Env, p.UnsetEnv); err != nil {
		return err
	}
	p.resolveTimeouts(caller.Env)
	// A trace needs the recording, so only "always" applies while tracing is on.
	if p.RecordingMode == "always" || cmp.Or(p.Profile.Trace.Mode, "off") == "off" {
		p.Profile.Recording.Mode = cmp.Or(p.RecordingMode, p.Profile.Recording.Mode)
	}
	if err := config.Check(&p.Profile); err != nil {
		return protocol.Usagef("invalid profile: %v", err)
	}
	if p.Palette, err = config.Palette(p.Profile.Colors); err != nil {
		return protocol.AsUsage(err)
	}
	if p.StatedStyles, err = locator.CompileStatedStyles(p.Profile.SelectedStyle, p.Profile.FocusedStyle); err != nil {
		return protocol.AsUsage(err)
	}
	if directory := p.Profile.Recording.Directory; directory != "" {
		p.Profile.Recording.Directory = caller.Abs(directory)
	}
	p.Profile.Trace.Directory = caller.Abs(cmp.Or(p.Profile.Trace.Directory, ".tui-test/traces"))
	// Artifacts given with the call that starts a session apply to all of it.
	p.Artifacts = cmp.Or(p.Artifacts, caller.Artifacts).Resolve(caller)
	if err := p.Artifacts.Validate(); err != nil {
		return err
	}
	return protocol.AsUsage(p.InitialSecrets.Extend(p.GetRedactions()))
}

// GetRedactions returns the values and patterns that the flags and the profile declare secret.
func (p *Plan) GetRedactions() (values, patterns []string) {
	return slices.Concat(p.Redact, p.Profile.Redact), slices.Concat(p.RedactPattern, p.Profile.RedactPatterns)
}

// resolveTimeouts prefers a flag, then the profile, then the environment.
func (p *Plan) resolveTimeouts(env environ.List) {
	flags := protocol.Timeouts{Text: p.TimeoutText, Idle: p.TimeoutIdle, Command: p.TimeoutCommand, Exit: p.TimeoutExit, Ready: p.TimeoutReady}
	for _, class := range protocol.TimeoutClasses() {
		timeout := cmp.Or(*flags.GetField(class), *p.Profile.Timeouts.GetField(class))
		variable := env.Get("TUI_TEST_TIMEOUT_" + strings.ToUpper(string(class)) + "_MS")
		if ms, _ := strconv.ParseInt(variable, 10, 64); timeout == nil && ms > 0 {
			timeout = &ms
		}
		if class == protocol.TimeoutReady {
			p.HasReadyTimeout = timeout != nil
		}
		*p.Timeouts.GetField(class) = cmp.Or(timeout, new(class.DefaultMillis()))
	}
}

// GetNamedShell returns the shell if the caller chose one, or nil.
func (p *Plan) GetNamedShell() *string {
	if !p.IsShellNamed {
		return nil
	}
	return &p.Shell
}

// FindDifference names the first setting in which other differs, or returns "".
func (p *Plan) FindDifference(other *Plan) string {
	switch {
	case p.Shell != other.Shell || !slices.Equal(p.Argv, other.Argv) || p.NoRC != other.NoRC || p.Raw != other.Raw:
		return "program"
	case p.Cols != other.Cols || p.Rows != other.Rows:
		return "size"
	case p.Directory != other.Directory:
		return "directory"
	case !slices.Equal(p.Env, other.Env) || !slices.Equal(p.UnsetEnv, other.UnsetEnv):
		return "environment"
	case p.GetBackend() != other.GetBackend():
		return "backend"
	case !reflect.DeepEqual(p.Profile, other.Profile) || !reflect.DeepEqual(p.Timeouts, other.Timeouts):
		return "profile or timeout"
	}
	return ""
}

// GetScrollback returns how many rows the history keeps.
func (p *Plan) GetScrollback() int { return *cmp.Or(p.Profile.Scrollback, new(defaultScrollback)) }
