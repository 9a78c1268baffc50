package mcp

import (
	"strings"

	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// explore handles a call of the test tool that has the explore argument. It always uses the sandbox.
func (c *call) explore(a *testArgs) error {
	args := protocol.ExploreArgs{Duration: a.Duration, MaxFindings: a.MaxFindings, Seed: a.Seed, Never: a.Never, Copy: a.Paths}
	switch words, err := splitWords(a.Explore); {
	case err != nil:
		return err
	case len(words) == 0 || a.Filter != "" || a.Update:
		return protocol.Usagef("explore takes a command or a .tui file, and cannot be used with filter or update")
	case len(words) == 1 && strings.HasSuffix(words[0], ".tui"):
		args.From = words[0]
	default:
		args.Program, args.Args = words[0], words[1:]
	}
	summary, result, err := c.opts.Explore(c.ctx, &args, c.report)
	if summary, _ = transcript.Shorten(strings.TrimSpace(summary), 2*defaultMaxBytes); summary != "" {
		c.addLines(summary)
	}
	if err == nil && len(result.Findings) > 0 {
		err = protocol.Errorf(protocol.KindAssertion, "defects found: %d", len(result.Findings))
	}
	return err
}
