package tuitest

import (
	"context"
	"os"
	"strconv"
	"time"

	"tuitest.example/tui-test/protocol"
)

// Contains expects a file to contain each of texts.
func Contains(texts ...string) Option { return With("contains", texts) }

// Matches expects a file to match each of these regular expressions.
func Matches(patterns ...string) Option { return With("regex", patterns) }

// Snapshot expects a file to equal __snapshots__/NAME.snap.
func Snapshot(name string) Option { return With("snapshot", name) }

// Absent expects a file not to exist.
func Absent() Option { return With("absent", true) }

// ExpectFile waits until a file exists. It takes [Contains], [Matches] and
// [Not]; or [Snapshot], [Mask] and [Update]; or [Absent].
func (t *Terminal) ExpectFile(ctx context.Context, path string, opts ...Option) error {
	return callWithoutResult(ctx, t, protocol.ExpectFile, protocol.FileArgs{Path: path, UpdateOptions: getUpdateOptions()}, opts...)
}

var processStartTime = time.Now()

// UpdateOnce is [Update] for a whole test run: it is an error if two assertions
// in this process take the same snapshot with different content.
func UpdateOnce() Option {
	return Option{[]param{{"update", true}, {"update_since", processStartTime.UnixMilli()}}}
}

// getUpdateOptions applies [UpdateOnce] if TUI_TEST_UPDATE is set.
func getUpdateOptions() protocol.UpdateOptions {
	if update, _ := strconv.ParseBool(os.Getenv("TUI_TEST_UPDATE")); update {
		return protocol.UpdateOptions{Update: true, UpdateSince: processStartTime.UnixMilli()}
	}
	return protocol.UpdateOptions{}
}
