package prompt

import (
	"strings"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

// RelayQuestionQuietTime separates a question behind a relay from a line that is still being printed.
const RelayQuestionQuietTime = 250 * time.Millisecond

// IsRelay reports whether job copies between this terminal and another. A relay
// is always in raw mode and always listening, whatever the program behind it does.
func IsRelay(job pty.Job) bool {
	switch job.Name {
	case "sudo", "su", "runuser", "script": // to another terminal on this machine
		return true
	}
	return pty.IsRelay(job.Name)
}

// HidesProgramState reports whether only the screen can show that the running command wants input.
func (t *Tracker) HidesProgramState(source probe.Source, job pty.Job) bool {
	return t.InPane || IsRelay(job) && source.Line().Raw()
}

// ShowsFullScreenProgram reports whether a program behind a relay has set the terminal up to read keys.
func (t *Tracker) ShowsFullScreenProgram(source probe.Source) bool {
	if t.InPane { // tmux sets these modes for itself
		return t.inner.paneIsFull
	}
	modes := source.Screen().State().Modes
	return modes.AlternateScreen || modes.ApplicationCursorKeys || modes.BracketedPaste
}

// ShowsQuestion reports whether the cursor follows text that ends as a question or a prompt does.
func ShowsQuestion(source probe.Source) bool {
	line := readLineBeforeCursor(source.Screen())
	text := strings.TrimRight(line, " ")
	last, _ := utf8.DecodeLastRuneInString(text)
	// A progress report may end in "%" or "]" too, but rarely with a space after it.
	return strings.ContainsRune(":?", last) || text != line && strings.ContainsRune(">])$#%›»❯", last)
}
