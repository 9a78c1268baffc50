// Package journal keeps a session's latest operations in memory, with the
// screen before and after each. It does no I/O. The terminal's mutex guards it.
package journal

import (
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/protocol"
)

// The oldest steps are dropped beyond either limit.
const (
	MaxSteps = 10000
	maxBytes = 64 << 20
)

// Journal is the steps of one session.
type Journal struct {
	Steps        []Step
	DroppedCount int
	Failed       bool    // an assertion has failed, or an operation had an internal error
	Exit         *Moment // when the child exited by itself

	size          int
	latest        Moment // steps share its screen until the revision changes
	revision      uint64
	unchargedSize int // of screens that no step has counted yet
}

// Moment is a time since the session's start, and its screen. The cast cannot
// replace it: a cast merges output, may be truncated, and may be disabled.
type Moment struct {
	Time   time.Duration
	Screen emulator.Screen
	Tree   *semantic.Tree
}

// StartState is the screen, idle duration and prompt state at the start of a step.
type StartState struct {
	Moment
	IdleDuration time.Duration
	AtPrompt     bool
	LastExitCode *int
}

// Step is one operation.
type Step struct {
	Start StartState
	End   Moment
	// ScreenAtInput is set if the screen changed while input waited for the program.
	ScreenAtInput emulator.Screen
	Op            *protocol.Spec
	Name          string // for failures and traces
	Location      string // FILE:LINE in a library's caller
	Args          []byte // JSON, without secrets
	EndsLine      bool   // secret input ended with Enter
	Error         string
	ErrorKind     protocol.Kind
	Details       []byte // JSON

	size int
}

// NeedsScreen reports whether the stored screen predates revision.
func (j *Journal) NeedsScreen(revision uint64) bool {
	return j.latest.Screen == nil || j.revision != revision
}

// SetScreen stores the snapshot of a revision.
func (j *Journal) SetScreen(revision uint64, screen emulator.Screen) {
	j.unchargedSize += estimateSize(screen, j.latest.Screen)
	j.latest.Screen, j.revision = screen, revision
}

// NewMoment pairs the stored screen with a time and a tree.
func (j *Journal) NewMoment(elapsed time.Duration, tree *semantic.Tree) Moment {
	if tree != j.latest.Tree {
		j.latest.Tree, j.unchargedSize = tree, j.unchargedSize+tree.EstimateSize()
	}
	j.latest.Time = elapsed
	return j.latest
}

// estimateSize excludes the rows that screen shares with previous.
func estimateSize(screen, previous emulator.Screen) int {
	state, previousFeeds := screen.State(), uint64(0)
	if previous != nil {
		previousFeeds = previous.State().Feeds
	}
	size := 256 + 8*state.Rows
	for y := range state.Rows {
		if screen.Row(y).Version > previousFeeds {
			size += 96 + 2*state.Cols
		}
	}
	return size
}

// NoteResult updates Failed from the result of any operation, even one that is not stored.
func (j *Journal) NoteResult(err error) {
	kind := protocol.KindOf(err)
	j.Failed = j.Failed || kind == protocol.KindAssertion || kind == protocol.KindInternal
}

// Append completes step from its request and its error, and stores it. It
// returns the error's summary. isSecret omits the arguments.
func (j *Journal) Append(step Step, request *protocol.Request, isSecret bool, err error) string {
	var args map[string]any
	args, step.EndsLine = getStorableArgs(request, isSecret)
	step.Op, step.Name, step.Location = request.Op, request.GetOperationName(), request.Caller.Location
	step.Args, _ = protocol.Marshal(args) // arguments always marshal: most arrived as JSON
	if err != nil {
		e := protocol.AsError(err)
		step.Error, step.ErrorKind = e.Wire().Message, e.Kind
		step.Details, _ = protocol.Marshal(e.Details) // plain values
	}
	step.size, j.unchargedSize = len(step.Args)+len(step.Details)+j.unchargedSize, 0
	j.Steps, j.size = append(j.Steps, step), j.size+step.size
	for len(j.Steps) > MaxSteps || j.size > maxBytes && len(j.Steps) > 1 {
		j.size -= j.Steps[0].size
		j.Steps[0] = Step{}
		j.Steps, j.DroppedCount = j.Steps[1:], j.DroppedCount+1
	}
	return step.Error
}

// Decode returns the step in its wire form, unmasked.
func (s *Step) Decode() protocol.Step {
	decoded := protocol.Step{Operation: s.Op.Name, Error: s.Error, StartMS: protocol.ToMillis(s.Start.Time), EndMS: protocol.ToMillis(s.End.Time)}
	_ = protocol.Unmarshal(s.Args, &decoded.Args) // Append wrote it
	return decoded
}
