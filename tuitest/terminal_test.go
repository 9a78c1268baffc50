package tuitest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/daemon"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/tuitest"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == protocol.DaemonCommand {
		os.Exit(daemon.Main(os.Args[2]))
	}
	testenv.RunIsolated(m)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, script string, opts ...tuitest.Option) *tuitest.Terminal {
	t.Helper()
	term, err := tuitest.Run(t.Context(), []string{testenv.Need(t, "sh"), "-c", script}, opts...)
	check(t, err)
	t.Cleanup(func() { check(t, term.Close()) })
	return term
}

func expectError(t *testing.T, err, kind error, expectedText string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("got %v, expected %q and %q", err, kind, expectedText)
	}
}

func TestDeadlineShortensAWaitThatStillExplainsItself(t *testing.T) {
	term := run(t, "echo shown; read x")
	check(t, term.Expect(t.Context(), "shown"))
	soon, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	err := term.Expect(soon, "absent", tuitest.Timeout(time.Hour))
	expectError(t, err, context.DeadlineExceeded, "│shown")
	expectError(t, err, tuitest.ErrExpectation, "'absent'")

	distant, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if err := term.Expect(distant, "absent", tuitest.Timeout(0)); !errors.Is(err, tuitest.ErrExpectation) || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	time.AfterFunc(10*time.Millisecond, cancel)
	if err := term.WaitExit(distant); !errors.Is(err, context.Canceled) || errors.Is(err, tuitest.ErrExpectation) {
		t.Errorf("got %v", err)
	}
}

func TestMisplacedOptionsAreRefused(t *testing.T) {
	ctx, term := t.Context(), run(t, "echo a; read x")
	a := term.GetByText("a")
	expectError(t, term.WaitExit(ctx, tuitest.Mask("x")), tuitest.ErrUsage, "wait exit has no option 'mask'")
	expectError(t, term.Expect(ctx, "a", tuitest.With("regex", "yes")), tuitest.ErrUsage, "takes a bool")
	expectError(t, term.GetByText("a", tuitest.Not()).First().Expect(ctx), tuitest.ErrUsage, "no option 'not'")
	expectError(t, a.Expect(ctx, tuitest.Regex()), tuitest.ErrUsage, "where the locator is built")
	expectError(t, a.Or(run(t, "true").GetByText("a")).Expect(ctx), tuitest.ErrUsage, "different terminals")
	_, err := tuitest.Run(ctx, []string{"sh"}, tuitest.Shell("bash"))
	expectError(t, err, tuitest.ErrUsage, "no option 'shell'")
	_, err = tuitest.Run(ctx, nil)
	expectError(t, err, tuitest.ErrUsage, "needs a program")
}

func TestLocatorsAreValues(t *testing.T) {
	ctx, term := t.Context(), run(t, `printf 'a1 \033[1mb2\033[m c3 \033]8;;x:y\007d4'`)
	check(t, term.WaitExit(ctx))
	words := term.GetByText(`\w\d`, tuitest.Regex())
	bold := term.GetByStyle(tuitest.Style{Bold: new(true)})
	lastOnly, err := words.Last().All(ctx)
	check(t, err)
	for expected, l := range map[string]tuitest.Locator{
		"a1 b2 c3 d4": words, "a1": words.First(), "b2": words.Has(bold), "a1 c3 d4": words.HasNot(bold), "d4": lastOnly[0],
		"2": term.GetByText("2").And(bold), "b2 d4": bold.Or(term.GetByLink("x:y")),
		"1": bold.GetByText(`\d`, tuitest.Regex(), tuitest.Before()), "c3": term.GetByText(`\w+`, tuitest.Regex(), tuitest.Region(6, 0, 2, 1)),
	} {
		matches, err := l.Locations(ctx)
		check(t, err)
		var texts []string
		for _, m := range matches {
			texts = append(texts, m.Text)
		}
		if got := strings.Join(texts, " "); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func TestNamesRecordingsAndRetries(t *testing.T) {
	ctx, term := t.Context(), run(t, "echo first; read x", tuitest.Name("shared"))
	check(t, run(t, "echo second", tuitest.Name("shared")).Expect(ctx, "first"))
	if !slices.Contains(tuitest.Sessions(), "shared") {
		t.Errorf("the sessions are %v", tuitest.Sessions())
	}
	check(t, tuitest.CloseAll())
	if cast, err := term.Recording(ctx); !strings.Contains(cast, "first") {
		t.Errorf("got %q, %v", cast, err)
	}

	dir := t.TempDir()
	_, err := tuitest.Run(ctx, []string{"sh", "-c", "printf x >>tries"}, tuitest.Dir(dir), tuitest.WaitReady(true), tuitest.Retries(2))
	expectError(t, err, tuitest.ErrExpectation, "no prompt")
	if tries, _ := os.ReadFile(filepath.Join(dir, "tries")); string(tries) != "xxx" || len(tuitest.Sessions()) > 0 {
		t.Errorf("tried %q, and left %v", tries, tuitest.Sessions())
	}
}

func TestImagesAndWarnings(t *testing.T) {
	var warnings []string
	ctx, dir := t.Context(), t.TempDir()
	term := run(t, "read x; echo drawn", tuitest.OnWarning(func(text string) { warnings = append(warnings, text) }))
	check(t, term.StartRecording(ctx, filepath.Join(dir, "a.cast"), tuitest.Speed(2), tuitest.IdleTimeLimit(time.Second)))
	check(t, term.Press(ctx, "Enter"))
	check(t, term.WaitExit(ctx))
	check(t, term.Screenshot(ctx, filepath.Join(dir, "a.svg"), tuitest.Zoom(2), tuitest.Transparent()))
	cast, err := term.StopRecording(ctx)
	check(t, err)
	for _, path := range []string{cast, filepath.Join(dir, "a.svg")} {
		if text, err := os.ReadFile(path); !strings.Contains(string(text), "drawn") {
			t.Errorf("%s holds %q, %v", path, text, err)
		}
	}
	if check(t, term.Click(ctx, 0, 0, tuitest.Button("right"), tuitest.Ctrl())); len(warnings) != 1 {
		t.Errorf("a click that nobody read gave the warnings %q", warnings)
	}
}

func TestParallelTerminals(t *testing.T) {
	for i := range 16 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			term := run(t, `read x; echo "$N$x"`, tuitest.Env(fmt.Sprint("N=", i)))
			check(t, term.Submit(t.Context(), "!"))
			check(t, term.Expect(t.Context(), fmt.Sprintf("^%d!$", i), tuitest.Regex()))
		})
	}
}

func TestAttachLeavesTheSessionRunning(t *testing.T) {
	ctx := t.Context()
	_, err := tuitest.Attach(ctx, "cli")
	expectError(t, err, tuitest.ErrNoSession, "'cli'")

	cli := &client.Terminal{Transport: client.NewDaemons(), Session: "cli"}
	_, err = client.Call(ctx, cli, protocol.Run, protocol.RunArgs{Program: testenv.Need(t, "sh"), Args: []string{"-c", "head -c 2 | od -An -tx1"}})
	check(t, err)
	defer func() {
		_, err := client.Call(ctx, cli, protocol.Close, protocol.CloseArgs{})
		check(t, err)
	}()
	term, err := tuitest.Attach(ctx, "cli")
	check(t, err)
	check(t, term.Write(ctx, "\xff\n"))
	check(t, term.GetByText("ff 0a", tuitest.Normalize()).Expect(ctx))
	check(t, term.Close())
	_, err = client.Call(ctx, cli, protocol.GetText, protocol.TextArgs{})
	check(t, err)
}
