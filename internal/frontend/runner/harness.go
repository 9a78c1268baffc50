package runner

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// Harness runs generated tests exactly as RunTests would, but writes no reports.
// It holds the lock on the results directory. It is safe for concurrent use.
type Harness struct{ run *run }

// NewHarness returns a Harness, which the caller must close.
func NewHarness(o Options) (*Harness, error) {
	r := &run{Options: o, snapshotDiffs: map[string]string{}, scheduler: newScheduler(math.MaxInt, math.MaxInt)}
	return &Harness{r}, r.openDirectories()
}

// Close releases the results directory.
func (h *Harness) Close() { h.run.closeDirectories() }

// Parse parses content as if it were in the .tui file at an absolute path. It uses the first variant of a matrix.
func (h *Harness) Parse(file, content string) (*Test, error) {
	test := &Test{File: file}
	p := &parser{test: test, commands: h.run.Commands, env: h.run.getParserEnv(file)}
	if err := p.parseTUI(strings.NewReader(content)); err != nil {
		return nil, protocol.Usagef("%s: %s", h.run.FormatLocation(err.Location), err.Message)
	}
	test.variant = p.matrix.getVariants()[0]
	return test, nil
}

// Run runs a test. If it fails, Run returns the failing line and its error.
func (h *Harness) Run(ctx context.Context, test *Test) (Location, error) {
	a := h.run.runAttempt(ctx, test)
	return a.getErrorLocation(), a.err
}

// RunAndDrive runs a test's steps, then calls drive with the last session that they used, instead of the end-of-test checks.
func (h *Harness) RunAndDrive(ctx context.Context, test *Test, drive func(*client.Terminal) error) (Location, error) {
	errFinished := errors.New("finished")
	extended := *test
	extended.Steps = append(slices.Clip(test.Steps), Step{Location: Location{File: test.File}, execute: func(_ context.Context, a *Attempt) error {
		terminal := *a.Terminal
		terminal.Session = a.lastSession
		if err := drive(&terminal); err != nil {
			return err
		}
		return errFinished
	}})
	location, err := h.Run(ctx, &extended)
	if errors.Is(err, errFinished) {
		err = nil
	}
	return location, err
}
