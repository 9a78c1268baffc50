package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// hangTimeoutDivisor shortens the wait for a hang after an action. Its test is confirmed with the full timeout.
const hangTimeoutDivisor = 4

// errUndelivered means that an action did not reach the program, so a test cannot contain it.
var errUndelivered = errors.New("the input was not delivered")

// checks selects the defects to look for.
type checks struct {
	protocol.HealthOptions
	neverTexts, alwaysTexts []string
}

// exclude returns checks that do not report a defect again.
func (c checks) exclude(defect *protocol.Defect) checks {
	removeText := func(texts []string) []string {
		return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == defect.Cause })
	}
	switch defect.Kind {
	case protocol.DefectNever:
		c.neverTexts = removeText(c.neverTexts)
	case protocol.DefectAlways:
		c.alwaysTexts = removeText(c.alwaysTexts)
	default:
		c.Ignore = append(slices.Clip(c.Ignore), string(defect.Kind))
	}
	return c
}

// driver sends actions to one run of the program, and observes the results.
type driver struct {
	checks
	terminal       *client.Terminal
	observation    protocol.Observation
	initialSize    protocol.Size
	hasFullTimeout bool // for a hang, in the current observation
}

// isCramped reports whether the terminal is smaller than at the start, so that text may be missing.
func (d *driver) isCramped() bool {
	return d.observation.Cols < d.initialSize.Cols || d.observation.Rows < d.initialSize.Rows
}

func (d *driver) isResized() bool {
	return d.initialSize != protocol.Size{Cols: d.observation.Cols, Rows: d.observation.Rows}
}

// hasEnded reports whether the program needs a restart.
func (d *driver) hasEnded() bool {
	return d.observation.Ended || d.observation.Defect != nil && !isCosmetic(d.observation.Defect)
}

// isHangSuspected reports whether the program has hung for the short timeout only.
func (d *driver) isHangSuspected() bool {
	return d.observation.Defect != nil && d.observation.Defect.Kind == protocol.DefectHang && !d.hasFullTimeout
}

// isInterruptible reports whether Ctrl+C returns a program that seems hung to its input loop. It was then doing work that it was asked for.
func (d *driver) isInterruptible(ctx context.Context, actions *catalog) bool {
	interrupt := newKeyAction("Ctrl+c")
	return actions.isAllowed(interrupt) && d.apply(ctx, interrupt) == nil && !d.hasEnded()
}

// verifyHang observes with the full timeout. If ctx ends first, the hang remains suspected.
func (d *driver) verifyHang(ctx context.Context) error {
	suspected := d.observation
	d.hasFullTimeout = true
	err := d.observe(ctx, protocol.ObserveArgs{})
	if err != nil && ctx.Err() != nil {
		d.observation, d.hasFullTimeout = suspected, false
		return nil
	}
	return err
}

func (d *driver) observe(ctx context.Context, args protocol.ObserveArgs) (err error) {
	if args.HealthOptions = d.HealthOptions; !d.hasFullTimeout && !slices.Contains(d.Ignore, string(protocol.DefectHang)) {
		args.HangTimeout = max(d.HangTimeout/hangTimeoutDivisor, 1)
	}
	d.observation, err = client.Call(ctx, d.terminal, protocol.Observe, args)
	o := &d.observation
	if d.isHangSuspected() { // its test has the full timeout
		o.Defect.Summary = o.Defect.Cause
	}
	if d.initialSize.Cols == 0 {
		d.initialSize = protocol.Size{Cols: o.Cols, Rows: o.Rows}
	}
	if err != nil || o.Defect != nil || o.Ended {
		return err
	}
	if o.Defect = d.findViolation(); o.Defect != nil && !args.Thorough { // the screen may be transient
		return d.observe(ctx, protocol.ObserveArgs{Thorough: true})
	}
	return nil
}

func (d *driver) findViolation() *protocol.Defect {
	for _, text := range d.neverTexts {
		if strings.Contains(d.observation.Text, text) {
			return &protocol.Defect{Kind: protocol.DefectNever, Cause: text, Summary: fmt.Sprintf("the screen shows %q", text)}
		}
	}
	for _, text := range d.alwaysTexts {
		if !d.isCramped() && !strings.Contains(d.observation.Text, text) {
			return &protocol.Defect{Kind: protocol.DefectAlways, Cause: text, Summary: fmt.Sprintf("the screen does not show %q", text)}
		}
	}
	return nil
}

// apply sends an action and observes. The observation is also current after errUndelivered.
func (d *driver) apply(ctx context.Context, a action) error {
	if a.isMouse() && !d.observation.Mouse {
		return errUndelivered
	}
	var typing protocol.TypingOptions
	if d.observation.Quiescent || a.kind == keyAction && a.count == 1 && !a.isBurst() { // no Escape is pending, so the pause after one is not needed
		typing.Delay = new(int64(0))
	}
	sendErr := a.send(ctx, d.terminal, typing)
	d.hasFullTimeout = false
	err := d.observe(ctx, protocol.ObserveArgs{AfterEscape: a.isEscape()})
	if err == nil && sendErr != nil {
		return errUndelivered
	}
	return err
}

// drive starts the program, observes its first screen, and calls use.
func (e *explorer) drive(ctx context.Context, c checks, use func(*driver) error) error {
	location, err := e.harness.RunAndDrive(ctx, e.setupTest, func(terminal *client.Terminal) error {
		// A hung program would otherwise delay the end of the session.
		defer func() { _, _ = client.Call(context.WithoutCancel(ctx), terminal, protocol.Kill, protocol.None{}) }()
		d := &driver{checks: c, terminal: terminal, hasFullTimeout: true}
		if err := d.observe(ctx, protocol.ObserveArgs{}); err != nil {
			return err
		}
		return use(d)
	})
	if err != nil && location.File != e.setupTest.File {
		return protocol.Usagef("%s: %v", e.Runner.FormatLocation(location), err)
	}
	return err
}
