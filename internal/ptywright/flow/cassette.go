package flow

import (
	"context"
	"slices"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

const cassetteSuffix = ".cassette.json"

// Cassette is a flow, and the frames that one run of it captured.
type Cassette struct {
	Version   int     `json:"version" need:"*" min:"1" max:"1"`
	Name      string  `json:"name" need:"*"`
	CreatedAt string  `json:"createdAt"`
	Spec      Flow    `json:"spec" need:"*"`
	Frames    []Frame `json:"frames" need:"*" min:"1"`
}

// Frame is the page at one step, masked. Each step of input starts a new phase.
type Frame struct {
	Viewport     Viewport `json:"viewport" need:"*"`
	Phase        int      `json:"phase" need:"*" min:"0"`
	StepIndex    *int     `json:"stepIndex" min:"0"`
	StepType     string   `json:"stepType"`
	TerminalText string   `json:"terminalText" need:"*"`
	TerminalHash string   `json:"terminalHash" need:"*"`
	DOM          string   `json:"dom" need:"*"`
	DOMHash      string   `json:"domHash" need:"*"`
	CapturedAt   string   `json:"capturedAt"`

	// Other writers of the format leave these out.
	Layout string `json:"layout,omitempty"`
	Masked bool   `json:"masked,omitempty"` // the text that the step waited for is under a mask
	Error  string `json:"error,omitempty"`  // why the run ended here

	screenshot []byte
}

// Check implements jsonfile.Checker.
func (f *Frame) Check() error {
	const edited = "is not the hash of %s, which has been edited; run the flow again"
	if jstext.Hash(f.TerminalText) != f.TerminalHash {
		return jsonfile.NewKeyError("terminalHash", edited, "terminalText")
	}
	if jstext.Hash(f.DOM) != f.DOMHash {
		return jsonfile.NewKeyError("domHash", edited, "dom")
	}
	return nil
}

// cassetteExecutor returns a cassette's frames.
type cassetteExecutor []Frame

// findClosestFrame picks the frames of a viewport, or of the one most like it.
func (c *Cassette) findClosestFrame(v Viewport) cassetteExecutor {
	distance := func(f Frame) int {
		if f.Viewport.Name == v.Name {
			return -1
		}
		dx, dy := f.Viewport.Width-v.Width, f.Viewport.Height-v.Height
		return dx*dx + dy*dy
	}
	best := slices.MinFunc(c.Frames, func(a, b Frame) int { return distance(a) - distance(b) })
	return slices.DeleteFunc(slices.Clone(c.Frames), func(f Frame) bool { return f.Viewport.Name != best.Viewport.Name })
}

// getFrameAt returns the step's own frame, or else the latest of the highest phase so far.
func (frames cassetteExecutor) getFrameAt(c stepContext) (frame Frame, own, found bool) {
	for _, f := range frames {
		if f.StepIndex != nil && *f.StepIndex == c.index && f.Phase == c.phase {
			return f, true, true
		}
		if f.Phase <= c.phase && (!found || f.Phase >= frame.Phase) {
			frame, found = f, true
		}
	}
	return frame, false, found
}

func (frames cassetteExecutor) execute(_ context.Context, c stepContext) (Frame, error) {
	frame, own, found := frames.getFrameAt(c)
	switch {
	case own && frame.Error != "":
		return frame, failf("the recorded run failed here: %s", frame.Error)
	case !c.readsTerminal(), own && frame.Masked:
	case !found:
		return frame, protocol.Usagef("the cassette has no frame for this step; run the flow again")
	case c.Type == "waitForText":
		if exists, err := c.expectedPattern.Matches(frame.TerminalText); err != nil {
			return frame, err
		} else if !exists {
			return frame, failf("%s is not in the recorded frame", c.expectedPattern)
		}
	}
	return frame, nil
}
