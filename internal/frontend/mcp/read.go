package mcp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// defaultMaxBytes is the default limit on the text of a read.
const defaultMaxBytes = 8 << 10

const noLineMatches = "note: no line matches grep"

type readArgs struct {
	Session, What, Since, Target, Format string
	Trace, At                            string
	From                                 int
	protocol.MaskOptions
	protocol.Filter
}

// checkLook validates args before any step runs.
func checkLook(a protocol.LookArgs) error {
	if err := protocol.Normalize(&a); err != nil {
		return err
	}
	_, err := transcript.NewFilter(a.Filter, 0)
	return err
}

// getSubject returns what to read, which the other arguments may imply.
func (a *readArgs) getSubject() string {
	switch {
	case a.What != "":
		return a.What
	case a.Since != "":
		return "changes"
	case a.Target != "":
		return "find"
	case a.Filter != protocol.Filter{} || a.From > 0:
		return "history"
	}
	return "screen"
}

func (c *call) read(a *readArgs) error {
	what := a.getSubject()
	ofScreen := what == "screen" || what == "changes"
	switch {
	case len(a.Mask)+len(a.MaskPane)+len(a.MaskRegion) > 0 && (!ofScreen || a.Format == "png"), a.Format != "" && a.Format != protocol.FormatPlain && !ofScreen:
		return protocol.Usagef("mask and format are for the screen and its changes, and an image takes no mask")
	case a.RegionOptions != protocol.RegionOptions{} && (!ofScreen && what != "find" || a.Format == "png"):
		return protocol.Usagef("a region, pane or line is for the screen as text, its changes, and find")
	case what == "screen" && (a.Filter != protocol.Filter{} || a.From > 0):
		return protocol.Usagef(`grep, from, tail and max_bytes are not for the screen; use what "history", which ends with it`)
	case a.Trace != "":
		return c.readTrace(a, what)
	case a.At != "":
		return protocol.Usagef("at needs a trace; save the session as a .tuitrace first")
	}
	c.selectSession(a.Session)
	look := protocol.LookArgs{Show: protocol.ShowScreen, Format: a.Format, MaskOptions: a.MaskOptions, Filter: a.Filter}
	switch {
	case what == "sessions":
		return c.list()
	case ofScreen && a.Format == "png":
		return c.addImage(func(path string) error {
			_, err := callSession(c, protocol.Screenshot, protocol.ScreenshotArgs{Path: path})
			return err
		})
	case what == "changes":
		look.Show, look.Since = protocol.ShowChanges, cmp.Or(a.Since, c.getSeenRevision())
		fallthrough
	case ofScreen:
		return c.addScreen(look)
	case what == "output" && a.From <= 0: // it may be megabytes, so the engine truncates it
		a.MaxBytes = cmp.Or(a.MaxBytes, new(defaultMaxBytes))
		output, err := callSession(c, protocol.GetOutput, a.Filter)
		if err == nil {
			c.addShortened(*cmp.Or(output.Value, new("")), output.OmittedCounts, a.Grep)
		}
		return err
	}
	text, err := c.readText(a, what)
	if err != nil {
		return err
	}
	return c.addPage(text, a)
}

func (c *call) readText(a *readArgs, what string) (string, error) {
	switch what {
	case "history":
		all, err := callSession(c, protocol.GetText, protocol.TextArgs{Full: true})
		return all.Text, err
	case "output":
		output, err := callSession(c, protocol.GetOutput, protocol.Filter{})
		return *cmp.Or(output.Value, new("")), err
	case "find":
		q, err := parseScopedQuery(a.Target, a.RegionOptions, false)
		if err != nil {
			return "", err
		}
		found, err := callSession(c, protocol.FindText, q)
		return listMatches(found.Matches), err
	case "panes":
		panes, err := callSession(c, protocol.GetPanes, protocol.None{})
		return panes.FormatText(), err
	case "tree":
		return c.readTree(a.Target)
	case "state":
		state, err := callSession(c, protocol.GetState, protocol.None{})
		state.Text = ""
		return formatJSON(state), err
	case "logs":
		log, err := callSession(c, protocol.GetProgramLog, protocol.None{})
		return formatLines(log.Value, func(_ int, r protocol.LogRecord) string { return formatJSON(r) }), err
	case "steps":
		journal, err := callSession(c, protocol.GetJournal, protocol.None{})
		return formatLines(journal.Steps, func(i int, s protocol.Step) string {
			line, _ := script.Format(s.Operation, s.Args) // approximate, if no command line is equivalent
			return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", journal.Dropped+i+1, line, s.Error), ": ")
		}), err
	}
	return "", protocol.Usagef("what cannot be '%s'; see the tool's schema", what)
}

func (c *call) readTree(target string) (string, error) {
	var args protocol.TreeArgs
	if target != "" {
		q, err := parseQuery(target)
		if err != nil {
			return "", err
		}
		if args.NodeQuery, args.Nth, args.Locator = q.NodeQuery, q.Nth, q.Locator; q.Text != "" {
			args.Name = target
		}
	}
	tree, err := callSession(c, protocol.GetTree, args)
	return tree.FormatText(), err
}

func listMatches(matches []protocol.Match) string {
	return cmp.Or(formatLines(matches, func(_ int, m protocol.Match) string {
		if m.Node != nil {
			m.Node.Depth = 0
			return protocol.Tree{Nodes: []protocol.Node{*m.Node}}.FormatText()
		}
		return fmt.Sprintf("@%d,%d %q", m.Start.Column, m.Start.Row, m.Text)
	}), "no match")
}

func formatLines[T any](items []T, line func(int, T) string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = line(i, item)
	}
	return strings.Join(lines, "\n")
}

func formatJSON(v any) string {
	data, _ := protocol.Marshal(v) // it came as JSON
	return string(data)
}

// addPage adds the requested lines: a page if from is set, and otherwise the text truncated in the middle.
func (c *call) addPage(text string, a *readArgs) error {
	limit, uncapped := *cmp.Or(a.MaxBytes, new(defaultMaxBytes)), a.Filter
	uncapped.MaxBytes = nil
	filter, err := transcript.NewFilter(uncapped, 0)
	if err != nil || limit < 0 {
		return cmp.Or(err, error(protocol.Usagef("max_bytes cannot be negative")))
	}
	if text, _ = filter.Apply(text); a.From <= 0 || text == "" {
		text, omitted := transcript.Shorten(text, limit)
		c.addShortened(text, omitted, a.Grep)
		return nil
	}
	last := strings.Count(text, "\n") + 1
	if a.From > last {
		c.addLines(fmt.Sprint("note: it ends at line ", last))
	}
	number, size := 0, 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; number < a.From {
			continue
		}
		if size += len(line) + 1; limit > 0 && size > limit && number > a.From {
			c.addLines(fmt.Sprintf("note: it goes on from %d, to line %d", number, last))
			break
		}
		line, _ = transcript.Shorten(line, limit)
		c.addLines(line)
	}
	return nil
}

func (c *call) addShortened(text string, omitted protocol.OmittedCounts, grep string) {
	if text == "" && grep != "" {
		text = noLineMatches
	}
	if c.addLines(text); omitted.OmittedLines > 0 {
		c.addLines("note: grep, from or tail gives the rest")
	}
}

// addImage adds the PNG that draw writes.
func (c *call) addImage(draw func(path string) error) error {
	dir, err := os.MkdirTemp("", "tui-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "screen.png")
	if err = draw(path); err == nil {
		c.image, err = os.ReadFile(path)
		c.addLines("an image of the screen")
	}
	return err
}
