package mcp

import (
	"strings"

	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

type testArgs struct {
	Paths  []string
	Filter string
	Update bool

	Explore  string
	Duration int64
	Seed     *int64
	Never    []string

	MaxFindings int `json:"max_findings"`
}

func (c *call) test(a *testArgs) error {
	if a.Explore != "" {
		return c.explore(a)
	}
	if a.Duration != 0 || a.Seed != nil || a.MaxFindings != 0 || a.Never != nil {
		return protocol.Usagef("duration, seed, max_findings and never need explore")
	}
	args := protocol.TestArgs{Paths: a.Paths, Filter: a.Filter, Update: a.Update}
	if err := protocol.Normalize(&args); err != nil {
		return err
	}
	report, run, err := c.opts.Test(c.ctx, &args, c.report)
	if report, _ = transcript.Shorten(strings.TrimSpace(report), 2*defaultMaxBytes); report != "" {
		c.addLines(report)
	}
	if err == nil && run.Failed > 0 {
		err = protocol.Errorf(protocol.KindAssertion, "%s", run.FormatSummary())
	}
	return err
}
