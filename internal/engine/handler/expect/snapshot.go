package expect

import (
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/protocol"
)

// missingSnapshotTimeout bounds the wait for the idle screen that a missing snapshot's failure shows.
const missingSnapshotTimeout = 2 * time.Second

// snapshotCheck is one snapshot file, and how screens are rendered for it.
type snapshotCheck struct {
	s *session.Session
	c *session.Call
	*snapshotFile
	mask    *locator.View
	options snapshot.Options
}

func (sc *snapshotCheck) setPending() { sc.pending = sc.render(sc.s.GetUnmaskedView()) }

// render returns screen as a snapshot file would hold it.
func (sc *snapshotCheck) render(screen emulator.Screen) string {
	return sc.renderMasked(sc.s.Secrets.MaskSnapshot(screen))
}

// isMatch reports whether screen, which renders as rendered, matches the file. Unrelated text
// that happens to share characters with this run's secrets matches unmasked too.
func (sc *snapshotCheck) isMatch(screen emulator.Screen, rendered string) bool {
	secrets := &sc.s.Secrets
	return rendered != "" && (snapshot.Equal(sc.stored, rendered) ||
		secrets.Stored != nil && snapshot.Equal(sc.stored, sc.renderMasked(secrets.Declared.ForSnapshots().Screen(screen))))
}

// renderMasked returns "" if the mask's pane or line is unresolved.
func (sc *snapshotCheck) renderMasked(screen emulator.Screen) string {
	screen, _, err := sc.mask.Apply(screen)
	if err != nil {
		return ""
	}
	return snapshot.Render(screen, sc.options)
}

// Snapshot handles protocol.ExpectSnapshot.
func Snapshot(s *session.Session, c *session.Call, args *protocol.SnapshotArgs) (result protocol.SnapshotResult, err error) {
	sc := &snapshotCheck{s: s, c: c, options: snapshot.Options{Tags: args.Styles, Colors: args.IncludeColors, Style: args.IncludeStyle, Title: args.IncludeTitle}}
	if args.Styles && args.IncludeColors {
		return result, protocol.OptionError("%s cannot be used with %s", "styles", "include-colors")
	}
	maskOptions := args.MaskOptions
	maskOptions.Mask = slices.Concat(args.Mask, s.Plan.Isolation.GetMaskPatterns())
	if sc.mask, err = s.CompileView(maskOptions); err != nil {
		return result, err
	}
	if sc.snapshotFile, err = loadSnapshotFile(s, c, args.Cwd, args.Name); err != nil {
		return result, err
	}
	defer func() { sc.updatePending(s, err) }()
	switch {
	case args.Update:
		return sc.update(args)
	case sc.missing:
		if _, _, err := s.TryWaitForIdle(c, min(c.Timeout, missingSnapshotTimeout), sc.mask); err != nil {
			return result, err
		}
		sc.setPending()
		return result, s.Fail(c, sc.describeMissing())
	}
	if result, err = sc.compare(); err == nil && args.For == nil && c.Timeout > 0 {
		*session.GetExtension[finalSnapshot](s) = finalSnapshot{c, *args, countSteps(s)}
	}
	return result, err
}

func (sc *snapshotCheck) compare() (protocol.SnapshotResult, error) {
	s, c, result := sc.s, sc.c, protocol.SnapshotResult{Status: "passed"}
	watcher := diff.Watcher{Mask: sc.mask}
	var actual string
	var lastChange time.Time // of the rendered text, which may omit a blinking cursor's style
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		watcher.Update(s.Emulator, s.LastOutputTime())
		if rendered := sc.render(s.GetUnmaskedView()); rendered != actual {
			actual, lastChange = rendered, watcher.LastChange
		}
		if !sc.isMatch(s.GetUnmaskedView(), actual) {
			return false, nil
		}
		required := settle.Requirement{AwaitCommand: true}
		if actual == sc.render(s.Settle.Input.ScreenBeforeWrite) {
			required.Window = s.GetWindow()
		}
		return s.CanPass(o, required, &result.Warnings), nil
	})
	return result, s.Explain(c, err, func() session.Failure {
		_, _, scopeError := sc.mask.Apply(s.GetMessageScreen())
		if f, ok := session.DescribeUnresolvedScope(scopeError); ok {
			return f
		}
		sc.setPending()
		f := session.Failure{
			Reason: protocol.ReasonSnapshotMismatch, Summary: "snapshot mismatch",
			Comparison: &protocol.Comparison{Kind: "snapshot", Expected: sc.stored, Actual: actual},
		}
		f.Body, f.Hints = snapshot.Diff(sc.stored, actual), snapshot.GetHints(sc.stored, actual)
		if time.Since(lastChange) < time.Second {
			note, hints := watcher.DescribeLastChange()
			f.Notes, f.Hints = []string{note}, append(f.Hints, hints...)
		}
		f.Hints = append(f.Hints, protocol.HintWriteSnapshot.List(sc.path)...)
		return f
	})
}

func (sc *snapshotCheck) update(args *protocol.SnapshotArgs) (result protocol.SnapshotResult, err error) {
	s := sc.s
	if err := sc.waitForFinalScreen(args.AllowBlank, &result.Warnings); err != nil {
		return result, err
	}
	screen, _, err := sc.mask.Apply(s.Secrets.MaskSnapshot(s.GetUnmaskedView()))
	if err != nil {
		return result, s.ExplainScope(sc.c, err)
	}
	result.Status, err = sc.save(s, sc.c, args.UpdateOptions, snapshot.Render(screen, sc.options), snapshot.Diff)
	return result, err
}

// waitForFinalScreen waits for a screen that a later comparison will see too.
func (sc *snapshotCheck) waitForFinalScreen(allowBlank bool, warnings *protocol.Warnings) error {
	s, c := sc.s, sc.c
	var scopeError error
	isRefusedBlank := func() bool {
		var screen emulator.Screen
		screen, _, scopeError = sc.mask.Apply(s.GetView(false))
		return scopeError != nil || !allowBlank && locator.Text(screen, false) == ""
	}
	idle, required := settle.NewIdleDetector(s, sc.mask, settle.IdleTime), settle.Requirement{AwaitCommand: true, Window: s.GetWindow()}
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		if isRefusedBlank() {
			return false, nil
		}
		unchanged := s.HasExited() || idle.IsUnchanged(o, s.Settle.Input.Time)
		return s.CheckSettled(o, required).Exact || unchanged && s.CanPass(o, required, warnings), nil
	})
	return s.Explain(c, err, func() session.Failure {
		if isRefusedBlank() {
			if f, ok := session.DescribeUnresolvedScope(scopeError); ok {
				return f
			}
			return session.Failure{
				Summary: session.DescribeUnmetCall(c, err, "updating the snapshot", "the screen is blank"),
				Hints:   protocol.HintOptions.List("if that is intended, use %s", "allow-blank"),
			}
		}
		f := session.Failure{Summary: session.DescribeUnmetCall(c, err, "updating the snapshot", "the screen was not still for "+session.FormatDuration(settle.IdleTime))}
		f.Actual, f.Hints = idle.DescribeLastChange()
		return f
	})
}
