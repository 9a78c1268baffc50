package monitor

import (
	"context"
	"io"

	"tuitest.example/tui-test/protocol"
)

// ForwardInput connects the whole console, with no border, to another terminal: it passes
// on what is typed and each change of size, until release.
func (c *Console) ForwardInput(ctx context.Context, to io.Writer, resized func(protocol.Size)) (release func(), err error) {
	typed, restore, err := c.enterRawMode()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	resizes := c.watchResizes(ctx)
	go func() {
		for {
			select {
			case p, open := <-typed:
				if !open {
					return
				}
				_, _ = to.Write(p) // its program may have exited
			case <-resizes:
				resized(c.Size())
			}
		}
	}()
	return func() {
		cancel()
		restore()
	}, nil
}
