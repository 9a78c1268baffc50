package tuitest_test

import (
	"testing"
	"time"

	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/tuitest"
)

func TestSemanticTree(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	term, err := tuitest.Run(ctx, []string{testenv.Need(t, "termwright-probe"), testenv.Need(t, "textual-form")})
	check(t, err)
	defer term.Close()
	_, err = term.Tree(ctx, tuitest.Timeout(time.Minute))
	check(t, err)
	app := term.GetByRole("application", "")
	check(t, app.GetByRole("textbox", "user").Fill(ctx, "ada"))
	check(t, term.GetByRole("checkbox", "").Check(ctx))
	buttons, err := app.GetByRole("button", "send").All(ctx)
	if check(t, err); len(buttons) != 2 {
		t.Fatalf("found %d buttons", len(buttons))
	}
	check(t, buttons[0].Click(ctx))
	check(t, term.GetByNode(tuitest.NodeQuery{TestID: "sent"}).GetByText("ada, 0 characters, remember=True").GetByText("True").Expect(ctx))
	check(t, term.Press(ctx, "Ctrl+Q")) // a probe that gets SIGHUP leaves its temporary directory
	check(t, term.WaitExit(ctx))
}
