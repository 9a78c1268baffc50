package inspect

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/settle"
	"tuitest.example/tui-test/internal/screen/diff"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

const (
	maxRevisions     = 256
	maxRevisionCells = 32 << 20 // in all revisions, which only a huge screen reaches
	lookOutputBytes  = 8 << 10
)

// revisionSnapshot is the session as it was reported to a caller.
type revisionSnapshot struct {
	id     string
	time   time.Time
	screen emulator.Screen
	tree   *semantic.Tree
	output transcript.Position
}

// revisionHistory holds the latest revisions that were reported.
type revisionHistory struct {
	snapshots []*revisionSnapshot
	last      *revisionSnapshot // for callers that store no revision
}

func (h *revisionHistory) addCurrent(s *session.Session) *revisionSnapshot {
	if n := len(h.snapshots); n > 0 && h.snapshots[n-1].id == s.GetRevisionID() {
		return h.snapshots[n-1]
	}
	current := &revisionSnapshot{s.GetRevisionID(), time.Now(), s.Emulator.Snapshot(), s.Semantic.Tree, s.OutputPosition()}
	size := s.Emulator.State()
	capacity := min(maxRevisions, maxRevisionCells/(size.Cols*size.Rows))
	h.snapshots = append(slices.Delete(h.snapshots, 0, max(len(h.snapshots)+1-capacity, 0)), current)
	return current
}

// find returns nil for a revision that was never reported, or has been dropped.
func (h *revisionHistory) find(id string) *revisionSnapshot {
	if id == protocol.SinceLast {
		return h.last
	}
	if i := slices.IndexFunc(h.snapshots, func(r *revisionSnapshot) bool { return r.id == id }); i >= 0 {
		return h.snapshots[i]
	}
	return nil
}

// Look handles protocol.Look.
func Look(s *session.Session, c *session.Call, args *protocol.LookArgs) (result protocol.Changes, err error) {
	filter, err := transcript.NewFilter(args.Filter, lookOutputBytes)
	if err != nil {
		return result, err
	}
	mask, err := s.CompileView(args.MaskOptions)
	if err != nil {
		return result, err
	}
	history, wasReading := session.GetExtension[revisionHistory](s), false
	if args.Settle {
		turn := settle.TurnDetector{Starting: s.Pacer.IsNewProgram(s.Prompt)}
		if since := history.find(args.Since); args.RequireChange && since != nil {
			turn.ScreenBaseline = since.screen
		}
		isTurn, err := s.TryWait(c, c.Timeout, func(o *probe.Observation) bool {
			checkSettled := func() settle.Result { return s.CheckSettled(o, settle.Requirement{}) }
			return !s.IsInnerShellStarting(o) && turn.IsCallersTurn(o, s.Prompt, s.Settle.Input.Time, checkSettled) && (s.HasExited() || s.IsTreeCurrent(o))
		})
		if result.Busy, wasReading = !isTurn, isTurn && turn.WasReading; err != nil {
			return result, err
		}
	}
	screenBaseline, outputBaseline := history.find(args.Since), history.find(cmp.Or(args.OutputSince, args.Since))
	current := history.addCurrent(s)
	if args.Since == protocol.SinceLast {
		history.last = current
	} else if args.Since != "" && screenBaseline == nil {
		result.AddWarning("revision " + args.Since + " is not known, or no longer; this is the whole screen")
	}
	result.Revision, result.Program, result.Exited = current.id, s.GetProgram(), s.ExitCode()
	if wasReading && result.Program.Activity == protocol.Running && s.Line().Raw() {
		result.Program.Activity = protocol.WaitingForKey // it was sampled during an animation
	}
	result.Cursor, result.Size = GetCursor(s), GetSize(s)

	var output *transcript.Span
	if args.Settle {
		output = findUnreportedOutput(s, outputBaseline)
	}
	// A command's output has the same content as the changed rows, and is easier to read.
	if args.Show == protocol.ShowScreen || args.Show == protocol.ShowChanges && output == nil {
		screen := s.GetView(true)
		switch {
		case mask != nil || output != nil:
		case screenBaseline != nil:
			result.Above, _ = filter.Apply(getScrolledText(screenBaseline.screen.State(), screen))
		case args.Settle:
			result.Above, _ = filter.Apply(getScrolledText(s.Settle.Input.ScreenBeforeCall.State(), screen))
		}
		if args.Show == protocol.ShowScreen {
			screenBaseline = nil
		}
		if err := describeChanges(s, &result, screenBaseline, mask, args.Format); err != nil {
			return result, s.ExplainScope(c, err)
		}
	}
	if output != nil {
		result.Command = &protocol.CommandResult{ExitCode: s.Prompt.GetLastExitCode(s)}
		result.Command.Output, result.Command.OmittedCounts = s.GetSpanText(*output, filter)
	}
	return result, nil
}

