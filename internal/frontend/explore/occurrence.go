package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

const (
	// maxAttemptCount is how many occurrences of one defect are replayed before it counts as unconfirmed.
	maxAttemptCount = 3
	// maxTriggerCount is how many different triggers are shrunk for a defect that has no location.
	maxTriggerCount = 4
	maxDefectCount  = 50
)

// occurrence is a defect, and the steps from the program's start that led to it.
type occurrence struct {
	defect                 protocol.Defect
	screenText             string
	steps                  []step
	workerIndex, stepIndex int
	isRepeatable           bool // the seed determines it
	isSuspected            bool // it is a hang that was not given the full timeout
}

// compareOccurrences prefers the earliest of repeatable occurrences, which does not
// depend on how far each worker got, and otherwise the shortest.
func compareOccurrences(a, b *occurrence) int {
	if a.isRepeatable && b.isRepeatable {
		return cmp.Or(a.stepIndex-b.stepIndex, a.workerIndex-b.workerIndex)
	}
	return len(a.steps) - len(b.steps)
}

// defectKey identifies a defect.
type defectKey struct {
	kind            protocol.DefectKind
	cause, location string
	// trigger tells apart defects whose symptom says nothing about their cause.
	trigger string
}

func (o *occurrence) getKey() defectKey {
	key := defectKey{kind: o.defect.Kind, cause: o.defect.Cause, location: o.defect.Location}
	switch {
	case key.kind == protocol.DefectHang || key.kind == protocol.DefectOpenFrame:
		// The last steps may only have revealed it, but the screen froze where it happened.
		key.cause, key.trigger = "", strings.Join(splitWords(o.screenText), " ")
		if len(o.steps) > 0 { // its hints do not vary with the data or the size
			key.trigger = cmp.Or(o.steps[len(o.steps)-1].source.screen.group, key.trigger)
		}
	case key.kind == protocol.DefectCrash && key.location == "" && len(o.steps) > 0:
		last := o.steps[len(o.steps)-1]
		if key.trigger = fmt.Sprint(last.kind); last.kind == keyAction {
			key.trigger = last.value
		}
	}
	return key
}

func (e *explorer) addOccurrence(o *occurrence) {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := o.getKey()
	list := append(e.occurrences[key], o)
	slices.SortStableFunc(list, compareOccurrences)
	e.occurrences[key] = list[:min(len(list), maxAttemptCount)]
	if e.MaxFindings > 0 && len(e.occurrences) >= e.MaxFindings {
		e.stopWorkers()
	}
}

// groupOccurrences returns the occurrences of each defect that is worth shrinking, best first.
func (e *explorer) groupOccurrences() [][]*occurrence {
	groups := slices.SortedFunc(maps.Values(e.occurrences), func(a, b []*occurrence) int { return compareOccurrences(a[0], b[0]) })
	triggerCounts := map[protocol.Defect]int{}
	groups = slices.DeleteFunc(groups, func(group []*occurrence) bool {
		symptom := group[0].defect
		symptom.Summary = ""
		triggerCounts[symptom]++
		return triggerCounts[symptom] > maxTriggerCount
	})
	return groups[:min(len(groups), maxDefectCount)]
}
