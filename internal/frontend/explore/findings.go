package explore

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/protocol"
)

// retryTimeoutCount is for how many shrink timeouts other occurrences are tried, when one is not reproduced.
const retryTimeoutCount = 3

// suspect is a defect on its way to a finding.
type suspect struct {
	first     *occurrence
	remaining []*occurrence // not yet replayed
	shrunk    *occurrence   // nil if no replay reproduced it
	test      string        // "" until it is confirmed

	isInterruptible bool // it is slow work, not a hang
}

// addFindings shrinks and confirms each defect, and writes a test for those that are still distinct.
func (e *explorer) addFindings(ctx context.Context, result *protocol.Exploration) error {
	var suspects []*suspect
	for _, group := range e.groupOccurrences() {
		suspects = append(suspects, &suspect{first: group[0], remaining: group})
	}
	e.shrinkStartTime, e.replayCount = time.Now(), max(cmp.Or(e.Workers, runtime.GOMAXPROCS(0))/max(len(suspects), 1), 1)
	e.processSuspects(suspects, func(s *suspect) { e.shrinkSuspect(ctx, s) })
	suspects = removeDuplicates(suspects)
	e.processSuspects(suspects, func(s *suspect) { e.confirmSuspect(ctx, s) })
	suspects = removeDuplicates(suspects)
	for _, s := range suspects {
		if s.test == "" {
			continue
		}
		defect := &s.shrunk.defect
		path, err := e.writeTest(defect.Kind, s.test)
		if err != nil {
			return err
		}
		result.Findings = append(result.Findings, protocol.Finding{File: protocol.Caller{Dir: e.Runner.Dir}.RelativePath(path), Kind: defect.Kind, Summary: defect.Summary, Test: s.test})
	}
	for _, s := range suspects {
		summary := s.first.defect.Summary
		isListed := slices.Contains(result.Unconfirmed, summary) || slices.ContainsFunc(result.Findings, func(f protocol.Finding) bool { return f.Summary == summary })
		if s.test == "" && !s.isInterruptible && (!s.first.isSuspected || ctx.Err() != nil) && !isListed {
			result.Unconfirmed = append(result.Unconfirmed, summary)
		}
	}
	return nil
}

func (e *explorer) processSuspects(suspects []*suspect, process func(*suspect)) {
	semaphore := make(chan struct{}, cmp.Or(e.Workers, baseWorkerFactor*runtime.GOMAXPROCS(0)))
	var group sync.WaitGroup
	for _, s := range suspects {
		semaphore <- struct{}{}
		group.Go(func() {
			defer func() { <-semaphore }()
			process(s)
		})
	}
	group.Wait()
}

// removeDuplicates keeps the first of the suspects that shrinking has shown to be one defect.
func removeDuplicates(suspects []*suspect) []*suspect {
	isListed := map[defectKey]bool{}
	return slices.DeleteFunc(suspects, func(s *suspect) bool {
		if s.shrunk == nil {
			return false
		}
		key := s.shrunk.getKey()
		isDuplicate := isListed[key]
		isListed[key] = true
		return isDuplicate
	})
}

// shrinkSuspect shrinks the first remaining occurrence that a replay reproduces.
func (e *explorer) shrinkSuspect(ctx context.Context, s *suspect) {
	for s.shrunk = nil; s.shrunk == nil && len(s.remaining) > 0; s.remaining = s.remaining[1:] {
		if s.remaining[0] != s.first && e.hasShrunkFor(retryTimeoutCount) {
			return
		}
		shrinker := e.newShrinker(s.remaining[0])
		if shrinker.shrink(ctx) {
			s.shrunk = &shrinker.best
		}
		s.isInterruptible = s.isInterruptible || shrinker.isInterruptible
	}
}

// confirmSuspect tries other occurrences until the test of one fails.
func (e *explorer) confirmSuspect(ctx context.Context, s *suspect) {
	for s.shrunk != nil {
		if s.test = e.confirmTest(ctx, s.shrunk); s.test != "" {
			return
		}
		if s.shrunk.isSuspected { // the program was only slow
			s.remaining = nil
		}
		e.shrinkSuspect(ctx, s)
	}
}