// findUnreportedOutput returns the part of a just-finished command's output that follows baseline, or nil.
func findUnreportedOutput(s *session.Session, baseline *revisionSnapshot) *transcript.Span {
	shell := s.Prompt
	if !s.IsReady() || shell.FinishedOutput == nil || shell.LastEnter == nil || shell.StartedInnerShell {
		return nil
	}
	span := *shell.FinishedOutput
	switch {
	case baseline == nil && shell.ProgramStartTime.Before(s.Settle.Input.Time):
		return nil
	case baseline == nil:
	case baseline.output.Offset > span.To:
		return nil
	case span.To == span.From.Offset && shell.ProgramStartTime.Before(baseline.time): // the line never ran
		return nil
	case baseline.output.Offset > span.From.Offset:
		span.From = findLineStart(s, span.From, baseline.output)
	}
	return &span
}

// findLineStart moves position back to the start of its line, or to earliest, so
// that a typed answer is reported with its question.
func findLineStart(s *session.Session, earliest, position transcript.Position) transcript.Position {
	const maxLineBytes = 4 << 10
	start := max(earliest.Offset, position.Offset-maxLineBytes)
	raw, lost := s.Transcript.Slice(start, position.Offset)
	switch index := bytes.LastIndexByte(raw, '\n'); {
	case position.Start.Alternate || lost > 0:
	case index >= 0:
		return transcript.Position{Offset: start + int64(index) + 1}
	case start == earliest.Offset:
		return earliest
	}
	return position
}

func describeChanges(s *session.Session, result *protocol.Changes, baseline *revisionSnapshot, mask *locator.View, format string) error {
	redactor := s.Secrets.Declared
	var earlierScreen emulator.Screen
	var earlierNodes []protocol.Node
	if baseline != nil {
		earlierScreen, _, _ = mask.Apply(redactor.Screen(baseline.screen)) // nil if the pane is new, so all its rows are reported
		earlierNodes = baseline.tree.ListNodes(false, redactor.String)
	}
	screen, _, err := mask.Apply(s.GetView(true))
	if err != nil {
		return err
	}
	result.ScreenDelta = diff.Rows(earlierScreen, screen, format)
	if mask == nil {
		result.Nodes = diff.Nodes(earlierNodes, s.Semantic.Tree.ListNodes(false, redactor.String))
	}
	return nil
}

// getScrolledText returns the text that was written below an earlier cursor, and has since scrolled off the screen.
func getScrolledText(earlier emulator.State, screen emulator.Screen) string {
	state := screen.State()
	firstLine := earlier.Scrolled + int64(earlier.Cursor.Y)
	if earlier.Modes.AlternateScreen {
		firstLine = earlier.Scrolled
	}
	if state.Cols != earlier.Cols {
		return "" // reflow has renumbered the lines
	}
	text := session.GetTextBetween(screen, firstLine, state.Scrolled)
	if lostRows := state.Scrolled - int64(state.History) - firstLine; lostRows > 0 && text != "" {
		text = "[earlier rows are no longer kept]\n" + text
	}
	return strings.TrimRight(text, "\n")
}
