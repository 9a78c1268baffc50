package protocol

import (
	"cmp"
	"fmt"
	"strings"
)

// HintCode identifies a suggested next step. Each interface formats it with its own option names.
type HintCode string

// The hint codes.
const (
	HintOptions          HintCode = "options" // the parameters are a format and the option names for its verbs
	HintOpenSession      HintCode = "open_session"
	HintRestart          HintCode = "restart"
	HintCheckDirectory   HintCode = "check_directory"
	HintWriteSnapshot    HintCode = "write_snapshot" // the parameter is the snapshot's path
	HintRewriteSnapshot  HintCode = "rewrite_snapshot"
	HintSnapshotTitle    HintCode = "snapshot_title"
	HintSnapshotStyles   HintCode = "snapshot_styles"
	HintMaskChanges      HintCode = "mask_changes"
	HintSelectMatch      HintCode = "select_match"
	HintSelectAnchor     HintCode = "select_anchor" // the parameter is after or before
	HintSelectNode       HintCode = "select_node"
	HintSearchHistory    HintCode = "search_history"
	HintSearchStream     HintCode = "search_stream"
	HintStreamOptions    HintCode = "stream_options"
	HintUseRegex         HintCode = "use_regex"
	HintUseLiteral       HintCode = "use_literal"
	HintNormalizeSpaces  HintCode = "normalize_spaces"
	HintScrollToBottom   HintCode = "scroll_to_bottom"
	HintForceMouse       HintCode = "force_mouse"
	HintFinishLine       HintCode = "finish_line"
	HintAnswerProgram    HintCode = "answer_program"
	HintUntrackedShell   HintCode = "untracked_shell"
	HintSkipStartupFiles HintCode = "skip_startup_files"
	HintExpectExit       HintCode = "expect_exit"
	HintCheckExitCode    HintCode = "check_exit_code"
	HintProgramBusy      HintCode = "program_busy"
	HintRaiseScrollback  HintCode = "raise_scrollback"
	HintStopRecording    HintCode = "stop_recording"
)

// Dialect is the vocabulary of an interface.
type Dialect uint8

// The dialects.
const (
	DialectCLI Dialect = iota
	DialectLibrary
	DialectMCP
)

// hintFormats has one format for each Dialect. An empty one means the format before it.
var hintFormats = [...]struct {
	code    HintCode
	formats [3]string
}{
	{HintOpenSession, [3]string{"start one with `tui-test open` or `tui-test run PROGRAM`", "start one with open or run", "start one with open"}},
	{HintRestart, [3]string{"pass --restart to replace it", "pass the option that restarts or replaces it"}},
	{HintCheckDirectory, [3]string{"check --cwd", "check the working directory", "check cwd"}},
	{HintWriteSnapshot, [3]string{"if the screen is right, run again with -u to write %s", "if the screen is right, run again with TUI_TEST_UPDATE=1 to write %s"}},
	{HintRewriteSnapshot, [3]string{"restore the file, or rewrite it with -u", "restore the file, or rewrite it with TUI_TEST_UPDATE=1"}},
	{HintSnapshotTitle, [3]string{"use --include-title as when the snapshot was written", "use the title option as when the snapshot was written"}},
	{HintSnapshotStyles, [3]string{"use --styles, --include-colors or --include-style as when the snapshot was written", "use the style options as when the snapshot was written"}},
	{HintMaskChanges, [3]string{"leave it out with --mask, --mask-pane or --region", "leave it out with a mask or a region", "expect some text instead"}},
	{HintSelectMatch, [3]string{"pick one with --match first|last, --nth or an anchor", "pick one with first, last or nth, or search from other text", `pick one with a region, or as in text="OK" nth=0`}},
	{HintSelectAnchor, [3]string{"pick one with --%[1]s-match first|last or --%[1]s-nth", "pick one with first, last or nth on the %s anchor"}},
	{HintSelectNode, [3]string{"pick one by its ref, or with --nth", "pick one by its ref, or with nth", "pick one by its ref, or with nth=N"}},
	{HintSearchHistory, [3]string{"search it with --full", "search it with the full option", `expect it with "in": "history"`}},
	{HintSearchStream, [3]string{"--stream matches text that does not stay", "an expectation on the stream matches text that does not stay", `"in": "stream" matches text that does not stay`}},
	{HintStreamOptions, [3]string{"--stream takes only --regex, --not, --for and --timeout", "the stream takes only text or a regular expression, negation and durations", `"in": "stream" takes only text or a /regex/`}},
	{HintUseRegex, [3]string{"add --regex", "pass it as a regular expression", "put it between slashes"}},
	{HintUseLiteral, [3]string{"drop --regex", "pass it as plain text", `give it as text="..."`}},
	{HintNormalizeSpaces, [3]string{"try --whitespace normalize", "try the option that normalizes whitespace", `try a /regex/ with \s+`}},
	{HintScrollToBottom, [3]string{"`scroll bottom` returns to the live screen", "scrolling to the bottom returns to the live screen"}},
	{HintForceMouse, [3]string{"--force sends them anyway", "the force option sends them anyway", "use keys"}},
	{HintFinishLine, [3]string{"submit the rest, or drop it with `key press Ctrl+C`", "submit the rest, or press Ctrl+C to drop it"}},
	{HintAnswerProgram, [3]string{"answer with submit or key press, then use wait command", "answer with submit or press, then wait for the command", "answer with submit or press"}},
	{HintUntrackedShell, [3]string{"use expect text or wait input until it exits", "expect text, or wait for input, until it exits", "use expect until it exits"}},
	{HintSkipStartupFiles, [3]string{"`open --no-rc` skips the start-up files", "the no-rc option of open skips the start-up files", "open with no_rc and restart skips the start-up files"}},
	{HintExpectExit, [3]string{"if it is meant to, put `wait exit` or `wait command` first", "if it is meant to, wait for the exit or the command first"}},
	{HintCheckExitCode, [3]string{"if it is correct, add `expect exit-code %s`", "if it is correct, expect the exit code %s"}},
	{HintProgramBusy, [3]string{"raise --timeout, or use --timeout 0 to check the screen as it is", "raise the timeout, or use a timeout of 0 to check the screen as it is"}},
	{HintRaiseScrollback, [3]string{"raise `scrollback` in the profile, which is %s now"}},
	{HintStopRecording, [3]string{"`record stop` finishes it", "stop it first"}},
}

