package terminal

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/format/keys"
)

const (
	// maxReplyBytes bounds the replies queued for a program that sends queries and never reads.
	maxReplyBytes = 64 << 10
	// writeCheckInterval is how often a blocked write checks for cancellation.
	writeCheckInterval = 50 * time.Millisecond
)

// ErrInputNotRead means that the terminal's input buffer stayed full.
var ErrInputNotRead = errors.New("the program is not reading its input")

// Write sends input, without the mutex, and returns the count of bytes sent. It
// fails after stallTimeout without progress. The caller has already accounted
// for p, so ctx cancels only a write that blocks.
func (t *Terminal) Write(ctx context.Context, p []byte, stallTimeout time.Duration) (sent int, err error) {
	t.Unlocked(func() { sent, err = t.writer.write(ctx, p, stallTimeout, t.IsRunning) })
	return sent, err
}

// QueueInput writes p in the background, as it would a reply to a query.
func (t *Terminal) QueueInput(p []byte) { t.writer.queueReply(p) }

// writer serializes writes to the child, so that a reply to a query never lands
// inside a key or a paste. It does not use the Terminal's mutex.
type writer struct {
	child     Child
	semaphore chan struct{}

	mu          sync.Mutex
	replies     []byte
	replying    bool
	repliesSent chan struct{} // closed when the queue was last emptied
}

func newWriter(child Child) *writer { return &writer{child: child, semaphore: make(chan struct{}, 1)} }

// queueReply never blocks.
func (w *writer) queueReply(p []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.replies) < maxReplyBytes {
		w.replies = append(w.replies, p...)
	}
	if !w.replying {
		w.replying, w.repliesSent = true, make(chan struct{})
		go w.sendReplies(w.repliesSent)
	}
}

func (w *writer) sendReplies(done chan<- struct{}) {
	defer close(done)
	w.semaphore <- struct{}{}
	defer func() { <-w.semaphore }()
	for {
		w.mu.Lock()
		p := w.replies
		w.replies, w.replying = nil, len(p) > 0
		w.mu.Unlock()
		if len(p) == 0 {
			return
		}
		_, _ = w.child.Write(p, time.Time{}) // fails only after the terminal has closed
	}
}

// isIdle reports whether every reply has been written.
func (w *writer) isIdle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.replying
}

func (w *writer) write(ctx context.Context, p []byte, stallTimeout time.Duration, isRunning func() bool) (sent int, err error) {
	// Input must not overtake a reply to an earlier query.
	w.mu.Lock()
	replies := w.repliesSent
	w.mu.Unlock()
	timeout := time.After(stallTimeout)
	if replies != nil {
		select {
		case <-replies:
		case <-timeout:
			return 0, ErrInputNotRead
		}
	}
	select {
	case w.semaphore <- struct{}{}:
		defer func() { w.releaseAfter(keys.GetTerminator(p, sent)) }()
	case <-timeout:
		return 0, ErrInputNotRead
	}
	for lastProgress := time.Now(); ; {
		n, err := w.child.Write(p[sent:], time.Now().Add(writeCheckInterval))
		switch sent += n; {
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return sent, err
		case ctx.Err() != nil:
			return sent, ctx.Err()
		case n > 0:
			lastProgress = time.Now()
		case time.Since(lastProgress) > stallTimeout || !isRunning():
			return sent, ErrInputNotRead
		}
	}
}

// releaseAfter completes a partly written character or paste before any other input is sent.
func (w *writer) releaseAfter(remainder []byte) {
	if len(remainder) == 0 {
		<-w.semaphore
		return
	}
	go func() {
		_, _ = w.child.Write(remainder, time.Time{}) // fails only after the terminal has closed
		<-w.semaphore
	}()
}
