package explore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"tuitest.example/tui-test/protocol"
)

const (
	// Shrinking takes half of the exploration's duration, within these bounds.
	minShrinkTimeout = 2 * time.Second
	maxShrinkTimeout = 90 * time.Second
	// maxShortStepCount steps fit in maxLineCount lines, each with its wait.
	maxShortStepCount = 10
)

// shrinker looks for the shortest steps that reproduce a defect.
type shrinker struct {
	*explorer
	checks checks
	best   occurrence
	// tried holds the candidates that failed to reproduce it, as test lines.
	tried map[string]bool
	// isImmediate means that the best steps show the defect without a wait for timers.
	isImmediate  bool
	isReproduced bool
	// isInterruptible means that the hang is not a defect.
	isInterruptible bool
}

// newShrinker checks for no cosmetic defect other than the occurrence's own.
func (e *explorer) newShrinker(o *occurrence) *shrinker {
	s := &shrinker{explorer: e, checks: checks{HealthOptions: e.HealthOptions}, best: *o, tried: map[string]bool{}}
	switch o.defect.Kind {
	case protocol.DefectNever:
		s.checks.neverTexts = []string{o.defect.Cause}
	case protocol.DefectAlways:
		s.checks.alwaysTexts = []string{o.defect.Cause}
	}
	if o.defect.Kind != protocol.DefectReplacement {
		s.checks = s.checks.exclude(&protocol.Defect{Kind: protocol.DefectReplacement})
	}
	return s
}

// isSameDefect lets a crash gain a location, since a narrow terminal truncates a traceback.
func (s *shrinker) isSameDefect(defect *protocol.Defect) bool {
	expected := &s.best.defect
	return defect != nil && defect.Kind == expected.Kind &&
		(defect.Kind == protocol.DefectHang || expected.Cause == "" || defect.Cause == expected.Cause && (expected.Location == "" || defect.Location == expected.Location))
}

// reproduction is the result of a replay that showed the defect.
type reproduction struct {
	steps                        []step // those that were needed
	observation                  protocol.Observation
	isImmediate, isInterruptible bool
}

// replaySteps returns nil unless a new run shows the defect.
func (s *shrinker) replaySteps(ctx context.Context, steps []step) (result *reproduction) {
	_ = s.drive(ctx, s.checks, func(d *driver) error { // a replay that fails has not reproduced anything
		var delivered []step
		isRunning := func() bool { return d.observation.Defect == nil && !d.observation.Ended }
		for index := 0; index < len(steps) && isRunning(); index++ {
			err := d.apply(ctx, steps[index].action)
			if err == nil && d.isHangSuspected() && s.best.defect.Kind != protocol.DefectHang {
				err = d.verifyHang(ctx)
			}
			if err == nil {
				delivered = append(delivered, steps[index])
			} else if !errors.Is(err, errUndelivered) {
				return err
			}
		}
		isImmediate := !isRunning()
		hasSameEnd := len(steps) > 0 && len(s.best.steps) > 0 && steps[len(steps)-1] == s.best.steps[len(s.best.steps)-1]
		if !isImmediate && (!s.isImmediate || !hasSameEnd) {
			if err := d.observe(ctx, protocol.ObserveArgs{Thorough: true}); err != nil {
				return err
			}
		}
		if s.isSameDefect(d.observation.Defect) {
			result = &reproduction{steps: delivered, observation: d.observation, isImmediate: isImmediate}
			result.isInterruptible = !s.isReproduced && s.best.defect.Kind == protocol.DefectHang && d.isInterruptible(ctx, s.sharedModel.catalog)
		}
		return nil
	})
	return result
}

// isFinished reports whether the search has used its time. A test that would be too long gets more.
func (s *shrinker) isFinished() bool {
	if s.isReproduced && len(s.best.steps) > maxShortStepCount {
		return time.Since(s.shrinkStartTime) >= maxShrinkTimeout
	}
	return s.hasShrunkFor(1)
}

// hasShrunkFor reports whether shrinking has lasted for a multiple of its timeout.
func (e *explorer) hasShrunkFor(timeoutCount time.Duration) bool {
	return time.Since(e.shrinkStartTime) >= timeoutCount*min(max(protocol.Millis(e.Duration)/2, minShrinkTimeout), maxShrinkTimeout)
}

// tryCandidates makes the first candidate that reproduces the defect the best, and returns its index or -1.
// It replays several at once, which does not change the result.
func (s *shrinker) tryCandidates(ctx context.Context, candidates ...[]step) int {
	var indexes []int
	isListed := map[string]bool{}
	for index, steps := range candidates {
		if id := formatSteps(steps, "\n"); !s.tried[id] && !isListed[id] {
			isListed[id], indexes = true, append(indexes, index)
		}
	}
	for batch := range slices.Chunk(indexes, s.replayCount) {
		// Until the defect is reproduced, each call replays at least one batch.
		if ctx.Err() != nil || s.isFinished() && (s.isReproduced || batch[0] != indexes[0]) {
			break
		}
		for offset, result := range s.replayBatch(ctx, candidates, batch) {
			if result == nil {
				s.tried[formatSteps(candidates[batch[offset]], "\n")] = true
				continue
			}
			s.isReproduced, s.isImmediate, s.isInterruptible = true, result.isImmediate, result.isInterruptible
			if s.best.steps, s.best.screenText = result.steps, result.observation.Text; s.best.defect.Kind != protocol.DefectHang {
				s.best.defect = *result.observation.Defect
			}
			return batch[offset]
		}
	}
	return -1
}

