package testgen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

// Minimum idle durations of a screen.
const (
	drawnMS = 2    // drawing had finished
	idleMS  = 250  // the screen was stable
	pauseMS = 1000 // the user had paused to read it

	maxPhraseWords = 6
)

// getVolatilePatterns matches what differs from run to run: dates, times, durations and process IDs.
func getVolatilePatterns() []string {
	return []string{
		`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d{1,2}\b`,
		`\b\d{4}-\d\d-\d\d`,
		`\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AP]M)?`,
		`\b\d+(?:\.\d+)? ?(?:[nµum]?s|seconds?)\b`,
		`(?:\b(?i:pid)[ :=]+|\[\d+\] )\d+`,
	}
}

// snapshotScope is how much of a screen is compared.
type snapshotScope int

const (
	noSnapshot snapshotScope = iota
	// allButLastRow is for a program that has just started. What its status line
	// shows can depend on how soon the terminal answered its queries, as Vim's does.
	allButLastRow
	wholeScreen
)

// chooseSnapshots picks the actions before which the screen is compared: the first and the last
// idle screen of each full-screen program, and the end. A snapshot at every key would fail after
// every layout change.
func chooseSnapshots(t *trace.Trace, actions []action) map[int]snapshotScope {
	chosen, seen, lastIdle := map[int]snapshotScope{}, false, -1
	for i, a := range actions {
		if !a.isInput {
			continue
		}
		screen := drawScreen(t, a.Before)
		state, idle := screen.State(), a.IdleMS >= idleMS
		switch drawn := locator.Text(locator.Mask(screen, nil, getRegionAboveLastRow(screen)), false) != ""; {
		case !state.Modes.AlternateScreen:
			chosen[lastIdle], seen, lastIdle = wholeScreen, false, -1
		case !drawn:
		case !seen && a.IdleMS >= drawnMS:
			chosen[i], seen = allButLastRow, true
		case idle:
			lastIdle = i
		default:
			seen = seen || a.op != protocol.Resize.Spec // the screen after a key may be transient
		}
		if a.isSessionEnd && idle && chosen[i] == noSnapshot && locator.Text(screen, false) != "" {
			chosen[i] = wholeScreen
		}
	}
	return chosen
}

// findTypedAheadStep finds input that followed a line before the program had answered it.
func findTypedAheadStep(t *trace.Trace, actions []action) (step int) {
	for i := 1; i < len(actions); i++ {
		last, a := &actions[i-1], &actions[i]
		if last.isInput && last.entersLine() && a.isInput && a.op != protocol.Exec.Spec && !a.AtPrompt && !a.isSecret() && a.IdleMS < idleMS {
			screen := drawScreen(t, a.Before).State()
			if !screen.Modes.AlternateScreen && screen.Cursor.X == 0 { // nothing is asking a question
				return a.number
			}
		}
	}
	return 0
}

func getRegionAboveLastRow(screen emulator.Screen) *protocol.Region {
	return &protocol.Region{W: screen.State().Cols, H: max(screen.State().Rows-1, 1)}
}

// checkWriter adds the waits and assertions between one input and the next.
type checkWriter struct {
	*Draft
	trace      *trace.Trace
	snapshotAt map[int]snapshotScope

	previousInput    *action // input
	hasAssertion     bool    // the session has had its own wait or assertion since
	isCommandRunning bool    // a line was entered, and nothing has waited for its end
	sawExit          bool
	previousSnapshot string // the last one taken
}

func (w *checkWriter) addAssertion(a *action) {
	delete(a.Args, "update")
	delete(a.Args, "update_since")
	if a.op == protocol.ExpectSnapshot.Spec { // the test gets its own copy
		w.takeSnapshot(drawScreen(w.trace, a.After), a.Args)
	} else if a.Redacted || !w.Add(a.op, a.Args) {
		return
	}
	w.hasAssertion = w.hasAssertion || a.op.Group == protocol.GroupWait || a.op.Group == protocol.GroupExpect
	if a.op == protocol.ExpectExitCode.Spec {
		w.isCommandRunning, w.sawExit = false, w.trace.Exited != nil && a.After == w.trace.Last
	}
}

// addWaitBefore waits for the state in which an input was first sent.
func (w *checkWriter) addWaitBefore(index int, a *action) {
	screen, exited := drawScreen(w.trace, a.Before), a.isSessionEnd && w.trace.Exited != nil
	switch {
	case exited && !w.sawExit:
		w.Add(protocol.ExpectExitCode.Spec, map[string]any{"code": *w.trace.Exited})
	case exited:
	case w.previousInput != nil && w.previousInput.number == a.number: // they were sent together
	case a.AtPrompt && w.isCommandRunning && a.LastExit != nil:
		w.Add(protocol.ExpectExitCode.Spec, map[string]any{"code": *a.LastExit})
	case a.AtPrompt && w.isCommandRunning:
		w.Add(protocol.WaitCommand.Spec, nil)
	case a.AtPrompt, w.hasAssertion, w.snapshotAt[index] != noSnapshot:
	default:
		w.addWaitForChange(screen)
	}
	if extent := w.snapshotAt[index]; extent != noSnapshot {
		w.takeSnapshot(screen, buildSnapshotArgs(screen, extent))
	}
	w.isCommandRunning = w.isCommandRunning && !a.AtPrompt || a.entersLine() || a.op == protocol.Exec.Spec
	w.previousInput, w.hasAssertion = a, a.op == protocol.Exec.Spec
}

