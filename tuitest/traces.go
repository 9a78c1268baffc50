package tuitest

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

// Artifacts makes each failed expectation write a directory of reports, which its [Error] names.
func Artifacts(a protocol.Artifacts) Option { return With("artifacts", a) }

// OperationName replaces the name of the terminal's calls in failure details and traces.
func OperationName(name string) Option { return With("operation_name", name) }

// Mark names this moment in the trace and the recording.
func (t *Terminal) Mark(ctx context.Context, label string) error {
	return callWithoutResult(ctx, t, protocol.Mark, protocol.MarkArgs{Label: label})
}

// SaveTrace writes the session so far to a file or, if path is empty, to a new subdirectory of the
// profile's trace directory, with reports.
func (t *Terminal) SaveTrace(ctx context.Context, path string) (protocol.SavedTrace, error) {
	return Call(ctx, t, protocol.SaveTrace, protocol.SaveTraceArgs{Path: path})
}

// FinishTrace sets the test's result, by which the profile's trace mode keeps or drops the trace.
func (t *Terminal) FinishTrace(ctx context.Context, failed bool) (protocol.SavedTrace, error) {
	return Call(ctx, t, protocol.FinishTrace, protocol.FinishTraceArgs{Failed: &failed})
}
