package prompt

import (
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/format/keys"
)

// EncodeCommand returns one write that runs text exactly at the visible prompt,
// whatever the shell's key bindings. It returns nil unless that prompt is
// current and empty, and the shell accepts such input.
func (t *Tracker) EncodeCommand(source probe.Source, text string) []byte {
	if text == "" || !t.IsPromptCurrent() || t.HasUnsubmittedInput {
		return nil
	}
	state := source.Screen().State()
	input := t.marks.EncodeCommand(text, state.Cols-state.Cursor.X)
	if input == nil && t.AcceptsPaste && t.Shell != "" {
		state.Modes.BracketedPaste = true
		input = append(keys.Paste(text, state.Modes), '\r')
	}
	t.nextWriteIsCommand = input != nil
	return input
}

// IsQueryObsolete reports whether a reply would arrive after the line that it
// concerns. busybox asks for the cursor's position after its prompt's mark.
func (t *Tracker) IsQueryObsolete() bool { return t.marks.HasPOSIXPrompt() && t.IsLineUnstarted() }
