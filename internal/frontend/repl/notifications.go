package repl

import (
	"sync"

	"tuitest.example/tui-test/protocol"
)

// notificationQueue holds the latest notification of each session until the prompt can show it.
type notificationQueue struct {
	arrived chan struct{}

	mu     sync.Mutex
	latest map[string]protocol.Event
}

func newNotificationQueue() *notificationQueue {
	return &notificationQueue{arrived: make(chan struct{}, 1), latest: map[string]protocol.Event{}}
}

func (n *notificationQueue) add(_ string, event protocol.Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.latest[event.Session].ExitCode == nil {
		n.latest[event.Session] = event
	}
	select {
	case n.arrived <- struct{}{}:
	default:
	}
}

func (n *notificationQueue) take() map[string]protocol.Event {
	n.mu.Lock()
	defer n.mu.Unlock()
	events := n.latest
	n.latest = map[string]protocol.Event{}
	return events
}
