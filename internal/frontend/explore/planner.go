package explore

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/protocol"
)

const (
	// A model's first steps all go to probes. Later ones are often random, since a large program never runs out of probes.
	directedStepCount    = 400
	lateProbeProbability = 0.5
	// maxDetourLength is how many random steps follow when routes keep missing their probe.
	maxDetourLength = 5
	// maxStrandedStepCount is how long a run continues when only a restart leads to an important probe.
	maxStrandedStepCount = 10
	// maxEraseCount is the longest text that is erased from a field before the next is typed.
	maxEraseCount  = 30
	minRepeatCount = 8
	maxRepeatCount = 25
)

// planner chooses the actions of one run: pending probes and the routes to them, and otherwise random ones.
type planner struct {
	model            *model
	random           *rand.Rand
	initial, current *state
	history          []transition
	typedWords       wordSet

	queue []action // the rest of a probe or an edge
	// sweepOrigin is set while the queue leads to a boundary state.
	sweepOrigin *screen
	followUp    action
	// typedCount is the number of characters typed since the screen was entered.
	typedCount                               int
	routeLength, detourLength, strandedCount int
}

func newPlanner(m *model, random *rand.Rand, first *protocol.Observation) *planner {
	m.Lock()
	defer m.Unlock()
	p := &planner{model: m, random: random, typedWords: wordSet{}}
	p.initial = m.findState(first, p.typedWords)
	p.current = p.initial
	p.current.visitCount++
	return p
}

// isStranded reports whether a restart is the way to the pending probes, as after a list was emptied.
func (p *planner) isStranded() bool { return p.strandedCount > maxStrandedStepCount }

// chooseAction returns a resize without a size to restore the initial one.
func (p *planner) chooseAction(o *protocol.Observation, isResized bool) action {
	m := p.model
	m.Lock()
	defer m.Unlock()
	m.stepCount++
	if len(p.queue) == 0 && isResized && p.random.Float64() < restoreSizeProbability {
		return action{kind: resizeAction}
	}
	if len(p.queue) == 0 && !isResized && (m.stepCount <= directedStepCount || p.random.Float64() < lateProbeProbability) {
		p.fillQueue()
	}
	if len(p.queue) > 0 {
		a := p.queue[0]
		if p.queue = p.queue[1:]; a.region != anyRegion {
			a.x, a.y = choosePosition(p.random, o, a.region)
			a.region = anyRegion
		}
		return a
	}
	s := p.current.screen
	index := m.chooseCandidate(p.random, p.current, o.Mouse, p.followUp)
	return instantiate(p.random, s.candidates[index].action, s.effects[index], o)
}

// fillQueue queues the best probe, or the first edge towards it.
func (p *planner) fillQueue() {
	enter := newKeyAction("Enter")
	if count := len(p.history); count > 0 && p.history[count-1].isEcho && p.history[count-1].action.isText() && p.model.catalog.isAllowed(enter) {
		p.queue = []action{enter}
		return
	}
	if p.detourLength > 0 {
		p.detourLength--
		return
	}
	r := findRoute(p.random, p.current)
	if r.score < rarePriority && findRoute(p.random, p.initial).score >= minorPriority {
		p.strandedCount++
	} else {
		p.strandedCount = 0
	}
	switch {
	case r.probes == nil:
	case r.firstEdge.actions == nil:
		next := r.takeProbe()
		if p.queue, p.routeLength = next.actions, 0; next.isBoundary {
			p.sweepOrigin = p.current.screen
		}
	case p.routeLength >= maxRouteLength: // the edges depend on something that the screen does not show
		(*r.probes)[r.index].priority /= 2
		p.routeLength, p.detourLength = 0, maxDetourLength
	default:
		p.queue = r.firstEdge.actions
		p.routeLength++
	}
	if len(p.queue) > 0 && p.queue[0].isText() && p.typedCount > 0 {
		erase := action{kind: keyAction, value: "Backspace", count: min(p.typedCount, maxEraseCount)}
		if p.model.catalog.isAllowed(erase) {
			p.queue = append([]action{erase}, p.queue...)
		}
	}
}

// recordStep learns from an action. result has no target yet. wasResized and isResized describe the terminal before and after it.
func (p *planner) recordStep(a action, result outcome, textBefore string, o *protocol.Observation, wasResized, isResized bool) {
	m, source := p.model, p.current
	m.Lock()
	defer m.Unlock()
	if result.target = source; !result.hasEnded && !isResized { // a reflowed screen would look new
		m.addTypedWords(p.typedWords, a, o.Text)
		// What a field shows of a text is not a new screen.
		if result.isEcho = isEcho(a, textBefore, o.Text); !a.isText() || !result.isEcho && !source.screen.hasField() {
			result.target = m.findState(o, p.typedWords)
			result.isEcho = result.isEcho && result.target.screen == source.screen
		}
	}
	p.history = append(p.history, transition{source, a, result})
	if !wasResized || result.hasEnded {
		if index := slices.IndexFunc(source.screen.candidates, func(c candidate) bool { return c.matches(a) }); index >= 0 {
			m.recordOutcome(source, index, result)
		}
		recordEdge(p.history)
		m.deriveProbes(p.history, min(max(countTextLines(textBefore)+2, minRepeatCount), maxRepeatCount))
	}
	if len(p.queue) == 0 && p.sweepOrigin != nil {
		m.addSweep(p.sweepOrigin, result.target, 1)
		p.sweepOrigin = nil
	}
	switch {
	case result.target.screen != source.screen:
		p.typedCount = 0
	case result.isEcho:
		p.typedCount += utf8.RuneCountInString(a.value)
	case a.value == "Backspace":
		p.typedCount = max(p.typedCount-a.count, 0)
	}
	p.current, p.followUp = result.target, chooseFollowUp(p.random, a, source, result)
	result.target.visitCount++
}

// countTextLines counts the lines that have a letter.
func countTextLines(text string) (count int) {
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, isLetter) {
			count++
		}
	}
	return count
}

// isEcho reports whether the action's text has appeared on the screen once more.
func isEcho(a action, textBefore, textAfter string) bool {
	const maxPrefixLength = 3
	if !a.isText() && (a.kind != keyAction || len(a.value) > 1 || !isLetter(rune(a.value[0]))) {
		return false
	}
	runes := []rune(a.value)
	prefix := string(runes[:min(len(runes), maxPrefixLength)])
	return strings.TrimSpace(prefix) != "" && strings.Count(textAfter, prefix) > strings.Count(textBefore, prefix) && (a.isText() || countLetters(textAfter) == countLetters(textBefore)+1)
}

func countLetters(text string) (count int) {
	for _, r := range text {
		if isLetter(r) {
			count++
		}
	}
	return count
}
