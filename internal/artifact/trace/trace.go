// Package trace stores a recorded session: its steps, the screens before and after each, and the
// cast of its output. It writes, reads and queries the trace file. It has no access to live
// sessions and masks nothing: callers remove secrets first.
package trace

import (
	"cmp"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/protocol"
)

// Trace is one session. Times are milliseconds since its start.
type Trace struct {
	Header
	Steps   []Step
	Markers []Marker
	Screens []Screen
	// Cast is the output as asciicast, or nil if it was not recorded.
	Cast []byte

	trees *semantic.History // set if the trace has every revision of the tree, not only those at its steps
}

// Header holds the properties of the whole session.
type Header struct {
	Session    string            `json:"session"`
	Command    []string          `json:"command"`
	Started    time.Time         `json:"started"`
	DurationMS float64           `json:"duration_ms"`
	Dropped    int               `json:"dropped,omitempty"` // the number of oldest steps that were discarded
	Failed     *bool             `json:"failed,omitempty"`  // the result, if one was given
	Exited     *int              `json:"exited,omitempty"`
	ExitSignal string            `json:"exit_signal,omitempty"`
	Colors     map[string]string `json:"colors,omitempty"` // as in a profile
	Context    map[string]string `json:"context,omitempty"`
	Last       ScreenID          `json:"last"`
	Process    Process           `json:"process,omitzero"`
}

// Process is the child's state when the trace was taken.
type Process struct {
	PID            int  `json:"pid"`
	Ready          bool `json:"ready"`
	CommandRunning bool `json:"command_running"`
}

// Step is one operation.
type Step struct {
	protocol.Step
	Before  ScreenID          `json:"before"`
	After   ScreenID          `json:"after"`
	Details *protocol.Details `json:"details,omitempty"`
	// Name is set if failures and manifests do not call the step by its Operation.
	Name      string        `json:"name,omitempty"`
	ErrorKind protocol.Kind `json:"error_kind,omitempty"`
	Location  string        `json:"location,omitempty"` // FILE:LINE in a library's caller

	// The state at the start of the step, from which a generated test derives its waits.
	ScreenAtInput *ScreenID `json:"met,omitempty"`      // set if the screen changed while input waited for the program
	IdleMS        float64   `json:"still_ms,omitempty"` // since the last output
	AtPrompt      bool      `json:"at_prompt,omitempty"`
	LastExit      *int      `json:"last_exit,omitempty"` // of the shell's last command
	Enter         bool      `json:"enter,omitempty"`     // secret input ended its line
	Redacted      bool      `json:"redacted,omitempty"`  // part of its arguments was masked

	// Only imported steps have these.
	title        string // shown in place of a command line
	parentNumber int    // of the enclosing step, or 0
}

// GetName returns the step's name in failures and manifests.
func (s *Step) GetName() string { return cmp.Or(s.Name, s.Operation) }

// Line returns the step as a command line.
func (s *Step) Line() string {
	if s.title != "" {
		return s.title
	}
	return script.Describe(s.Operation, s.Args)
}

// The kinds of marker.
const (
	Mark  = "mark"
	Exit  = "exit"
	Crash = "crash"
)

// Marker is a named moment.
type Marker struct {
	protocol.Marker
	Screen ScreenID `json:"screen"`
}

// ScreenID is an index into Trace.Screens.
type ScreenID int

// Screen is a screen as the escape sequences that draw it.
type Screen struct {
	Cols int    `json:"cols"`
	Rows int    `json:"rows"`
	Dump string `json:"dump"`
	// Tree is the nodes that were displayed, if the program had a semantic tree.
	Tree []protocol.Node `json:"tree,omitempty"`
}

// Capture serializes the current screen.
func Capture(s emulator.Screen) Screen {
	state, plain := s.State(), emulator.DefaultPalette()
	return Screen{Cols: state.Cols, Rows: state.Rows, Dump: string(emulator.AppendPalette(emulator.Dump(s), &plain, s.Palette()))}
}

// Draw reconstructs the screen's cells.
func (s Screen) Draw() emulator.Screen {
	term := native.New(emulator.Config{Cols: s.Cols, Rows: s.Rows, Palette: emulator.DefaultPalette()})
	term.Feed([]byte(s.Dump))
	return term
}

// Number returns the displayed number of the step at an index of Steps.
func (t *Trace) Number(index int) int { return t.Dropped + index + 1 }

// FindFailedStep returns the index of the last step that failed. It returns -1 if none did, or if
// the session's outcome is a pass.
func (t *Trace) FindFailedStep() int {
	if t.Failed != nil && !*t.Failed {
		return -1
	}
	for i, step := range slices.Backward(t.Steps) {
		if step.Error != "" {
			return i
		}
	}
	return -1
}

// Millis converts a time since the start.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
