package explore

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"tuitest.example/tui-test/protocol"
)

// A run's length is bounded, because shrinking replays it.
const (
	maxQuiescentRunLength = 300
	maxPeriodicRunLength  = 120
)

// maxBriefTimeoutCount is the longest brief exploration, in hang timeouts.
const maxBriefTimeoutCount = 5

// step is an action, and the state in which it was taken.
type step struct {
	action
	source        *state
	mayHaveEffect bool // it changed the screen, or a resize could hide that
}

// worker explores in one session at a time.
type worker struct {
	*explorer
	index     int
	random    *rand.Rand
	model     *model
	checks    checks
	stepCount int
	// suspectedHangs holds the hangs that this worker has seen last for the short timeout.
	suspectedHangs map[defectKey]bool
}

func (w *worker) isFinished(ctx context.Context) bool {
	return ctx.Err() != nil || w.MaxSteps > 0 && w.stepCount >= w.MaxSteps
}

// explore restarts the program until ctx ends.
func (w *worker) explore(ctx context.Context) error {
	for !w.isFinished(ctx) {
		if err := w.drive(ctx, w.checks, func(d *driver) error { return w.exploreRun(ctx, d) }); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// exploreRun acts until the program ends, a defect requires a restart, or the run is long enough.
func (w *worker) exploreRun(ctx context.Context, d *driver) error {
	o := &d.observation
	if w.model == nil {
		if d.hasEnded() {
			return protocol.Usagef("the program ended or failed before any input; it starts in a private directory, so pass the files that it needs with --copy\n\n%s", o.Text)
		}
		w.model = w.selectModel(w.index, o)
	}
	w.runCount.Add(1)
	maxLength := maxPeriodicRunLength
	if w.model != w.sharedModel {
		maxLength = maxQuiescentRunLength
	}
	var steps []step
	p := newPlanner(w.model, w.random, o)
	for !w.reportDefect(d, steps) && !o.Ended && len(steps) < maxLength && !p.isStranded() && !w.isFinished(ctx) {
		textBefore, stylesBefore, wasResized := o.Text, o.StyleHash, d.isResized()
		a := p.chooseAction(o, wasResized)
		if a.kind == resizeAction && a.x == 0 {
			a.x, a.y = d.initialSize.Cols, d.initialSize.Rows
		}
		w.stepCount++
		err := d.apply(ctx, a)
		if err == nil && w.needsFullTimeout(d) {
			err = d.verifyHang(ctx)
		}
		hasChanged := o.Text != textBefore || o.StyleHash != stylesBefore
		switch {
		case err == nil:
			steps = append(steps, step{a, p.current, hasChanged || wasResized})
			w.totalStepCount.Add(1)
		case protocol.ReasonOf(err) == protocol.ReasonTimedOut: // starved, which is not a hang
			return nil
		case !errors.Is(err, errUndelivered):
			return err
		}
		p.recordStep(a, outcome{hasChanged: hasChanged, hasEnded: d.hasEnded()}, textBefore, o, wasResized, d.isResized())
	}
	return nil
}

// needsFullTimeout reports whether a suspected hang is awaited. In a brief exploration, it
// only ends the run the first time; later, slow work must not hide the screens that follow it.
func (w *worker) needsFullTimeout(d *driver) bool {
	if !d.isHangSuspected() {
		return false
	}
	key := (&occurrence{defect: *d.observation.Defect, screenText: d.observation.Text}).getKey()
	isRepeated := w.suspectedHangs[key]
	w.suspectedHangs[key] = true
	return isRepeated || w.MaxFindings > 0 || w.Duration > maxBriefTimeoutCount*w.HangTimeout
}

// isCosmetic reports whether the program remains usable. Such a defect is reported once, so that it hides nothing behind it.
func isCosmetic(defect *protocol.Defect) bool {
	return defect.Kind == protocol.DefectReplacement || defect.Kind == protocol.DefectNever || defect.Kind == protocol.DefectAlways
}

// reportDefect records the current defect, if any, and reports whether it ends the run.
func (w *worker) reportDefect(d *driver, steps []step) bool {
	defect := d.observation.Defect
	if defect == nil {
		return false
	}
	w.addOccurrence(&occurrence{
		defect: *defect, screenText: d.observation.Text, steps: slices.Clone(steps),
		workerIndex: w.index, stepIndex: w.stepCount, isRepeatable: w.model != w.sharedModel, isSuspected: d.isHangSuspected(),
	})
	if !isCosmetic(defect) {
		return true
	}
	w.checks = w.checks.exclude(defect)
	d.checks = w.checks
	return false
}
