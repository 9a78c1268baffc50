package monitor

import (
	"context"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const (
	maxQueued = 4096 // reads of the console, each of up to readSize bytes
	// inputFlushTimeout bounds the wait for queued input when the viewer exits.
	inputFlushTimeout = 2 * time.Second
)

// sender delivers input in order on its own goroutine, so that a program that stops reading blocks
// neither painting nor quitting.
type sender struct {
	ctx      context.Context
	terminal *client.Terminal
	queue    chan func() error
	failures chan string
	done     chan struct{}
}

func newSender(ctx context.Context, terminal *client.Terminal) *sender {
	s := &sender{ctx, terminal, make(chan func() error, maxQueued), make(chan string, 1), make(chan struct{})}
	go func() {
		defer close(s.done)
		for send := range s.queue {
			if err := send(); err != nil && !isSessionGone(err) {
				s.reportFailure(protocol.GetSummary(err))
			}
		}
	}()
	return s
}

func (s *sender) reportFailure(summary string) {
	select {
	case s.failures <- summary:
	default:
	}
}

func (s *sender) enqueue(op *protocol.Spec, args, result any) {
	select {
	case s.queue <- func() error { return s.terminal.Do(s.ctx, op, args, result) }:
	default:
		s.reportFailure("input was dropped, as the program is not reading")
	}
}

func (s *sender) write(p []byte) {
	args := &protocol.WriteArgs{Data: string(p)}
	if !utf8.Valid(p) {
		args.Data, args.Bytes = "", p
	}
	s.enqueue(protocol.Write.Spec, args, &protocol.InputResult{})
}

func (s *sender) resize(size protocol.Size) {
	s.enqueue(protocol.Resize.Spec, &protocol.ResizeArgs{Cols: size.Cols, Rows: size.Rows}, &protocol.None{})
}

func (s *sender) finish() error {
	close(s.queue)
	select {
	case <-s.done:
		return nil
	case <-time.After(inputFlushTimeout):
		return protocol.Errorf(protocol.KindAssertion, "the last input was not delivered, as the program is not reading").WithReason(protocol.ReasonInputNotRead)
	}
}
