package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/engine/recorder"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/internal/sys/sandbox"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

const (
	defaultCastBytes = 64 << 20
	// NewlineMode (LNM) makes a line feed return the cursor too.
	NewlineMode = "\x1b[20h"
)

// Options says where a session keeps its files, and who observes it.
type Options struct {
	Home  paths.Home
	Log   *trafficlog.Log // may be nil
	Tree  string          // see pty.Options
	Hooks Hooks
}

// Command is a plan's command line, ready to run.
type Command struct {
	shellinteg.Launch
	path    string
	history shellinteg.HistoryFile
}

// FindCommand checks that the plan can be started, and starts nothing.
func (p *Plan) FindCommand(home paths.Home) (command Command, err error) {
	switch info, err := os.Stat(p.Directory + "/."); { // the dot requires search permission
	case errors.Is(err, fs.ErrPermission):
		return command, protocol.Usagef("failed to open session: cannot enter %s: %v", p.Directory, files.GetRootCause(err)).WithHint(protocol.HintCheckDirectory)
	case err != nil || !info.IsDir():
		return command, protocol.Usagef("failed to open session: %s is not a directory", p.Directory).WithHint(protocol.HintCheckDirectory)
	}
	if command.Argv, command.Enter = p.Argv, "\r"; p.NewChild != nil {
		return command, nil
	}
	if len(p.Sandbox) > 0 {
		if err := sandbox.Check(); err != nil {
			return command, protocol.Usagef("failed to open session: no sandbox is available: %v", err)
		}
	}
	command.history = shellinteg.NewHistoryFile(home.Scripts())
	// Any other program can start without the directory, which it needs only for a shell's history.
	err = paths.MakePrivate(home.Scripts())
	options := shellinteg.Options{Dir: home.Scripts(), Env: p.Environment, NoRC: p.NoRC, History: command.history}
	historyEnv := p.omitExplicitVariables(command.history.Env())
	switch {
	case err != nil && p.Shell == "":
		err = nil
	case err != nil:
	case p.Shell != "":
		command.Launch, err = shellinteg.Prepare(p.Shell, options)
	case len(historyEnv) == len(command.history.Env()): // otherwise the caller has chosen a history
		command.Launch, err = shellinteg.IsolateHistory(p.Argv, options)
	}
	if err != nil {
		return command, err
	}
	command.Env = append(historyEnv, command.Env...)
	if command.path, err = pty.LookPath(command.Argv[0], p.Directory, p.Environment.Get); err != nil {
		return command, protocol.Usagef("failed to open session: %s", p.describeLookupError(command.Argv[0], err))
	}
	return command, nil
}

func (p *Plan) describeLookupError(program string, err error) string {
	cause, nextStep := fmt.Sprintf("cannot run '%s': %v", program, files.GetRootCause(err)), ""
	switch {
	case errors.Is(err, exec.ErrNotFound):
		cause, nextStep = "'"+program+"' is not on the PATH", "; install it, or give its path"
		if _, err := pty.LookPath("./"+program, p.Directory, p.Environment.Get); err == nil {
			return cause + "; for the one in " + p.Directory + ", write ./" + program
		}
	case !errors.Is(err, fs.ErrNotExist):
		return cause
	case !filepath.IsAbs(program):
		cause += " in " + p.Directory
	}
	if strings.Contains(program, " ") {
		nextStep = "; give the program and each argument separately"
	}
	return cause + nextStep
}

// Start starts the child and the goroutine that reads its output.
func Start(name string, plan Plan, command Command, options Options, warnings *protocol.Warnings) (*Session, error) {
	s := &Session{
		Name: name, Plan: plan, Launch: command.Launch, Log: options.Log, Hooks: options.Hooks, Secrets: plan.InitialSecrets,
		history: command.history,
		input:   inputState{semaphore: make(chan struct{}, 1)}, extensions: map[reflect.Type]any{},
	}
	screen, err := plan.newEmulator(options.Home, warnings)
	if err != nil {
		return nil, err
	}
	if plan.NewChild != nil {
		s.Terminal = terminal.New(plan.NewChild(s), screen)
	} else if err := s.startProcess(command, options, screen); err != nil {
		screen.Close()
		return nil, err
	}
	s.Prompt = prompt.NewTracker(plan.Shell, command.Token, s.StartTime)
	s.Prompt.Argv = command.Argv
	s.passwords.watcher.MaxTypings = journal.MaxSteps // the journal has dropped the steps that typed any others
	s.passwords.watcher.OnPassword = s.Secrets.AddPassword
	s.Log.Eventf("spawned %s, pid %d, %dx%d", command.Argv[0], s.Child.PID(), plan.Cols, plan.Rows)
	if err := s.startRecording(options.Home); err != nil {
		warnings.AddWarning("this session is not being recorded: " + err.Error())
	}
	if plan.Raw {
		s.Emulator.Feed([]byte(NewlineMode))
		s.Recorder.RecordOutput([]byte(NewlineMode))
	}
	s.beginInput() // a program's start is the first thing that it reacts to
	s.serveSemanticChannel()
	s.Start(listener{s})
	return s, nil
}

func (s *Session) startProcess(command Command, options Options, screen emulator.Emulator) error {
	p := &s.Plan
	env := p.Environment.With(append(s.Semantic.open(options.Home, p), command.Env...)...)
	child, err := pty.Start(pty.Options{Path: command.path, Argv: command.Argv, Env: env, Dir: p.Directory, Cols: p.Cols, Rows: p.Rows, Raw: p.Raw, Umask: p.Umask, Tree: options.Tree, WritableDirectories: p.Sandbox})
	if err == nil {
		s.Terminal = terminal.New(child, screen)
		s.ShortSleep = pty.ShortSleep
		return nil
	}
	s.Semantic.close()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Path == command.path {
		return protocol.Usagef("failed to open session: cannot run '%s': %v; if it is a script, check its #! line", command.Argv[0], pathError.Err)
	}
	return protocol.Errorf(protocol.KindInternal, "failed to open session: %v", err)
}

func (s *Session) startRecording(home paths.Home) (err error) {
	env := map[string]string{"TERM": termName}
	if s.Plan.IsShellNamed {
		env["SHELL"] = s.Plan.Shell
	}
	s.Recorder = recorder.New(recorder.Options{Terminal: s.Terminal, Secrets: &s.Secrets, Log: s.Log, Palette: &s.Plan.Palette, Env: env, GetScrolledView: s.getScrolledView})
	settings := s.Plan.Profile.Recording
	path := home.Recording(settings.Directory, s.Name)
	switch err := paths.CheckRecordingPath(path); {
	case settings.Mode == "disabled":
		if err == nil {
			_ = os.Remove(path) // an earlier session's recording must not be mistaken for this one's
		}
		return nil
	case err != nil:
		return err
	}
	if settings.Directory == "" {
		err = paths.MakePrivate(home.Recordings)
	} else {
		err = os.MkdirAll(settings.Directory, 0o700)
	}
	if err == nil {
		s.Recorder.Cast, err = s.Recorder.AddCast(cast.Options{
			Path: path, Start: s.StartTime, MaxBytes: cmp.Or(settings.MaxBytes, defaultCastBytes), V3: settings.Format == "cast3",
		})
	}
	return err
}
