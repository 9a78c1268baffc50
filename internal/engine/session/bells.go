package session

import (
	"slices"
	"time"

	"tuitest.example/tui-test/protocol"
)

const maxBellEvents = 1024

// Bells counts the bells that the program has rung.
type Bells struct {
	Count uint64
	// ConsumedCount is how many `wait bell` has consumed, or rang before the last input.
	ConsumedCount uint64
	events        []protocol.BellEvent
}

// update brings Count up to total.
func (b *Bells) update(total uint64, elapsed time.Duration) {
	for b.Count = max(b.Count, total-min(total, maxBellEvents)); b.Count < total; {
		b.Count++
		b.events = append(b.events, protocol.BellEvent{ElapsedMS: elapsed.Milliseconds(), Sequence: b.Count})
	}
	if len(b.events) > 2*maxBellEvents {
		b.events = slices.Delete(b.events, 0, len(b.events)-maxBellEvents)
	}
}

// GetEvents returns a copy of the latest events.
func (b *Bells) GetEvents() []protocol.BellEvent {
	return append([]protocol.BellEvent{}, b.events[max(len(b.events)-maxBellEvents, 0):]...)
}
