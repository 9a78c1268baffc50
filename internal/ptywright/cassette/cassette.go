// Package cassette records, reads and plays .pty.json files: the bytes that
// passed through a terminal, with their times. It leaves out passwords.
package cassette

import (
	"context"
	"io"
	"slices"
	"strconv"
	"time"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/process"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// The types of event.
const (
	Output = "output"
	Input  = "input"
	Resize = "resize"
	Exit   = "exit"
)

// Cassette is one run of one program.
type Cassette struct {
	Header
	Metadata map[string]any `json:"metadata,omitempty"`
	Events   []Event        `json:"events" need:"*"`
}

// Header holds the properties of the whole run.
type Header struct {
	Version    int      `json:"version" need:"*" min:"1" max:"1"`
	CreatedAt  string   `json:"createdAt" need:"*"`
	DurationMS int64    `json:"durationMs" need:"*" min:"0"`
	Terminal   Terminal `json:"terminal" need:"*"`
	Command    *Command `json:"command,omitempty"`
}

// Terminal is the terminal at the start.
type Terminal struct {
	Cols int    `json:"cols" need:"*" min:"1" max:"2000"`
	Rows int    `json:"rows" need:"*" min:"1" max:"1000"`
	Term string `json:"term,omitempty"`
}

// Command is what was run. Env holds only what was set for it.
type Command struct {
	File string            `json:"file" need:"*"`
	Args []string          `json:"args,omitempty"`
	Cwd  string            `json:"cwd,omitempty"`
	Env  map[string]string `json:"env,omitempty"`
}

// Event is one timed output, input, resize or exit. A character may span two events.
type Event struct {
	AtMS     int64  `json:"atMs" need:"*" min:"0"`
	Type     string `json:"type" need:"*" enum:"output,input,resize,exit"`
	Data     []byte `json:"dataBase64,omitempty" need:"output,input"`
	Cols     int    `json:"cols,omitempty" need:"resize" min:"1" max:"2000"`
	Rows     int    `json:"rows,omitempty" need:"resize" min:"1" max:"1000"`
	ExitCode *int   `json:"exitCode,omitempty" need:"exit"`
	Signal   any    `json:"signal,omitempty"` // a name or a number
}

// Read loads and validates a cassette. name identifies it in errors.
func Read(path, name string) (*Cassette, error) {
	c := new(Cassette)
	return c, jsonfile.CassetteLimits.Read(path, name, c)
}

// Check implements jsonfile.Checker.
func (c *Cassette) Check() error {
	for i := 1; i < len(c.Events); i++ {
		if before := c.Events[i-1].AtMS; c.Events[i].AtMS < before {
			return jsonfile.NewKeyError("events["+strconv.Itoa(i)+"].atMs", "must not be less than the %d before it", before)
		}
	}
	return nil
}

// Status is how the program ended, as a shell reports it, or 0 if it had not.
func (c *Cassette) Status() int {
	for _, e := range slices.Backward(c.Events) {
		if e.Type == Exit {
			if signal := pty.SignalNumber(e.Signal); signal > 0 {
				return pty.SignalStatus + signal
			}
			return *e.ExitCode
		}
	}
	return 0
}

// Play writes the output, with its pauses divided by speed. At 0 there are none.
func (c *Cassette) Play(ctx context.Context, w io.Writer, speed float64) error {
	start := time.Now()
	for _, e := range c.Events {
		if e.Type != Output {
			continue
		}
		if speed > 0 {
			if err := process.Sleep(ctx, protocol.Millis(int64(min(float64(e.AtMS)/speed, 1<<53)))-time.Since(start)); err != nil {
				return err
			}
		}
		if _, err := w.Write(e.Data); err != nil {
			return err
		}
	}
	return nil
}

// Summary is a cassette without its events.
type Summary struct {
	Path string `json:"path"`
	Header
	EventCount  int `json:"eventCount"`
	OutputCount int `json:"outputCount"`
	InputCount  int `json:"inputCount"`
	ResizeCount int `json:"resizeCount"`
	ExitCount   int `json:"exitCount"`
	OutputBytes int `json:"outputBytes"`
	InputBytes  int `json:"inputBytes"`
}

// Summarize counts the events.
func (c *Cassette) Summarize(path string) Summary {
	count, size := map[string]int{}, map[string]int{}
	for _, e := range c.Events {
		count[e.Type]++
		size[e.Type] += len(e.Data)
	}
	return Summary{path, c.Header, len(c.Events), count[Output], count[Input], count[Resize], count[Exit], size[Output], size[Input]}
}
