package explore

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Priorities of probes. Finding screens comes first, then the commonest defects, then what costs a restart.
const (
	hintPriority     = 10.0
	boundaryPriority = 8.0
	commonPriority   = 6.0
	minorPriority    = 4.0
	exitPriority     = 5.5
	extraPriority    = 3.5
	rarePriority     = 2.0
	minPriority      = 1.0
	exitDecay        = 0.85
	// keyBurstLength is how many keys that are unlikely to be bound are sent as one action.
	keyBurstLength = 9
	// maxSweepCount bounds the boundary states of one screen in which every hint is tried.
	maxSweepCount = 10
	// changeSweepScale applies to a state that one key has changed, which is less likely to be a boundary.
	changeSweepScale = 0.55
)

// probe is a short series of actions that is worth trying once.
type probe struct {
	actions  []action
	priority float64
	// isBoundary means that it may reach the end of a list, or empty it.
	isBoundary bool
	// isRequired means that it may lead to another screen, so every model needs its result.
	isRequired bool
}

func newProbe(priority float64, actions ...action) probe {
	return probe{actions: actions, priority: priority}
}

func newKeyProbe(priority float64, key string) probe {
	return probe{actions: []action{newKeyAction(key)}, priority: priority, isRequired: priority >= minorPriority}
}

// getPriority defers keys that end the program, and Textual's large built-in command palette.
func (h hint) getPriority() float64 {
	switch {
	case h.label == "palette":
		return minPriority
	case h.isExit():
		return exitPriority
	case h.key == "Escape" || h.label == "back":
		return commonPriority + 1
	case h.key == "Up" || h.key == "Left":
		return minorPriority
	case !h.isLabelled:
		return minorPriority + 1
	case h.label == "delete" || h.label == "remove": // other keys need the items
		return boundaryPriority
	}
	return hintPriority
}

// listScreenProbes returns what to try on a new screen.
func (m *model) listScreenProbes(s *screen, hasMouse bool) (probes []probe) {
	hints := s.hints
	isListed := map[string]bool{}
	addKeys := func(priority float64, keys ...string) {
		for _, key := range keys {
			if !isListed[key] {
				isListed[key], probes = true, append(probes, newKeyProbe(priority, key))
			}
		}
	}
	// Each exit costs a restart, and most programs handle a key in the same way on every screen.
	addExit := func(priority float64, key string) {
		isListed[key], probes = true, append(probes, newProbe(max(priority*math.Pow(exitDecay, float64(m.exitCounts[key])), 1.2*minPriority), newKeyAction(key)))
		if s.base == s {
			m.exitCounts[key]++
		}
	}
	for _, h := range hints {
		if h.isExit() {
			addExit(exitPriority, h.key)
		} else {
			addKeys(h.getPriority(), h.key)
		}
	}
	for _, key := range []string{"Ctrl+c", "q"} {
		if !isListed[key] {
			addExit(extraPriority, key)
		}
	}
	addKeys(hintPriority, "Enter", "Down")
	addKeys(commonPriority-1, "Escape")
	addKeys(minorPriority, "Tab", "Right")
	addKeys(rarePriority+1, "Space", "?", "/", "j")
	// On a screen with shortcuts, letters would trigger them.
	probes = append(probes, probe{actions: []action{{kind: typeAction, value: "42"}}, priority: minorPriority, isRequired: true})
	if !slices.ContainsFunc(hints, hint.isShortcut) {
		probes = append(probes, probe{actions: []action{{kind: typeAction, value: "abc"}}, priority: hintPriority + 1, isRequired: true})
	}
	for _, size := range []struct {
		cols, rows int
		priority   float64
	}{{1, 1, boundaryPriority}, {12, 4, extraPriority}, {30, 9, rarePriority}} {
		probes = append(probes, newProbe(size.priority, action{kind: resizeAction, x: size.cols, y: size.rows}, action{kind: resizeAction}))
	}
	if hasMouse {
		probes = append(probes,
			newProbe(commonPriority, action{kind: clickAction, value: "left", count: 1, region: blankRegion}),
			newProbe(extraPriority, action{kind: clickAction, value: "left", count: 1, region: textRegion}),
			newProbe(rarePriority+1, action{kind: scrollAction, value: "down", count: 12, region: textRegion}, action{kind: scrollAction, value: "up", count: 15, region: textRegion}))
	}
	addKeys(rarePriority, "1", "2", "3", "9", "0")
	var rareKeys []string
	for _, candidate := range m.catalog.candidates {
		if candidate.kind == keyAction && !isListed[candidate.value] && !unicode.IsDigit(rune(candidate.value[0])) { // digits would form a huge count
			rareKeys = append(rareKeys, candidate.value)
		}
	}
	priority := rarePriority + 1
	for keys := range slices.Chunk(rareKeys, keyBurstLength) { // the catalog has the likeliest first
		probes = append(probes, newProbe(priority, newKeyAction(strings.Join(keys, " "))))
		priority = max(priority*0.93, minPriority)
	}
	return probes
}

