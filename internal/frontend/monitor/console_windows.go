package monitor

import (
	"context"
	"time"

	"golang.org/x/sys/windows"
)

// sizePollInterval replaces SIGWINCH, which Windows lacks.
const sizePollInterval = 100 * time.Millisecond

// watchResizes reports each change of size until ctx ends.
func (c *Console) watchResizes(ctx context.Context) <-chan struct{} {
	changes := make(chan struct{}, 1)
	go func() {
		for last := c.GetAvailableSize(); ctx.Err() == nil; time.Sleep(sizePollInterval) {
			if now := c.GetAvailableSize(); now != last && len(changes) == 0 {
				last = now
				changes <- struct{}{}
			}
		}
	}()
	return changes
}

// enableSequences turns on escape sequence processing, which may be off by default.
func (c *Console) enableSequences() (restore func()) {
	var mode uint32
	out := windows.Handle(c.out.Fd())
	_ = windows.GetConsoleMode(out, &mode) // FindConsole has made the same call
	_ = windows.SetConsoleMode(out, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() { _ = windows.SetConsoleMode(out, mode) }
}