// replayBatch cancels the replays that follow a successful one.
func (s *shrinker) replayBatch(ctx context.Context, candidates [][]step, indexes []int) []*reproduction {
	results := make([]*reproduction, len(indexes))
	var replays sync.WaitGroup
	for offset, index := range indexes {
		ownContext := ctx
		laterContext, cancelLater := context.WithCancel(ctx)
		defer cancelLater()
		replays.Go(func() {
			if results[offset] = s.replaySteps(ownContext, candidates[index]); results[offset] != nil {
				cancelLater()
			}
		})
		ctx = laterContext
	}
	replays.Wait()
	return results
}

// shrink reports whether any replay reproduced the defect.
func (s *shrinker) shrink(ctx context.Context) bool {
	steps := s.best.steps
	isIneffective := func(s step) bool { return !s.mayHaveEffect }
	// Most defects need only the way to their screen, and the last few steps on it.
	var candidates [][]step
	for _, keptCount := range []int{1, 3, 8} {
		for _, getNode := range []func(*state) any{func(s *state) any { return s.screen }, func(s *state) any { return s }} {
			candidates = append(candidates, removeCycles(steps, keptCount, getNode))
		}
	}
	if s.tryCandidates(ctx, candidates...) < 0 && s.tryCandidates(ctx, removeMatches(steps, isIneffective)) < 0 && s.tryCandidates(ctx, steps) < 0 || s.isInterruptible {
		return false
	}
	for _, matches := range []func(step) bool{isIneffective, func(s step) bool { return s.kind == resizeAction }, func(s step) bool { return s.kind != keyAction }} {
		if steps := removeMatches(s.best.steps, matches); len(steps) < len(s.best.steps) {
			s.tryCandidates(ctx, steps)
		}
	}
	s.removeSteps(ctx)
	s.simplifySteps(ctx)
	for stepCount := -1; stepCount != len(s.best.steps); { // one removal can allow another
		stepCount = len(s.best.steps)
		s.removeSteps(ctx)
	}
	return true
}

// removeMatches keeps the last step.
func removeMatches(steps []step, matches func(step) bool) []step {
	lastIndex := max(len(steps)-1, 0)
	return append(slices.DeleteFunc(slices.Clone(steps[:lastIndex]), matches), steps[lastIndex:]...)
}

// removeCycles drops the steps between two visits to one node, except among the last keptCount.
func removeCycles(steps []step, keptCount int, getNode func(*state) any) (path []step) {
	end := max(len(steps)-keptCount, 0)
	for index, current := range steps {
		if index <= end {
			if start := slices.IndexFunc(path, func(earlier step) bool { return getNode(earlier.source) == getNode(current.source) }); start >= 0 {
				path = path[:start]
			}
		}
		path = append(path, current)
	}
	return path
}

// removeSteps removes ever shorter ranges, as delta debugging does. Every pair is
// tried too, because a step that opens a screen can go only with the one that closes it.
func (s *shrinker) removeSteps(ctx context.Context) {
	for length := max(len(s.best.steps)/2, 2); ; length = max(length/2, min(length-1, 2)) {
		stride := length
		if length <= 2 {
			stride = 1
		}
		for start := 0; ; {
			var candidates [][]step
			for from := start; from+length < len(s.best.steps) || length == 1 && from < len(s.best.steps); from += stride {
				candidates = append(candidates, slices.Delete(slices.Clone(s.best.steps), from, from+length))
			}
			index := s.tryCandidates(ctx, candidates...)
			if index < 0 {
				break
			}
			start += index * stride
		}
		if length == 1 {
			return
		}
	}
}

// simplifySteps shortens repeats and texts.
func (s *shrinker) simplifySteps(ctx context.Context) {
	for index := 0; index < len(s.best.steps); index++ {
		for isSimplified := true; isSimplified && index < len(s.best.steps); {
			var candidates [][]step
			for _, simpler := range listSimplerActions(s.best.steps[index].action) {
				candidates = append(candidates, slices.Clone(s.best.steps))
				candidates[len(candidates)-1][index].action = simpler
			}
			isSimplified = s.tryCandidates(ctx, candidates...) >= 0
		}
	}
}

func listSimplerActions(a action) (actions []action) {
	runes := []rune(a.value)
	switch {
	case a.count > 1:
		for _, count := range []int{1, a.count / 2, a.count * 3 / 4} {
			simpler := a
			simpler.count = count
			actions = append(actions, simpler)
		}
	case a.isBurst():
		keys := strings.Fields(a.value)
		for _, part := range [][]string{keys[:len(keys)/2], keys[len(keys)/2:], keys[1:], keys[:len(keys)-1]} {
			actions = append(actions, newKeyAction(strings.Join(part, " ")))
		}
	case a.isText() && len(runes) > 1:
		for _, part := range [][]rune{runes[:1], runes[:len(runes)/2], runes[len(runes)/2:]} {
			simpler := newTextAction(string(part))
			if a.kind == pasteAction {
				simpler.kind = pasteAction
			}
			actions = append(actions, simpler)
		}
	}
	return actions
}
