package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"tuitest.example/tui-test/internal/engine/handler/expect"
	"tuitest.example/tui-test/internal/engine/handler/input"
	"tuitest.example/tui-test/internal/engine/handler/traces"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/prompt"
	"tuitest.example/tui-test/internal/engine/session"
	ptywright "tuitest.example/tui-test/internal/ptywright/handler"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/shellinteg"
)

// interruptSendTimeout is how long a restart waits to send Ctrl+C, as another call may be typing.
const interruptSendTimeout = time.Second

func (m *Manager) openShell(c *session.Call, args *protocol.OpenArgs) (protocol.OpenResult, error) {
	return m.openSession(c, session.Plan{Spawn: args.Spawn, Shell: cmp.Or(args.Shell, shellinteg.Default()), IsShellNamed: args.Shell != "", NoRC: args.NoRC})
}

func (m *Manager) runProgram(c *session.Call, args *protocol.RunArgs) (result protocol.OpenResult, err error) {
	if !args.Replay {
		return m.openSession(c, session.Plan{Spawn: args.Spawn, Raw: args.Raw, Argv: append([]string{args.Program}, args.Args...)})
	}
	plan, err := ptywright.PlanCassette(c.Caller, args)
	if err == nil {
		result, err = m.openSession(c, plan)
	}
	if s := m.findSession(c.Session); s != nil && err == nil && !result.Reused {
		s.Locked(func() { _, err = s.TryWait(c, protocol.Millis(*s.Plan.Timeouts.Exit), (*probe.Observation).HasExited) })
	}
	return result, err
}

func (m *Manager) openSession(c *session.Call, plan session.Plan) (result protocol.OpenResult, err error) {
	if plan.Isolation, err = m.findWorkspace(plan.Workspace); err != nil {
		return result, err
	}
	if err := plan.Resolve(c.Caller); err != nil {
		return result, err
	}
	s, err := m.replaceSession(c.Session, func(old *session.Session) (*session.Session, error) {
		if old != nil && !plan.Restart && old.IsRunning() {
			result.Reused = true
			old.Locked(func() { _ = old.Secrets.Extend(plan.GetRedactions()) }) // Resolve has compiled the patterns
			return old, nil
		}
		if old != nil {
			if err := verifySession(old, c, &result.Warnings); err != nil {
				return old, err
			}
		}
		return m.startSession(c.Session, old, plan, &result.Warnings)
	})
	if err != nil {
		return result, err
	}
	if difference := s.Plan.FindDifference(&plan); result.Reused && difference != "" {
		result.AddWarning(fmt.Sprintf("session '%s' is already open with a different %s; %s", c.Session, difference, c.FormatHint(protocol.HintRestart)))
	}
	return m.finishOpen(c, s, &plan, result)
}

// startSession closes old, if any, only after checking that plan can be started.
func (m *Manager) startSession(name string, old *session.Session, plan session.Plan, warnings *protocol.Warnings) (*session.Session, error) {
	m.mu.Lock()
	closed := m.closed
	m.mu.Unlock()
	if closed {
		return old, protocol.Errorf(protocol.KindDaemon, "the engine is shutting down").WithReason(protocol.ReasonDaemonClosing)
	}
	command, err := plan.FindCommand(m.options.Home)
	if err != nil {
		return old, err
	}
	if old != nil {
		old.Locked(func() {
			if clip := old.Recorder.Clip; clip != nil {
				warnings.AddWarning("the active recording ends here, and is kept as " + clip.Path())
			}
		})
		if err := old.Close(); err != nil {
			return nil, err
		}
	}
	s, err := session.Start(name, plan, command, session.Options{Home: m.options.Home, Log: m.options.Log, Tree: m.options.Tree, Hooks: session.Hooks{
		HasOnlyCaller:      m.hasOnlyCaller,
		OnAssertionFailure: traces.WriteFailureArtifacts,
		BeforeClose:        func(s *session.Session) { _, _ = traces.Finish(s, nil, &protocol.Outcome{}) }, // only close reports an unwritable trace
	}}, warnings)
	if err == nil {
		s.Locked(func() { traces.Subscribe(s, m.options.Traced) })
	}
	return s, err
}

// finishOpen waits for the prompt as plan asks, and completes the result.
func (m *Manager) finishOpen(c *session.Call, s *session.Session, plan *session.Plan, result protocol.OpenResult) (_ protocol.OpenResult, err error) {
	s.Locked(func() {
		if result.Reused {
			err = s.MaskError(c, waitForFirstPrompt(s, c, plan, &result.Warnings))
		} else {
			err = s.RunStep(c, func() error { return waitForFirstPrompt(s, c, plan, &result.Warnings) })
		}
		result.PID, result.ShellPID, result.Session = os.Getpid(), s.Child.PID(), s.Name
		result.Ready, result.Recording = s.IsReady(), s.Recorder.GetPath()
	})
	if err != nil && !result.Reused && (plan.WaitReady || protocol.ReasonOf(err) == protocol.ReasonTrackingLapsed) {
		err = errors.Join(err, m.removeSession(c.Session))
	}
	return result, err
}