// Hint is a suggested next step.
type Hint struct {
	Code   HintCode `json:"code"`
	Params []string `json:"params,omitempty"`
}

// List returns a list of one hint with this code.
func (c HintCode) List(params ...string) []Hint { return []Hint{{c, params}} }

// Format returns the hint's text for an interface.
func (h Hint) Format(dialect Dialect) string {
	format, params := string(h.Code), h.Params
	if h.Code == HintOptions {
		format, params = params[0], nil
		for _, name := range h.Params[1:] {
			params = append(params, formatOption(name, dialect))
		}
	}
	for _, row := range hintFormats {
		if row.code == h.Code {
			for _, spelling := range row.formats[:dialect+1] {
				format = cmp.Or(spelling, format)
			}
		}
	}
	args := make([]any, len(params))
	for i := range params {
		args[i] = params[i]
	}
	return fmt.Sprintf(format, args...)
}

// formatOption converts a flag name, without dashes, to an interface's option name.
func formatOption(flag string, dialect Dialect) string {
	switch {
	case dialect == DialectCLI:
		return "--" + flag
	case dialect == DialectMCP && flag == "full":
		return `"in": "history"`
	case dialect == DialectMCP && flag == "stream":
		return `"in": "stream"`
	}
	return "'" + strings.ReplaceAll(flag, "-", "_") + "'"
}

// WithHint appends a hint to a one-line error, and returns the error.
func (e *Error) WithHint(code HintCode, params ...string) *Error {
	if e.cause == nil {
		e.cause = new(e.Message)
	}
	e.Hints = append(e.Hints, Hint{code, params})
	e.formatHints(DialectCLI)
	return e
}

// OptionError is a usage error whose text names options. Each %s of format takes one of flags.
func OptionError(format string, flags ...string) *Error {
	return Usagef("").WithHint(HintOptions, append([]string{format}, flags...)...)
}

// EscapeFormat makes text safe to include in the format of OptionError.
func EscapeFormat(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// Localize reformats the hints that WithHint added for dialect.
func (e *Error) Localize(dialect Dialect) {
	if e.cause != nil {
		e.formatHints(dialect)
		e.cause = nil
	}
}

func (e *Error) formatHints(dialect Dialect) {
	var parts []string
	if *e.cause != "" {
		parts = append(parts, *e.cause)
	}
	for _, hint := range e.Hints {
		parts = append(parts, hint.Format(dialect))
	}
	if e.Message = strings.Join(parts, "; "); e.Details != nil {
		e.Details.Summary = e.Message
	}
}
