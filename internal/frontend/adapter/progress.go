package adapter

import (
	"context"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const (
	maxMarkers       = 64
	maxPendingEvents = 4096
)

// outputProgress tracks how the output changes from one observation to the next.
type outputProgress struct {
	screen, transcript string
	sequence           uint64
	changedAt          time.Time
	markers            map[string]int // transcript offsets by label
}

func (p *outputProgress) update(observed observation) {
	if p.sequence == 0 || observed.Screen != p.screen || observed.transcript != p.transcript {
		p.screen, p.transcript, p.sequence, p.changedAt = observed.Screen, observed.transcript, p.sequence+1, time.Now()
	}
}

// addMarker drops the marker with the lowest offset to stay within maxMarkers.
func (p *outputProgress) addMarker(label string, offset int) {
	if p.markers == nil {
		p.markers = map[string]int{}
	}
	if _, exists := p.markers[label]; !exists && len(p.markers) == maxMarkers {
		var oldestLabel *string
		for other, otherOffset := range p.markers {
			if oldestLabel == nil || otherOffset < p.markers[*oldestLabel] {
				oldestLabel = &other
			}
		}
		delete(p.markers, *oldestLabel)
	}
	p.markers[label] = offset
}

func (ad *adapter) readTranscript(ctx context.Context) (string, error) {
	history, err := client.Call(ctx, ad.terminal, protocol.GetText, protocol.TextArgs{Full: true})
	return history.Text, err
}

func (ad *adapter) markTranscript(ctx context.Context, label string) error {
	transcript, err := ad.readTranscript(ctx)
	ad.mu.Lock()
	defer ad.mu.Unlock()
	ad.progress.addMarker(label, len(transcript))
	return err
}

// eventQueue holds the events that classify has returned and no client has received.
// A wait classifies many times, but returns one state.
type eventQueue struct {
	pending      []map[string]any
	lastSequence *float64
}

func (q *eventQueue) push(events []map[string]any) {
	for _, event := range events {
		if sequence, ok := event["seq"].(float64); ok && (q.lastSequence == nil || sequence > *q.lastSequence) {
			q.pending, q.lastSequence = append(q.pending, event), &sequence
		}
	}
	q.pending = q.pending[max(len(q.pending)-maxPendingEvents, 0):]
}
