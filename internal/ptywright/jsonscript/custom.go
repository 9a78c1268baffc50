package jsonscript

import (
	"context"
	"encoding/json/jsontext"
	"maps"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// customCall is what a handler's context is made from.
type customCall struct {
	Modules       []string                          `json:"modules"` // a later one's handler wins
	Step          *Step                             `json:"step"`
	StepIndex     int                               `json:"stepIndex"`
	Last          *protocol.CaptureResult           `json:"last"`
	Snapshots     map[string]protocol.CaptureResult `json:"snapshots"`
	ArtifactsDir  string                            `json:"artifactsDir"`
	UpdateGoldens bool                              `json:"updateGoldens"`
}

// callback is what a handler asks for while it runs: a step, a file, or a golden's check.
type callback struct {
	Step         jsontext.Value
	File, Golden string
	Text         string
}

func (r *Run) runCustomStep(ctx context.Context, s *Step) error {
	c := &customCall{Step: s, StepIndex: r.index, Snapshots: r.snapshots, ArtifactsDir: r.Artifacts, UpdateGoldens: r.Update}
	for _, module := range []string{r.script.module, r.Handlers} {
		if module != "" {
			c.Modules = append(c.Modules, r.Abs(module))
		}
	}
	if c.Modules == nil {
		return protocol.Usagef("nothing handles %q; name a module of handlers with --steps", s.Name)
	}
	if last, err := r.snapshot(ctx, "last"); err == nil {
		c.Last = &last
	}
	var result struct {
		Last      *protocol.CaptureResult
		Snapshots map[string]protocol.CaptureResult
	}
	err := r.node.call(ctx, request{Custom: c}, &result, func(f *callback) (any, error) { return r.handleCallback(ctx, f) })
	r.captured = result.Last
	maps.Copy(r.snapshots, result.Snapshots)
	return err
}

func (r *Run) handleCallback(ctx context.Context, f *callback) (any, error) {
	switch {
	case f.File != "":
		return nil, r.save(f.File, f.Text)
	case f.Golden != "":
		return nil, r.expectGolden(f.Golden, strings.TrimSuffix(f.Text, "\n"))
	}
	var step Step
	err := decodeBuilt(f.Step, &step)
	if err == nil {
		err = r.executeStep(ctx, &step)
	}
	return r.captured, err
}
