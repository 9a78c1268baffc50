package protocol

import (
	"errors"
	"fmt"
)

// Kind is the class of a failure. Each has its own exit code.
type Kind string

// The kinds of failure.
const (
	KindAssertion Kind = "assertion"
	KindUsage     Kind = "usage"
	KindNoSession Kind = "no_session"
	KindDaemon    Kind = "daemon"
	KindInternal  Kind = "internal"
)

// Exit describes one exit code of the command line.
type Exit struct {
	Kind Kind
	Help string
}

// Exits lists the exit codes from 0 up.
func Exits() []Exit {
	return []Exit{
		{"", "success"},
		{KindAssertion, "an expectation or wait was not met"},
		{KindUsage, "a bad command, flag or argument"},
		{KindNoSession, "no active session; use open or run first"},
		{KindDaemon, "the daemon could not be started or reached"},
		{KindInternal, "an internal error"},
	}
}

// ExitCode is what the command line exits with for a failure of this kind.
func (k Kind) ExitCode() int {
	for code, exit := range Exits() {
		if exit.Kind == k {
			return code
		}
	}
	return KindInternal.ExitCode()
}

// Reason says more exactly why an operation failed.
type Reason string

// The reasons.
const (
	ReasonTimedOut         Reason = "timed_out"
	ReasonSessionExited    Reason = "session_exited"
	ReasonCancelled        Reason = "cancelled"
	ReasonNoMatch          Reason = "locator_no_match"
	ReasonAmbiguous        Reason = "locator_ambiguous"
	ReasonScopeUnresolved  Reason = "scope_unresolved" // an anchor, pane or line is missing or ambiguous
	ReasonUnexpectedMatch  Reason = "unexpected_match"
	ReasonNotActionable    Reason = "match_not_actionable"
	ReasonMismatch         Reason = "scalar_mismatch"
	ReasonSnapshotMismatch Reason = "snapshot_mismatch"
	ReasonCompleted        Reason = "completed"
	ReasonTestFailed       Reason = "test_failed"
	ReasonNeedsInput       Reason = "needs_input"
	ReasonTrackingLapsed   Reason = "tracking_lapsed"
	ReasonOutputDropped    Reason = "output_dropped"
	ReasonInputNotRead     Reason = "input_not_read"
	ReasonDaemonClosing    Reason = "daemon_closing"
	ReasonDaemonOutdated   Reason = "daemon_outdated"
	ReasonUnresponsive     Reason = "daemon_unresponsive"
	ReasonConnectionLost   Reason = "connection_lost"
)

// Error is every failure, in the same shape over every transport.
type Error struct {
	// Message is the complete text for a person, with the hints and the screen.
	Message string   `json:"message"`
	Kind    Kind     `json:"kind"`
	Details *Details `json:"details,omitempty"`
	// Artifact is there if failure artifacts were asked for, or a trace was saved.
	Artifact *Artifact `json:"artifact,omitempty"`
	// Hints are the next steps that Message suggests.
	Hints []Hint `json:"hints,omitempty"`
	// Screen is the terminal's content, if the failure shows it.
	Screen string `json:"screen,omitempty"`

	cause *string // Message without its hints, until Localize
}

// Details is the structured form of a failure.
type Details struct {
	Comparison    *Comparison     `json:"comparison,omitempty"`
	Locator       *LocatorFailure `json:"locator,omitempty"`
	Notes         []string        `json:"notes,omitempty"`
	Operation     string          `json:"operation"`
	Program       *Program        `json:"program,omitempty"`
	Reason        Reason          `json:"reason"`
	SchemaVersion int             `json:"schema_version"`
	Summary       string          `json:"summary"`
	Truncated     bool            `json:"truncated"`
}

// Comparison holds an expected and an actual value.
type Comparison struct {
	Actual   string `json:"actual"`
	Expected string `json:"expected"`
	Kind     string `json:"kind"`
}

// LocatorFailure identifies the stage of a locator that failed, and the positions involved.
type LocatorFailure struct {
	Locations  []Position     `json:"locations"` // of the matches, if there were any
	Mismatches []CellMismatch `json:"mismatches"`
	// Reason is no_match, style_filter_removed_all, ambiguous or matched.
	Reason     string   `json:"reason"`
	Selectors  []string `json:"selectors"` // one for each stage, outermost first
	StageIndex int      `json:"stage_index"`
}

// CellMismatch is a cell that has the right text in the wrong style.
type CellMismatch struct {
	Actual   string   `json:"actual"`
	Expected string   `json:"expected"`
	Grapheme string   `json:"grapheme"`
	Location Position `json:"location"`
	Operator string   `json:"operator"` // equals
	Property string   `json:"property"`
	Reason   string   `json:"reason"`             // value_mismatch
	Resolved string   `json:"resolved,omitempty"` // the actual colour, as #rrggbb
}

// ScreenMarker precedes the screen in a failure's message.
const ScreenMarker = "\n\nTerminal content:\n"

func (e *Error) Error() string { return e.Message }

// WithReason gives the error a reason, and returns it.
func (e *Error) WithReason(r Reason) *Error {
	e.Details = &Details{Reason: r, SchemaVersion: 1, Summary: e.Message}
	return e
}

// WithScreen adds the screen, and returns the error. MCP shows screens in its own form, so its Message has none.
func (e *Error) WithScreen(screen string, dialect Dialect) *Error {
	if e.Screen = screen; dialect != DialectMCP {
		e.Message += ScreenMarker + screen
	}
	return e
}

// AddPrefix puts text before the message and the summary.
func (e *Error) AddPrefix(text string) {
	if e.Message = text + e.Message; e.Details != nil {
		e.Details.Summary = text + e.Details.Summary
	}
}

// AsUsage marks an error as the caller's mistake. It returns nil for nil.
func AsUsage(err error) error {
	if err == nil || KindOf(err) == KindUsage {
		return err
	}
	return Usagef("%v", err)
}

// Errorf makes a failure of any kind.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Usagef makes a failure that is the caller's mistake.
func Usagef(format string, args ...any) *Error { return Errorf(KindUsage, format, args...) }

// NoSession is the failure for a session that is not open.
func NoSession(name string) *Error {
	return Errorf(KindNoSession, "no active session '%s'", name).WithHint(HintOpenSession)
}

// IgnoreNoSession returns nil for the failure of a session that is not open, and otherwise err.
func IgnoreNoSession(err error) error {
	if KindOf(err) == KindNoSession {
		return nil
	}
	return err
}

// AsError returns err as an Error. One that has no kind is internal.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Kind: KindInternal, Message: err.Error()}
}

// KindOf returns the kind of an error, or "" for nil.
func KindOf(err error) Kind {
	if err == nil {
		return ""
	}
	return AsError(err).Kind
}

// GetSummary returns err's summary, which omits the screen, or its message if it has no details.
func GetSummary(err error) string {
	if details := AsError(err).Details; details != nil {
		return details.Summary
	}
	return err.Error()
}

// ReasonOf returns the reason for a failure, or "" if it has none.
func ReasonOf(err error) Reason {
	if e, ok := errors.AsType[*Error](err); ok && e.Details != nil {
		return e.Details.Reason
	}
	return ""
}
