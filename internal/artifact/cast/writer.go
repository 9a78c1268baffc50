// Package cast writes and reads asciicast recordings.
package cast

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"
)

// MergeWindow is the time after an output event during which more output joins it.
const MergeWindow = 2 * time.Millisecond

const (
	maxQueueBytes  = 8 << 20
	writeInterval  = 10 * time.Millisecond // batches heavy output into few, large writes
	maxMergedBytes = 64 << 10
	retryInterval  = time.Second // after a failed write
	flushTimeout   = 2 * time.Second
)

var (
	errFlushTimeout  = fmt.Errorf("recording: the disk did not accept the data within %v", flushTimeout)
	errQueueOverflow = fmt.Errorf("recording: over %d MiB of output was waiting for the disk", maxQueueBytes>>20)
)

// Options describes a recording.
type Options struct {
	Path       string
	Cols, Rows int
	Env        map[string]string // its TERM is also the terminal type of a v3 header
	Start      time.Time
	// V3 selects asciicast v3 in place of v2.
	V3 bool
	// MaxBytes limits the file's size, unless it is 0. At the limit, the middle is cut out.
	MaxBytes int64
	// NeedScreen is called, on the writer's goroutine, when the recording needs
	// a full repaint to continue from. It should call Screen.
	NeedScreen func()
}

// Writer records a terminal as asciicast, and never blocks its caller on the
// disk. Where output is omitted, because of MaxBytes or a slow or full disk, the
// file gets a marker and a repaint, and stays playable.
type Writer struct {
	options Options
	file    *file
	writing batch
	wake    chan struct{}

	mu       sync.Mutex
	queue    batch
	elapsed  time.Duration
	dropping bool  // output is discarded until the next Screen
	lossErr  error // the first cause of lost output
	closing  bool
	flushes  []chan error
}

// batch is events in order, with their data concatenated.
type batch struct {
	events []queuedEvent
	data   []byte
}

type queuedEvent struct {
	time time.Duration
	code byte
	size int
}

// Event codes: asciicast's, and two that are internal to this package.
const (
	codeOutput = 'o'
	codeResize = 'r'
	codeMarker = 'm'
	codeScreen = 'S' // a repaint that can serve as a checkpoint
	codeGap    = 'G' // a repaint after lost output
)

// Create starts a recording that only its owner can read.
func Create(options Options) (*Writer, error) {
	f, err := createFile(options)
	if err != nil {
		return nil, err
	}
	w := &Writer{options: options, file: f, wake: make(chan struct{}, 1)}
	go w.runWriteLoop()
	return w, nil
}

// Path returns the path of the recording.
func (w *Writer) Path() string { return w.options.Path }

// Output records what the program wrote.
func (w *Writer) Output(at time.Time, p []byte) { w.enqueueEvent(at, codeOutput, p) }

// Resize records a new size.
func (w *Writer) Resize(at time.Time, cols, rows int) {
	w.enqueueEvent(at, codeResize, formatSize(cols, rows))
}

// Mark records a labelled marker.
func (w *Writer) Mark(at time.Time, label string) { w.enqueueEvent(at, codeMarker, []byte(label)) }

// Screen answers NeedScreen with a repaint of all that Output has been given.
func (w *Writer) Screen(at time.Time, cols, rows int, repaint []byte) {
	w.enqueueEvent(at, codeScreen, append(append(formatSize(cols, rows), ' '), repaint...))
}

func (w *Writer) enqueueEvent(at time.Time, code byte, data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// Delayed output may predate the last event, or the recording. Whole
	// microseconds keep the sum of v3's intervals exact.
	w.elapsed = max(w.elapsed, at.Sub(w.options.Start).Round(time.Microsecond))
	queue := &w.queue
	switch {
	case code == codeScreen && w.dropping:
		code, w.dropping = codeGap, false
	case code == codeScreen:
	case w.dropping || len(data) == 0:
		return
	case len(queue.data) > maxQueueBytes || len(queue.events) > maxQueueBytes/64:
		w.dropping, w.lossErr = true, cmp.Or(w.lossErr, errQueueOverflow)
		w.wakeWriteLoop()
		return
	}
	queue.data = append(queue.data, data...)
	if len(queue.events) == 0 {
		w.wakeWriteLoop()
	} else if last := &queue.events[len(queue.events)-1]; code == codeOutput && last.code == code &&
		w.elapsed-last.time < MergeWindow && last.size < maxMergedBytes {
		last.size += len(data)
		return
	}
	queue.events = append(queue.events, queuedEvent{w.elapsed, code, len(data)})
}

func (w *Writer) wakeWriteLoop() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Flush waits up to flushTimeout until the file holds all that was recorded.
// The caller must not hold a lock that NeedScreen takes.
func (w *Writer) Flush() error { return w.requestFlush(false) }

// Close flushes and closes the file. It also reports output that was lost
// earlier to a slow or full disk, even if the disk has since recovered.
func (w *Writer) Close() error {
	err := w.requestFlush(true)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.lossErr != nil {
		return fmt.Errorf("%w; part of the output is missing from the cast", w.lossErr)
	}
	return err
}

func (w *Writer) requestFlush(closing bool) error {
	flushed := make(chan error, 1)
	w.mu.Lock()
	if w.closing {
		w.mu.Unlock()
		return nil
	}
	w.flushes, w.closing = append(w.flushes, flushed), closing
	w.mu.Unlock()
	w.wakeWriteLoop()
	select {
	case err := <-flushed:
		return err
	case <-time.After(flushTimeout):
		return errFlushTimeout
	}
}

func (w *Writer) runWriteLoop() {
	throttle := time.NewTimer(0)
	for {
		w.waitForWork(throttle)
		w.mu.Lock()
		flushes, closing := w.flushes, w.closing
		w.flushes = nil
		w.mu.Unlock()

		err := w.writeQueue(len(flushes) > 0)
		if err == nil && w.file.skipLabel != "" {
			err = w.writeQueue(len(flushes) > 0) // so that a flush ends with the current screen
		}
		throttle.Reset(writeInterval)
		if err != nil {
			throttle.Reset(retryInterval)
			w.mu.Lock()
			w.lossErr = cmp.Or(w.lossErr, err)
			w.mu.Unlock()
		}
		if w.file.skipLabel != "" {
			w.wakeWriteLoop()
		}
		if closing {
			err = errors.Join(err, w.file.handle.Close())
		}
		for _, flushed := range flushes {
			flushed <- err
		}
		if closing {
			return
		}
	}
}

func (w *Writer) writeQueue(flushing bool) error {
	w.mu.Lock()
	dropping := w.dropping
	w.mu.Unlock()
	if dropping || w.file.needsScreen() {
		w.options.NeedScreen()
	}
	w.mu.Lock()
	w.queue, w.writing = batch{w.writing.events[:0], w.writing.data[:0]}, w.queue
	w.mu.Unlock()
	return w.file.writeBatch(w.writing, func() {
		if !flushing && w.canYield() {
			yieldCore() // a PTY's buffer is small, so the program stalls while this thread occupies its core
		}
	})
}

func (w *Writer) canYield() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.flushes) == 0 && len(w.queue.data)+len(w.writing.data) < maxQueueBytes/2
}

// waitForWork returns when there is work and throttle has expired, or at once for a flush.
func (w *Writer) waitForWork(throttle *time.Timer) {
	for woken, expired := false, false; !woken || !expired; {
		select {
		case <-throttle.C:
			expired = true
		case <-w.wake:
			woken = true
			w.mu.Lock()
			expired = expired || len(w.flushes) > 0
			w.mu.Unlock()
		}
	}
}
