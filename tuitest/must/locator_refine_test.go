package must_test

import (
	"errors"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
	"tuitest.example/tui-test/tuitest/must"
)

func TestLocatorStylesParentsAndAnchors(t *testing.T) {
	testenv.Need(t, "printf")
	term := must.Run(t, []string{"printf", `a ok\nb \033[1mok\033[m\n`}, tuitest.OperationName("login"))
	term.WaitExit()
	ok, secondLabel := term.GetByText("ok"), term.GetByText("b")
	for index, c := range []struct {
		locator     must.Locator
		expectedRow int
	}{
		{ok.First().WithStyle(tuitest.Style{Bold: new(true)}), 1},
		{ok.RelativeTo(secondLabel, tuitest.Before()), 0},
		{term.GetByText("ok", tuitest.AfterAnchor(secondLabel.Try())), 1},
		{term.GetByText("ok", tuitest.BeforeAnchor(secondLabel.Try())), 0},
	} {
		if matches := c.locator.HighlightMatches(); len(matches) != 1 || matches[0].Start.Row != c.expectedRow {
			t.Errorf("case %d: expected one match in row %d, got %v", index, c.expectedRow, matches)
		}
	}
	if err := ok.Has(ok).RelativeTo(secondLabel).Try().Expect(t.Context()); !errors.Is(err, tuitest.ErrUsage) {
		t.Errorf("expected a usage error for a composition, got %v", err)
	}
	if failure, isError := errors.AsType[*tuitest.Error](term.Try().Expect(t.Context(), "absent")); !isError || failure.Details.Operation != "login" {
		t.Errorf("expected a failure of the operation login, got %v", failure)
	}
}
