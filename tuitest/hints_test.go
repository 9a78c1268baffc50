package tuitest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/tuitest"
)

func TestHintsNameNoFlag(t *testing.T) {
	t.Parallel()
	var warnings []string
	ctx, dir := t.Context(), t.TempDir()
	opts := []tuitest.Option{tuitest.Name("advised"), tuitest.OnWarning(func(w string) { warnings = append(warnings, w) })}
	term := run(t, "read x", opts...)
	_, err := tuitest.Run(ctx, []string{"cat"}, opts...)
	check(t, err)
	check(t, term.Click(ctx, 0, 0))
	if len(warnings) != 2 || strings.Contains(strings.Join(warnings, ""), "--") {
		t.Errorf("warned %q", warnings)
	}
	expectError(t, term.Click(ctx, 0, 0, tuitest.Clicks(-1)), tuitest.ErrUsage, "for 'clicks'")
	expectError(t, term.Screenshot(ctx, filepath.Join(dir, "a.png"), tuitest.Background("x")), tuitest.ErrUsage, "'background': ")
	expectError(t, term.StartRecording(ctx, filepath.Join(dir, "a.avi")), tuitest.ErrUsage, "or give 'format'")
	expectError(t, term.Expect(ctx, "--full", tuitest.Timeout(0)), tuitest.ErrExpectation, "'--full'")
}
