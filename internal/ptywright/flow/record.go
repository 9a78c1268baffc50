package flow

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/chromium"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/protocol"
)

//go:embed record.js
var recordScript string

func (o *Options) checkFree(path string, force bool) error {
	if _, err := os.Stat(o.Abs(path)); err == nil && !force {
		return protocol.Usagef("%s exists; pass --force to replace it", path)
	}
	return nil
}

// Record writes a copy of a flow whose steps are what a user does on its page.
// It calls ready once that page is up.
func Record(ctx context.Context, o Options, a *protocol.BrowserRecordArgs, ready func()) error {
	if a.Out == "" {
		return protocol.Usagef("browser record needs --out FILE")
	}
	var written Flow
	_, err := o.read(jsonfile.DocumentLimits, a.Flow, "steps", &written)
	if err = cmp.Or(err, o.checkFree(a.Out, a.Force)); err != nil {
		return err
	}
	f := written
	o.applyDefaults(&f)
	browser, err := o.startBrowser(ctx, !a.Headless)
	if err != nil {
		return err
	}
	defer browser.Close()
	l, end, err := openPage(ctx, browser, o.Caller, &f, f.Viewports[0], recordScript)
	defer end()
	if err != nil {
		return err
	}
	ready()
	stability := Step{Type: "waitForStableDom"}
	written.Steps = []Step{stability}
	_, err = poll(ctx, protocol.Millis(cmp.Or(a.Duration, math.MaxInt64)), func(ctx context.Context) (bool, error) {
		var steps []Step
		err := l.page.Evaluate(ctx, "window.tuiTestSteps?.splice(0)", &steps)
		for _, step := range steps {
			written.add(step)
		}
		return errors.Is(err, chromium.ErrClosed), nil // any other failure is a page between documents
	})
	if ctx.Err() != nil { // the user ends a recording with Ctrl+C
		err = nil
	}
	if written.Steps[len(written.Steps)-1].isInput() {
		written.Steps = append(written.Steps, stability)
	}
	written.Steps = append(written.Steps, Step{Type: "snapshot", Name: "recorded"})
	return errors.Join(err, jsonfile.Write(o.Abs(a.Out), written))
}

// add merges typed characters into lines, and adds a wait after each line.
func (f *Flow) add(step Step) {
	last := &f.Steps[len(f.Steps)-1]
	switch typing := last.Type == "typeText"; {
	case step.Check() != nil: // a key that cannot be pressed again, such as one for the volume
	case typing && step.Type == "typeText":
		last.Text = new(last.getText() + step.getText())
	case typing && step.Key == "Enter":
		last.Enter = true
		f.Steps = append(f.Steps, Step{Type: "waitForStableDom"})
	case step.Key == "Enter" || step.Type == "click":
		f.Steps = append(f.Steps, step, Step{Type: "waitForStableDom"})
	default:
		f.Steps = append(f.Steps, step)
	}
}

// Init writes a template flow.
func Init(o Options, a *protocol.BrowserInitArgs) error {
	if err := o.checkFree(a.File, a.Force); err != nil {
		return err
	}
	name, _, _ := strings.Cut(filepath.Base(a.File), ".")
	return jsonfile.Write(o.Abs(a.File), Flow{
		Name: getStem(name),
		Launch: Launch{
			Mode: "command", AgentFlavor: strings.Replace(a.Flavor, "droidx", "droid", 1),
			Command: "replace-with-a-command-that-prints-the-url", Args: []string{a.Flavor},
		},
		Viewports: []Viewport{{Name: "desktop", Width: 1280, Height: 800}, {Name: "phone", Width: 390, Height: 844, Mobile: true, Touch: true}},
		Steps:     []Step{{Type: "waitForStableDom"}, {Type: "snapshot", Name: "start", Targets: []string{"terminal", "screenshot"}}},
	})
}