// listFieldProbes returns the texts to submit in a field, with those that fail most often first.
func listFieldProbes() (probes []probe) {
	enter := newKeyAction("Enter")
	priority := hintPriority - 1
	for _, text := range []string{wideText, "0", strings.Repeat("w", longTextLength), "-1", markupText, "abc", "  ", hugeNumberText, "1.5", "👩‍💻🙂e\u0301"} {
		probes = append(probes, newProbe(priority, newTextAction(text), enter))
		priority *= 0.92
	}
	return append(probes,
		newProbe(commonPriority, action{kind: keyAction, value: "Backspace", count: 3}),
		newProbe(minorPriority, action{kind: pasteAction, value: "one\ntwo\t日本語\n"}, enter))
}

// addProbes leaves most of another model's share of the probes to that model.
func (m *model) addProbes(list *[]probe, s *screen, scale float64, probes ...probe) {
	for _, p := range probes {
		if p.priority *= scale; p.priority < minPriority || slices.ContainsFunc(p.actions, func(a action) bool { return !m.catalog.isAllowed(a) }) {
			continue
		}
		if !p.isRequired && !m.share.contains(s.group+p.actions[0].value, p.actions[0].x) {
			p.priority = max(p.priority*otherShareScale, minPriority)
		}
		*list = append(*list, p)
	}
}

// transition is one step of a run.
type transition struct {
	source *state
	action action
	outcome
}

