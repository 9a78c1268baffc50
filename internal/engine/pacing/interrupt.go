package pacing

import (
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/sys/pty"
)

// BeforeInterrupt opens when a line editor has consumed what was typed. Bash can
// miss an interrupt that arrives between two keys, and then keeps part of the line.
func (s *Sequence) BeforeInterrupt() *Gate {
	return newGate(func(o *probe.Observation, start time.Time) bool {
		return !s.shell.IsAtPrompt() || s.shell.IsShellIdle(o) || o.Reached(start.Add(KeyHandlingTimeout))
	})
}

// InterruptDelivery follows an interrupt key after it is written.
type InterruptDelivery struct {
	// Gate opens when NeedsResend is known.
	Gate *Gate
	// NeedsResend means that the reader missed the key.
	NeedsResend bool
}

// TrackInterrupt is called just before data, which starts with an interrupt key, is written.
// It returns nil if the reader cannot miss the key.
//
// Only Readline is known to miss one. While Linux flushes input for Ctrl+C, select
// can report input that is not there; Readline then blocks in read with the signal
// deferred, and corrupts the next line. It always prints a response to Ctrl+C, so
// silence identifies this.
func (s *Sequence) TrackInterrupt(source probe.Source, data []byte) *InterruptDelivery {
	if s.shell.Shell != "bash" || s.shell.Inner || !s.shell.IsAtPrompt() || string(data) != "\x03" {
		return nil
	}
	delivery, outputOffset := &InterruptDelivery{}, source.OutputPosition().Offset
	delivery.Gate = newGate(func(o *probe.Observation, start time.Time) bool {
		o.Poll()
		job, drained := o.ObserveJob(probe.ChildOnly)
		responded := o.OutputPosition().Offset != outputOffset
		delivery.NeedsResend = drained && job.State == pty.Reading && !responded
		return delivery.NeedsResend || responded || job.State == pty.Unknown || o.Reached(start.Add(KeyHandlingTimeout))
	})
	return delivery
}
