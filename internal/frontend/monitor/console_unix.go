//go:build unix

package monitor

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// watchResizes reports each change of size until ctx ends.
func (c *Console) watchResizes(ctx context.Context) <-chan os.Signal {
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, syscall.SIGWINCH)
	context.AfterFunc(ctx, func() { signal.Stop(changes) })
	return changes
}

func (c *Console) enableSequences() (restore func()) { return func() {} }
