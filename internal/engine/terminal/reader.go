package terminal

import (
	"errors"
	"runtime"
	"time"

	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

const (
	// frameTimeout is how long a synchronized frame may stay open, as in tmux and Ghostty.
	frameTimeout = time.Second
	// yieldInterval keeps requests responsive during a flood: the reader then never
	// blocks, and Go polls the network only every 10 ms unless a goroutine yields.
	yieldInterval = 2 * time.Millisecond
)

// Listener receives the child's output and exit, with the mutex held. It must
// not block on a client, the child or the disk.
type Listener interface {
	// HandleOutput must pass all of p to Terminal.Feed, in any number of chunks.
	HandleOutput(p []byte)
	HandleExit()
	HandlePanic(value any)
}

// Start starts the only goroutine that reads the child's output.
func (t *Terminal) Start(listener Listener) {
	go func() {
		defer close(t.readerDone)
		buffer := make([]byte, 32<<10)
		for lastYield := time.Now(); ; {
			switch n, err := t.Child.Read(buffer); {
			case err == nil:
				t.receiveOutput(listener, buffer[:n])
				if time.Since(lastYield) > yieldInterval {
					runtime.Gosched()
					lastYield = time.Now()
				}
			case errors.Is(err, pty.ErrExited):
				t.receiveExit(listener)
			default:
				return
			}
		}
	}()
}

func (t *Terminal) receiveOutput(listener Listener, p []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.Notify()
	if t.fault != nil {
		return
	}
	defer func() { // a panic disables this terminal, but not the others in the process
		if value := recover(); value != nil {
			listener.HandlePanic(value)
			t.fault = protocol.Errorf(protocol.KindInternal, "the emulator failed: %v; get-recording has the output, and restart gives a new terminal", value)
		}
	}()
	t.lastOutputTime = time.Now()
	t.outputSize += int64(len(p))
	listener.HandleOutput(p)
	if state := t.Emulator.State(); state.FrameOpen {
		t.startFrameTimer(state.Frames)
	}
}

// Feed passes output to the emulator and the transcript. It queues the replies
// to any queries in p, and returns them; they are valid until the next call.
func (t *Terminal) Feed(p []byte) (replies []byte) {
	t.FeedEmulator(p)
	if !t.HasExternalTranscript {
		t.Transcript.Append(p)
	}
	if replies = t.Emulator.TakeReplies(); t.DiscardsReplies {
		return nil
	}
	if len(replies) > 0 {
		t.writer.queueReply(replies)
	}
	return replies
}

func (t *Terminal) receiveExit(listener Listener) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.exitStatus = new(t.Child.Status())
	t.Emulator.ReleaseFrame()
	t.Notify()
	listener.HandleExit()
}

// frameTimer releases a synchronized frame that stays open for frameTimeout.
type frameTimer struct {
	timer       *time.Timer
	frameNumber uint64
	running     bool
}

func (t *Terminal) startFrameTimer(frameNumber uint64) {
	f := &t.frame
	if f.running && f.frameNumber == frameNumber {
		return
	}
	f.frameNumber, f.running = frameNumber, true
	if f.timer != nil {
		f.timer.Reset(frameTimeout)
		return
	}
	f.timer = time.AfterFunc(frameTimeout, func() {
		t.Locked(func() {
			if f.running = false; !t.closed && t.Emulator.State().FrameOpen {
				t.Emulator.ReleaseFrame()
				t.lastOutputTime = time.Now()
				t.Notify()
			}
		})
	})
}
