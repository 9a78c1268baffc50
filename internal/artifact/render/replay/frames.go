package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/protocol"
)

// MaxVideoDuration is the length of the longest video.
const MaxVideoDuration = 24 * time.Hour

// Timing converts a cast's times to a video's.
type Timing struct {
	// IdleLimit is the longest that one screen shows, before Speed applies.
	IdleLimit time.Duration
	Speed     float64
	// Interval is the duration of the shortest frame.
	Interval time.Duration
	// FinalHold is the duration of the last screen. If 0, that lasts until the last event.
	FinalHold time.Duration
	// BlinkInterval is one phase of a blinking cursor, before Speed applies. If 0, it is steady.
	BlinkInterval time.Duration
	// LoopOffset is the fraction of the video, from 0 to 1, to move from its start to its end.
	LoopOffset float64
}

// Frame is a scene and the interval of the video in which it shows.
type Frame struct {
	Scene      *scene.Scene
	Start, End time.Duration
}

// Play passes each frame to yield, until that returns false.
func (c *Cast) Play(ctx context.Context, timing Timing, yield func(Frame) bool) error {
	if timing.LoopOffset == 0 {
		return c.playInOrder(ctx, timing, yield)
	}
	boundaries := []time.Duration{0}
	if err := c.playInOrder(ctx, timing, func(frame Frame) bool {
		boundaries = append(boundaries, frame.End)
		return true
	}); err != nil {
		return err
	}
	length := boundaries[len(boundaries)-1]
	split := time.Duration(float64(length) * timing.LoopOffset).Round(time.Millisecond)
	// Splitting a frame near its edge would leave a part shorter than Interval.
	if index := slices.IndexFunc(boundaries, func(b time.Duration) bool { return (b - split).Abs() < timing.Interval }); index >= 0 {
		split = boundaries[index]
	}
	more := true
	playRange := func(from, to, shift time.Duration) error {
		return c.playInOrder(ctx, timing, func(frame Frame) bool {
			if start, end := max(frame.Start, from), min(frame.End, to); more && start < end {
				more = yield(Frame{frame.Scene, start + shift, end + shift})
			}
			return more && frame.End < to
		})
	}
	if err := playRange(split, length, -split); err != nil {
		return err
	}
	return playRange(0, split, length-split)
}

func (c *Cast) playInOrder(ctx context.Context, timing Timing, yield func(Frame) bool) error {
	var position float64 // in nanoseconds; not rounded, so that errors do not accumulate
	var lengthErr error
	blinker := cursorBlinker{timing: timing}
	err := c.sampleScreens(ctx, float64(timing.Interval)*timing.Speed, func(s *scene.Scene, duration time.Duration, isLast bool) bool {
		length := max(float64(min(duration, timing.IdleLimit))/timing.Speed, float64(timing.Interval))
		if isLast && timing.FinalHold > 0 {
			length = float64(timing.FinalHold)
		}
		if position+length > float64(MaxVideoDuration) {
			lengthErr = protocol.Usagef("the video would last over %v hours; raise --speed or lower --idle-time-limit", MaxVideoDuration.Hours())
			return false
		}
		start := time.Duration(position).Round(time.Millisecond)
		position += length
		return blinker.splitFrame(Frame{s, start, time.Duration(position).Round(time.Millisecond)}, yield)
	})
	return cmp.Or(err, lengthErr)
}

// sampleScreens yields each distinct screen with its duration on the edited
// clock. A sample starts at the first event after the previous sample and
// includes those within window nanoseconds, so that a fixed clock does not split
// a burst of output.
func (c *Cast) sampleScreens(ctx context.Context, window float64, yield func(s *scene.Scene, duration time.Duration, isLast bool) bool) error {
	e := c.newEditor()
	defer e.Close()
	var current *scene.Scene
	var currentStart, sampleStart, now time.Duration
	more := true
	finishSample := func() {
		if sample := e.captureFrame(); current == nil || !sample.Equal(current) {
			more = current == nil || yield(current, sampleStart-currentStart, false)
			current, currentStart = sample, sampleStart
		}
	}
	err := c.visitEvents(ctx, func(event cast.Event) bool {
		if _, startsSegment := e.findSegment(event); !startsSegment && event.Code != "o" && event.Code != "r" {
			return true
		}
		if now = e.getEditedTime(event); float64(now-sampleStart) >= window {
			finishSample()
			sampleStart = now
		}
		e.applyEvent(event)
		return more
	})
	if err == nil && more {
		if finishSample(); more {
			yield(current, now-currentStart, true)
		}
	}
	return err
}

// cursorBlinker splits frames at the phases of a blinking cursor.
type cursorBlinker struct {
	timing Timing
	cursor emulator.Cursor
	epoch  time.Duration // when cursor last changed, and so restarted its visible phase
}

func (b *cursorBlinker) splitFrame(frame Frame, yield func(Frame) bool) bool {
	if frame.Scene.BlinkingCursor != b.cursor {
		b.cursor, b.epoch = frame.Scene.BlinkingCursor, frame.Start
	}
	if !b.cursor.Blink || b.timing.BlinkInterval == 0 {
		return yield(frame)
	}
	interval := b.timing.Interval
	phaseLength := time.Duration(min(float64(b.timing.BlinkInterval)/b.timing.Speed, float64(MaxVideoDuration)))
	phaseLength = max(phaseLength.Round(time.Millisecond), interval)
	phases := [2]*scene.Scene{frame.Scene, frame.Scene.HideCursor()}
	for start := frame.Start; start < frame.End; {
		// A phase boundary within interval of a frame's edge moves to that edge.
		phase := (start + interval - 1 - b.epoch) / phaseLength
		end := b.epoch + (phase+1)*phaseLength
		if frame.End-end < interval {
			end = frame.End
		}
		if !yield(Frame{phases[phase%2], start, end}) {
			return false
		}
		start = end
	}
	return true
}