func waitForFirstPrompt(s *session.Session, c *session.Call, plan *session.Plan, warnings *protocol.Warnings) error {
	if !plan.WaitReady && (plan.NoWaitReady || s.Plan.Shell == "") {
		return nil
	}
	if c.Timeout = protocol.Millis(*plan.Timeouts.Ready); !plan.WaitReady && !plan.HasReadyTimeout {
		c.Timeout = prompt.FirstPromptTimeout
	}
	return s.WaitForFirstPrompt(c, plan.WaitReady, warnings)
}

func (m *Manager) restartSession(c *session.Call, args *protocol.RestartArgs) (result protocol.OpenResult, err error) {
	s, err := m.replaceSession(c.Session, func(old *session.Session) (*session.Session, error) {
		if old == nil {
			return nil, protocol.NoSession(c.Session)
		}
		if err := verifySession(old, c, &result.Warnings); err != nil {
			return old, err
		}
		plan := old.Plan
		old.Locked(func() {
			interruptChild(old, c, protocol.Millis(*args.GracefulTimeout))
			size := old.Emulator.State()
			plan.Cols, plan.Rows = size.Cols, size.Rows
			plan.InitialSecrets = old.Secrets.Inherit() // the program may have saved them
		})
		return m.startSession(c.Session, old, plan, &result.Warnings)
	})
	if err != nil {
		return result, err
	}
	return m.finishOpen(c, s, &s.Plan, result)
}

// interruptChild presses Ctrl+C and waits up to timeout for the child to exit.
// A shell does not exit, so the end of its command is enough.
func interruptChild(s *session.Session, c *session.Call, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(c.Context, timeout+interruptSendTimeout)
	defer cancel()
	if !s.HasExited() && input.PressKeys(s, &session.Call{Request: c.Request, Context: ctx}, "Ctrl+C") == nil {
		_, _ = s.TryWait(c, timeout, func(*probe.Observation) bool { return s.Plan.Shell != "" && s.Prompt.IsAtPrompt() }) // the child is closed next anyway
	}
}

func (m *Manager) closeSession(c *session.Call, args *protocol.CloseArgs) (saved protocol.SavedTrace, err error) {
	if args.All {
		return saved, m.removeAllSessions()
	}
	if s := m.findSession(c.Session); s != nil {
		var warnings protocol.Warnings
		if args.Failed == nil || !*args.Failed {
			if err = verifySession(s, c, &warnings); err != nil {
				args.Failed = new(true)
			}
		}
		var traceErr error
		s.Locked(func() { saved, traceErr = traces.Finish(s, c, &args.Outcome) })
		err = cmp.Or(err, traceErr)
		saved.AddWarning(warnings.Warning)
	}
	return saved, cmp.Or(m.removeSession(c.Session), err)
}

// verifySession makes the end-of-test checks before a strict session is closed or replaced.
func verifySession(s *session.Session, c *session.Call, warnings *protocol.Warnings) (err error) {
	verify := &session.Call{Request: &protocol.Request{Op: protocol.Verify.Spec, Session: c.Session, Caller: c.Caller, Args: &protocol.None{}}, Context: c.Context}
	s.Locked(func() {
		if s.Plan.Strict && s.CheckUsable() == nil {
			err = s.RunStep(verify, func() error {
				result, err := expect.Verify(s, verify, nil)
				warnings.AddWarning(result.Warning)
				return err
			})
		}
	})
	return err
}

// saveTrace also works on a session whose emulator has failed.
func (m *Manager) saveTrace(c *session.Call, args *protocol.SaveTraceArgs) (saved protocol.SavedTrace, err error) {
	s := m.findSession(c.Session)
	if s == nil {
		return saved, protocol.NoSession(c.Session)
	}
	s.Locked(func() { saved, err = traces.Save(s, c, args) })
	return saved, err
}

func (m *Manager) listSessions(*session.Call, *protocol.None) (protocol.SessionList, error) {
	return protocol.SessionList{Sessions: m.Names()}, nil
}

func (m *Manager) getStatus(c *session.Call, _ *protocol.None) (protocol.Status, error) {
	status := protocol.Status{Log: m.options.Log.Path(), PID: os.Getpid(), ProtocolVersion: protocol.Revision, Session: c.Session, Version: protocol.Version}
	if s := m.findSession(c.Session); s != nil {
		s.Locked(func() {
			size := s.Emulator.State()
			status.Cols, status.Rows, status.Exited = size.Cols, size.Rows, s.ExitCode()
			status.Shell, status.ShellPID, status.Timeouts = s.Plan.GetNamedShell(), new(s.Child.PID()), &s.Plan.Timeouts
		})
	}
	return status, nil
}
