package explore

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/protocol"
)

const (
	untriedFactor = 3.0
	// restoreSizeProbability is that of undoing a resize at each step.
	restoreSizeProbability = 0.45
	// submitProbability is that of Enter directly after text.
	submitProbability = 0.7
	repeatProbability = 0.1
	// These apply after a key has moved a selection.
	continueProbability = 0.5
	openProbability     = 0.4
	// maxMouseColumn is the last that the legacy mouse encoding sends as valid UTF-8.
	maxMouseColumn = 94
)

// chooseFollowUp returns the action that a user would likely take after previous, or
// the zero action. It submits a text, continues through a list, and opens what is newly selected.
func chooseFollowUp(random *rand.Rand, previous action, source *state, result outcome) action {
	hasMoved := previous.kind == keyAction && result.target != source && result.target.screen == source.screen
	isNavigation := slices.Contains([]string{"Down", "Right", "Tab", "j"}, previous.value)
	switch chance := random.Float64(); {
	case previous.isText() && (result.isEcho || !result.hasChanged) && chance < submitProbability:
		return newKeyAction("Enter")
	case hasMoved && isNavigation && chance < continueProbability:
		return newKeyAction(previous.value)
	case hasMoved && len(result.target.tryCounts) < 3 && chance > 1-openProbability:
		return newKeyAction("Enter")
	}
	return action{}
}

// chooseCandidate returns an index in the state's candidates, preferably that of followUp.
func (m *model) chooseCandidate(random *rand.Rand, current *state, hasMouse bool, followUp action) int {
	s := current.screen
	s.visitCount++
	chosen, totalWeight := 0, 0.0
	for index, c := range s.candidates {
		if c.action == followUp && s.effects[index].endCount < 3 {
			chosen = index
			break
		}
		if c.isMouse() && !hasMouse {
			continue
		}
		weight := m.computeWeight(s, index)
		if !c.isMouse() { // each has a new position
			weight /= float64(1 + current.tryCounts[index])
		}
		if totalWeight += weight; random.Float64()*totalWeight < weight {
			chosen = index
		}
	}
	current.tryCounts[chosen]++
	return chosen
}

// computeWeight favours actions that are untried, that change the screen, and that lead to less visited screens.
func (m *model) computeWeight(s *screen, index int) float64 {
	c, e := s.candidates[index], s.effects[index]
	weight, total := c.weight, m.effects[c.action]
	hasField := s.hasField()
	switch {
	case c.isText() && hasField:
		weight *= 10
	case c.action == newKeyAction("Backspace") && hasField:
		weight *= 8
	case c.isText(): // it would act as a burst of shortcuts
		weight /= float64(1 + s.textCount)
	case c.kind == keyAction && len(c.value) == 1 && hasField:
		weight /= 8
	case c.kind == resizeAction:
		weight /= 1 + float64(e.tryCount)
	}
	endRate := float64(total.endCount) / float64(total.tryCount+1)
	if e.tryCount == 0 {
		if c.weight < navigationWeight && !c.isText() {
			weight *= float64(total.changeCount+1) / float64(total.tryCount+1)
		}
		return weight * untriedFactor * (1 - endRate)
	}
	if e.endCount > 0 {
		weight *= math.Pow(1-float64(e.endCount)/(float64(e.tryCount)+0.5), 3) / float64(1+e.endCount)
	}
	if e.target != nil {
		weight *= min(max(float64(s.visitCount+1)/float64(e.target.visitCount+1), 0.25), 6)
	}
	return weight * (float64(e.changeCount) + 0.3) / (float64(e.tryCount) + 0.3)
}

// instantiate gives a candidate its position, or sometimes repeats it to reach the end of a list or a field.
func instantiate(random *rand.Rand, a action, e effect, o *protocol.Observation) action {
	if a.isMouse() {
		a.x, a.y = choosePosition(random, o, anyRegion)
	}
	if a.kind == dragAction {
		a.endX, a.endY = choosePosition(random, o, anyRegion)
	}
	probability := repeatProbability
	if a.value == "Backspace" {
		probability *= 4
	}
	isRepeatable := a.kind == scrollAction || a.kind == keyAction && !a.isEscape() && (e.changeCount > 0 || a.value == "Backspace") && e.endCount == 0
	if isRepeatable && random.Float64() < probability*(1+1/float64(1+e.tryCount)) {
		a.count = [...]int{3, 6, 12, 12, 25}[random.IntN(5)]
	}
	return a
}

// region is a part of the screen for a mouse action.
type region uint8

const (
	anyRegion region = iota
	textRegion
	blankRegion // likely to be outside any list
)

// choosePosition returns a cell in a region. For anyRegion, it is a cell with text, a cell on an edge, or any cell.
func choosePosition(random *rand.Rand, o *protocol.Observation, r region) (x, y int) {
	x, y = random.IntN(o.Cols), random.IntN(o.Rows)
	switch choice := random.IntN(8); {
	case r == blankRegion:
		x, y = min(4, o.Cols/2), findBlankRow(o)
	case r == anyRegion && choice == 0:
		x = random.IntN(2) * (o.Cols - 1)
	case r == anyRegion && choice == 1:
		y = random.IntN(2) * (o.Rows - 1)
	case r == anyRegion && choice <= 3:
	default:
		wordCount := 0
		for row, line := range strings.Split(o.Text, "\n") {
			for offset, r := range line {
				if isLetter(r) && (offset == 0 || line[offset-1] == ' ') {
					if wordCount++; random.IntN(wordCount) == 0 {
						x, y = ansi.StringWidth(line[:offset]), row
					}
				}
			}
		}
	}
	return min(x, o.Cols-1, maxMouseColumn), min(y, maxMouseColumn)
}

// findBlankRow returns the middle of the longest run of rows without a letter.
func findBlankRow(o *protocol.Observation) (middleRow int) {
	lines := strings.Split(o.Text, "\n")
	length, maxLength := 0, 0
	for row := range o.Rows {
		if length++; row < len(lines) && strings.ContainsFunc(lines[row], isLetter) {
			length = 0
		} else if length > maxLength {
			maxLength, middleRow = length, row-length/2
		}
	}
	return middleRow
}