func (w *checkWriter) addWaitForChange(screen emulator.Screen) {
	var old, echo string
	if w.previousInput != nil {
		if old = locator.Text(drawScreen(w.trace, w.previousInput.Before), false); !screen.State().Modes.AlternateScreen {
			echo = w.previousInput.getText()
		}
	}
	text := locator.Text(screen, false)
	if phrase := findNewPhrase(old, text, echo); phrase != "" {
		args := map[string]any{"text": phrase}
		if title := findPaneTitle(screen, phrase); title != "" {
			args["pane"] = title
		}
		w.Add(protocol.ExpectText.Spec, args)
	} else if text != old {
		w.Add(protocol.WaitInput.Spec, nil)
	}
}

// findNewPhrase returns the longest run of plain words on a screen that was not on
// an earlier one, and is not just the command line that was typed.
func findNewPhrase(old, text, echo string) (best string) {
	for line := range strings.SplitSeq(text, "\n") {
		if echo != "" && (strings.Contains(line, echo) || strings.Contains(echo, strings.TrimLeft(line, "> "))) {
			continue
		}
		var words []string
		for word := range strings.SplitSeq(strings.Map(replaceBorder, line), " ") {
			if words = append(words, word); !isPlain(word) {
				words = nil
			}
			phrase := strings.Join(words[max(len(words)-maxPhraseWords, 0):], " ")
			if len(phrase) >= max(len(best), 3) && strings.Contains(line, phrase) && !strings.Contains(old, phrase) {
				best = phrase
			}
		}
	}
	return best
}

// replaceBorder turns a border into a space, so that the text next to it counts as a word.
func replaceBorder(r rune) rune {
	if r == '|' || r >= '─' && r <= '╿' {
		return ' '
	}
	return r
}

// isPlain rules out numbers, paths, spinners and masked secrets, which may differ next time.
func isPlain(word string) bool {
	return strings.ContainsFunc(word, unicode.IsLetter) && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune(`.,:;!?'"()[]-_`, r)
	}) && !slices.Contains(strings.Fields("Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec AM PM"), word)
}

// buildSnapshotArgs masks what is volatile on a screen.
func buildSnapshotArgs(screen emulator.Screen, e snapshotScope) map[string]any {
	var masks []any
	for _, mask := range getVolatilePatterns() {
		if compileMask(mask).MatchString(locator.Text(screen, false)) {
			masks = append(masks, mask)
		}
	}
	args := map[string]any{"mask": masks}
	if r := getRegionAboveLastRow(screen); e == allButLastRow {
		args["region"] = fmt.Sprintf("0,0,%d,%d", r.W, r.H)
	}
	return args
}

// takeSnapshot renders a screen as `expect snapshot` with these arguments will.
func (w *checkWriter) takeSnapshot(screen emulator.Screen, args map[string]any) {
	content, err := renderSnapshot(screen, args)
	if err != nil {
		return // redacting a secret broke a mask, or the scope needs a profile's styles
	}
	if args["name"] == nil && w.hasAssertion && content == w.previousSnapshot {
		return
	}
	name := fmt.Sprintf("%s-%d", w.name, len(w.Snapshots)+1)
	args["name"], w.previousSnapshot, w.Snapshots = name, content, append(w.Snapshots, Snapshot{name, content})
	w.Add(protocol.ExpectSnapshot.Spec, args)
}

func renderSnapshot(screen emulator.Screen, fields map[string]any) (string, error) {
	var args protocol.SnapshotArgs
	data, _ := protocol.Marshal(fields) // they came from JSON
	if err := protocol.Unmarshal(data, &args); err != nil {
		return "", err
	}
	view, err := locator.CompileView(screen, args.MaskOptions, locator.StatedStyles{})
	if err == nil {
		screen, _, err = view.Apply(screen)
	}
	if err != nil {
		return "", err
	}
	return snapshot.Render(screen, snapshot.Options{Tags: args.Styles, Colors: args.IncludeColors, Style: args.IncludeStyle, Title: args.IncludeTitle}), nil
}

// compileMask returns nil for a mask that hiding a secret in it has broken.
func compileMask(mask string) *textmatch.Pattern {
	pattern, _ := textmatch.Compile(mask, true)
	return pattern
}
