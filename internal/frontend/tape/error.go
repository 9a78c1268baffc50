package tape

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// The kinds of error in a tape's text.
const (
	kindSyntax       = "Syntax"
	kindInvalidValue = "InvalidValue"
	kindUnsupported  = "Unsupported"
	kindSource       = "Source"
)

// The phases that follow parsing.
const (
	phasePreflight = "Preflight"
	phaseExecution = "Execution"
)

type location = protocol.TapeLocation

// Error is every failure of this package. It marshals as the "error" member of --json.
type Error struct {
	protocol.TapeMessage
	// Phase and CleanupErrors are absent from a parse error.
	Phase         string   `json:"phase,omitzero"`
	CleanupErrors []string `json:"cleanup_errors,omitzero"`
	// ExitKind gives the exit code.
	ExitKind protocol.Kind `json:"-"`
}

func (e *Error) Error() string {
	return strings.Join(append([]string{e.String()}, e.CleanupErrors...), "\n")
}

// NewUsageError returns an error that has no location.
func NewUsageError(format string, args ...any) *Error { return newError(nil, "Usage", format, args...) }

func newError(at *location, kind, format string, args ...any) *Error {
	return &Error{TapeMessage: protocol.TapeMessage{Kind: kind, Location: at, Message: fmt.Sprintf(format, args...)}, ExitKind: protocol.KindUsage}
}

func newPreflightError(at *location, format string, args ...any) *Error {
	err := newError(at, "Usage", format, args...)
	err.Phase, err.CleanupErrors = phasePreflight, []string{}
	return err
}

func newExecutionError(at *location, cause error) *Error {
	failure := protocol.AsError(cause)
	kindName := ""
	for word := range strings.SplitSeq(string(failure.Kind), "_") {
		kindName += strings.ToUpper(word[:1]) + word[1:]
	}
	err := newError(at, kindName, "%v", cause)
	err.Phase, err.CleanupErrors, err.ExitKind = phaseExecution, []string{}, failure.Kind
	return err
}