// deriveProbes adds the probes that the last of a run's transitions suggests. repeatCount is enough to pass the end of a visible list.
func (m *model) deriveProbes(history []transition, repeatCount int) {
	last := history[len(history)-1]
	s, key := last.source.screen, last.action.value
	if last.isEcho && !s.hasFieldProbes {
		s.hasFieldProbes = true
		// Keys would only be typed into the field.
		s.probes = slices.DeleteFunc(s.probes, func(p probe) bool { return p.actions[0].isText() || p.actions[0].typesCharacter() && !p.isRequired })
		m.addProbes(&s.probes, s, s.novelty, slices.DeleteFunc(listFieldProbes(), func(p probe) bool { return p.actions[0] == last.action })...)
	}
	if last.action.kind != keyAction || last.isEcho || last.hasEnded || !last.hasChanged {
		return
	}
	if last.action.isBurst() {
		for key := range strings.FieldsSeq(key) {
			if !s.hasField() && s.markDerived("burst "+key) {
				m.addProbes(&s.base.probes, s, s.base.novelty, newKeyProbe(rarePriority+1, key))
			}
		}
		return
	}
	m.deriveRemovalProbes(history, repeatCount)
	if last.target.screen.group != s.group || key == "Escape" || s.hasField() && key != "Tab" {
		return
	}
	isForward := slices.Contains([]string{"Down", "j", "Right", "l", "Tab"}, key)
	if isForward && last.target.visitCount == 0 && last.action.count == 1 { // a menu's entries lead to different screens
		target := last.target
		s.selectionCount++
		scale := s.novelty * math.Pow(0.75, float64(max(s.selectionCount-2*len(s.entryGroups)-1, 0)))
		m.addProbes(&target.probes, s, scale, newKeyProbe(hintPriority-2, "Enter"), newKeyProbe(hintPriority-3, key))
		if findEdge(last.source.edges, newKeyAction("Enter")) < 0 && s.selectionCount == 1 {
			m.addProbes(&last.source.probes, s, scale, newKeyProbe(hintPriority-1, "Enter"))
		}
		if key == "Tab" {
			m.addProbes(&target.probes, s, scale, newProbe(minorPriority, newTextAction(wideText), newKeyAction("Enter")), newProbe(minorPriority, newTextAction("0"), newKeyAction("Enter")))
		}
	}
	if s.isHinted(key) && !isForward && last.target.visitCount == 0 && s.markDerived("change "+key) {
		m.addSweep(s, last.target, changeSweepScale)
	}
	if (isForward || s.isHinted(key)) && key != "Enter" && s.markDerived("repeat "+key) {
		p := probe{actions: []action{{kind: keyAction, value: key, count: repeatCount}}, priority: minorPriority + 1, isBoundary: isForward}
		if key == "Down" || key == "j" {
			p.priority = boundaryPriority
		}
		m.addProbes(&s.base.probes, s, s.base.novelty, p)
	}
}

// deriveRemovalProbes recognises a key, with or without a confirmation, that shortens a list.
// It then removes the last item, and all items.
func (m *model) deriveRemovalProbes(history []transition, repeatCount int) {
	last := history[len(history)-1]
	first, removal := last, []action{last.action}
	if last.source.screen.group != last.target.screen.group { // it may have confirmed the action that opened a dialog
		for _, first = range slices.Backward(history) {
			if first.source.screen != last.source.screen {
				break
			}
		}
		removal = []action{first.action, last.action}
	}
	s, key := first.source.screen, first.action.value
	isSingleKey := func(a action) bool { return a == newKeyAction(a.value) && !a.isBurst() && !a.isEscape() }
	if !isSingleKey(first.action) || !isSingleKey(last.action) || slices.Contains([]string{"Down", "Up", "j", "k"}, key) ||
		s.group != last.target.screen.group || last.target.lineCount >= first.source.lineCount || s.hasField() || !s.markDerived("remove "+key) {
		return
	}
	removeAll := slices.Repeat(removal, repeatCount)
	if len(removal) == 1 {
		removeAll = []action{{kind: keyAction, value: key, count: repeatCount}}
		s.markDerived("repeat " + key)
	}
	downKey := "Down"
	if s.isHinted("j") {
		downKey = "j"
	}
	removeLast := append([]action{{kind: keyAction, value: downKey, count: repeatCount}}, removal...)
	m.addProbes(&s.base.probes, s, s.base.novelty,
		probe{actions: removeLast, priority: hintPriority, isBoundary: true}, probe{actions: removeAll, priority: boundaryPriority, isBoundary: true})
}

// addSweep tries each hint again in a boundary state, which was reached from origin.
func (m *model) addSweep(origin *screen, boundary *state, scale float64) {
	if origin.base.sweepCount >= maxSweepCount || boundary.sweepScale >= scale {
		return
	}
	origin.base.sweepCount++
	boundary.sweepScale = scale
	probes := []probe{newKeyProbe(hintPriority+1, "Enter")}
	for _, h := range origin.hints {
		if h.getPriority() >= boundaryPriority && h.key != "Enter" {
			probes = append(probes, newKeyProbe(boundaryPriority+1, h.key))
		}
	}
	m.addProbes(&boundary.probes, origin, scale*origin.base.novelty, probes...)
}
