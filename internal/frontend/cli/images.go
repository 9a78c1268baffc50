package cli

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

func init() {
	local(protocol.Screenshot, saveScreenshot)
	local(protocol.RecordStop, stopRecording)
}

func saveScreenshot(ctx context.Context, in *Invocation, a *protocol.ScreenshotArgs) error {
	if _, err := a.Target(); err != nil {
		return err
	}
	rendered, err := client.Call(ctx, in.Terminal, protocol.Screenshot, *a)
	switch {
	case err != nil:
		return err
	case rendered.Text != nil:
		return in.Print(&protocol.Text{Text: *rendered.Text})
	}
	return in.Print(&rendered)
}

func stopRecording(ctx context.Context, in *Invocation, _ *protocol.None) error {
	stop := in.ShowProgress(func() float64 {
		progress, _ := client.Call(ctx, in.Terminal, protocol.RecordProgress, protocol.None{}) // the export reports any failure
		return progress.Done
	})
	rendered, err := client.Call(ctx, in.Terminal, protocol.RecordStop, protocol.None{})
	stop()
	if err != nil {
		return err
	}
	return in.Print(&rendered)
}

// ShowProgress keeps a percentage on stderr, if that is a terminal, until stop is called.
func (in *Invocation) ShowProgress(done func() float64) (stop func()) {
	if file, ok := in.Stderr.(*os.File); !ok || in.JSON || !term.IsTerminal(file.Fd()) {
		return func() {}
	}
	stopped := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for line := ""; ; {
			select {
			case <-stopped:
				if line != "" {
					fmt.Fprintf(in.Stderr, "\r%*s\r", len(line), "")
				}
				return
			case <-time.After(200 * time.Millisecond):
				line = fmt.Sprintf("encoding %3.0f%%", 100*done())
				fmt.Fprint(in.Stderr, "\r", line)
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
	}
}
