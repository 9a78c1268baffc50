package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Action is how a paused test resumes.
type Action int

// The actions.
const (
	// Resume runs the current line, and stops at the next failure or breakpoint.
	Resume Action = iota
	// StepOver runs the current line, and stops again.
	StepOver
	// SkipLine goes on after a failed line. The test still fails.
	SkipLine
	// Quit ends the run.
	Quit
)

// Pause is a test that has stopped at a line, with its programs still running.
type Pause struct {
	// Failure describes why the line failed. It is empty if the line has not run.
	Failure string
	// Terminal is the session that the test used last.
	Terminal *client.Terminal
	// SentInput must be set if the user typed into the program.
	SentInput bool

	attempt   *Attempt
	stepIndex int // the number of steps, at the end of the test
}

// GetStep returns the current line's location and text. The text is empty at
// the end of the test, and in a script.
func (p *Pause) GetStep() (location, source string) {
	test := p.attempt.test
	if p.stepIndex == len(test.Steps) {
		return test.Name + ", at the end", ""
	}
	step := test.Steps[p.stepIndex]
	return test.variant.formatTestName(p.attempt.run.FormatLocation(step.Location)), step.source
}

// Reload reads the test's file again. The lines that have run must be unchanged.
func (p *Pause) Reload(ctx context.Context) error {
	a := p.attempt
	if a.script != nil {
		return nil // a script's steps are bound to its run
	}
	tests := a.run.loadFile(ctx, a.test.File)
	if parseError := tests[0].ParseError; parseError != nil {
		return fmt.Errorf("%s: %s", a.run.FormatLocation(parseError.Location), parseError.Message)
	}
	index := slices.IndexFunc(tests, func(t *Test) bool { return t.Name == a.test.Name })
	hasSameSource := func(x, y Step) bool { return x.source == y.source }
	if index < 0 || len(tests[index].Steps) < p.stepIndex || !slices.EqualFunc(tests[index].Steps[:p.stepIndex], a.test.Steps[:p.stepIndex], hasSameSource) {
		return errors.New("a line that has already run was changed; undo that, or quit and run the test again")
	}
	a.test = tests[index]
	return nil
}

// ReplaceLine saves text in place of the current line, unless the test would become invalid.
func (p *Pause) ReplaceLine(ctx context.Context, text string) error {
	_, source := p.GetStep()
	errNotEditable := errors.New("this line cannot be edited here; change it in your editor, then retry")
	if source == "" {
		return errNotEditable
	}
	location := p.attempt.test.Steps[p.stepIndex].Location
	path, err := filepath.EvalSymlinks(location.File)
	if err != nil {
		return err
	}
	info, statErr := os.Stat(path)
	original, err := os.ReadFile(path)
	if err = errors.Join(statErr, err); err != nil {
		return err
	}
	lines := strings.SplitAfter(string(original), "\n")
	if location.Line > len(lines) || !strings.Contains(lines[location.Line-1], source) {
		return errNotEditable
	}
	lines[location.Line-1] = strings.Replace(lines[location.Line-1], source, text, 1)
	if err := files.ReplaceText(path, info.Mode().Perm(), strings.Join(lines, "")); err != nil {
		return err
	}
	if err := p.Reload(ctx); err != nil {
		return errors.Join(err, files.ReplaceText(path, info.Mode().Perm(), string(original)))
	}
	return nil
}

// debugSteps runs the steps, and pauses at breakpoints and failures.
func (a *Attempt) debugSteps(ctx context.Context) error {
	var stepErr error
	for index, action := 0, Resume; ; {
		if stepErr != nil || action == StepOver || index < len(a.test.Steps) && a.run.isBreakpoint(a.test, a.test.Steps[index].Location) {
			failedStart := a.findErrorStart(stepErr)
			if action = a.pause(ctx, index, stepErr); stepErr != nil && (action == SkipLine || action == Quit) && a.err == nil {
				a.err, a.errorStart = stepErr, failedStart
			}
		}
		if action == Quit {
			a.run.stop("the run was stopped in the debugger")
			return protocol.Errorf(protocol.KindAssertion, "the test was stopped in the debugger")
		}
		isEnd := index == len(a.test.Steps)
		switch {
		case action == SkipLine:
			a.failedCommands, stepErr, action = nil, nil, Resume
		case isEnd:
			stepErr = a.checkEndOfTest(ctx)
		default:
			stepErr = a.runStep(ctx, &a.test.Steps[index])
		}
		if ctx.Err() != nil || stepErr == nil && isEnd {
			return stepErr
		}
		if stepErr == nil {
			index++
		}
	}
}

func (a *Attempt) pause(ctx context.Context, stepIndex int, stepErr error) Action {
	p := &Pause{attempt: a, stepIndex: stepIndex, Terminal: &client.Terminal{Transport: a.engine, Session: a.lastSession, Dir: a.Terminal.Dir}}
	if stepErr != nil {
		err := a.maskError(stepErr)
		p.Failure = report.NewFailure(err.Message, err.Details, 0, -1).Cause()
	}
	// The user's input is journaled, and must not be attributed to the failed step.
	step := &a.test.Steps[min(stepIndex, len(a.test.Steps)-1)]
	a.stepStarts = append(a.stepStarts, stepStart{step, time.Now()})
	action := a.run.Debugger(ctx, p)
	if p.SentInput {
		a.warnings = append(a.warnings, a.run.FormatLocation(step.Location)+": the debugger gave you the keyboard here, so the result may depend on what you typed")
	}
	return action
}

// isBreakpoint matches --break LINE in the test's own file, and --break FILE:LINE.
func (o *Options) isBreakpoint(t *Test, location Location) bool {
	return slices.ContainsFunc(o.Break, func(breakpoint string) bool { return o.matchBreakpoint(breakpoint, t, location) })
}

func (o *Options) matchBreakpoint(breakpoint string, t *Test, location Location) bool {
	line := strconv.Itoa(location.Line)
	file, hasFile := strings.CutSuffix(breakpoint, ":"+line)
	return hasFile && o.resolvePath(file) == location.File || breakpoint == line && location.File == t.File
}

// checkBreakpoints rejects a breakpoint that would never be reached.
func (o *Options) checkBreakpoints(tests []*Test) error {
	for _, breakpoint := range o.Break {
		if !slices.ContainsFunc(tests, func(t *Test) bool {
			return t.ParseError != nil || slices.ContainsFunc(t.Steps, func(s Step) bool { return o.matchBreakpoint(breakpoint, t, s.Location) })
		}) {
			return protocol.Usagef("--break %s: no selected test has a command on that line; expected LINE or FILE:LINE", breakpoint)
		}
	}
	return nil
}
