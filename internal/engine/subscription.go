package engine

import (
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/sys/utf8x"
	"tuitest.example/tui-test/protocol"
)

// A feed polls a session at most once per feedInterval, and reads up to feedChunk bytes each time.
const (
	feedInterval = 10 * time.Millisecond
	feedChunk    = 256 << 10
)

// Feed notifies one client of changes to sessions. It reads their existing buffers, so a slow
// client loses output but delays no other client.
type Feed struct {
	m    *Manager
	send func(method string, event protocol.Event)

	// The Manager's mutex guards these.
	subscription protocol.SubscribeArgs
	followers    map[*session.Session]*follower
	stopped      bool
}

// NewFeed returns a Feed that is not yet subscribed. It calls send from one
// goroutine for each session.
func (m *Manager) NewFeed(send func(method string, event protocol.Event)) *Feed {
	return &Feed{m: m, send: send}
}

// Subscribe replaces the selected sessions and events. Those that remain selected continue without a gap.
func (f *Feed) Subscribe(subscription protocol.SubscribeArgs) error {
	for _, event := range subscription.Events {
		if !slices.Contains(protocol.Events(), event) {
			return protocol.Usagef("there is no notification '%s'; choose from %s", event, strings.Join(protocol.Events(), ", "))
		}
	}
	f.m.mu.Lock()
	if f.followers == nil && !f.stopped {
		f.followers, f.m.feeds = map[*session.Session]*follower{}, append(f.m.feeds, f)
	}
	f.subscription = subscription
	dropped := f.drop(func(s *session.Session) bool { return !isSelected(subscription.Sessions, s.Name) })
	var added []*follower
	for _, s := range f.m.sessions {
		if fl := f.add(s); fl != nil {
			added = append(added, fl)
		}
	}
	f.m.mu.Unlock()
	for _, fl := range added {
		fl.s.Locked(func() { fl.offset, fl.revision = fl.s.Recorder.GetOutputEnd(), fl.s.Revision() })
		go fl.run()
	}
	waitForFollowers(dropped)
	return nil
}

// Unsubscribe returns once the last event has been sent.
func (f *Feed) Unsubscribe() { waitForFollowers(f.detach(false)) }

// Stop ends the feed permanently, without waiting for a send that may be blocked.
func (f *Feed) Stop() { f.detach(true) }

func (f *Feed) detach(permanently bool) []*follower {
	f.m.mu.Lock()
	defer f.m.mu.Unlock()
	dropped := f.drop(func(*session.Session) bool { return true })
	f.m.feeds = slices.DeleteFunc(f.m.feeds, func(other *Feed) bool { return other == f })
	f.followers, f.stopped = nil, f.stopped || permanently
	return dropped
}

func isSelected(only []string, name string) bool {
	return len(only) == 0 || slices.Contains(only, name)
}

// addToFeeds subscribes the feeds to a new session from its first byte. It requires the Manager's
// mutex, as do add and drop.
func (m *Manager) addToFeeds(s *session.Session) {
	for _, f := range m.feeds {
		for old, fl := range f.followers {
			if m.sessions[old.Name] != old && isClosed(fl.done) {
				delete(f.followers, old)
			}
		}
		if fl := f.add(s); fl != nil {
			go fl.run()
		}
	}
}

func (f *Feed) add(s *session.Session) *follower {
	if s == nil || f.followers == nil || f.followers[s] != nil || !isSelected(f.subscription.Sessions, s.Name) {
		return nil
	}
	f.followers[s] = &follower{feed: f, s: s, stop: make(chan struct{}), done: make(chan struct{})}
	return f.followers[s]
}

func (f *Feed) drop(shouldDrop func(*session.Session) bool) (dropped []*follower) {
	for s, fl := range f.followers {
		if shouldDrop(s) {
			close(fl.stop)
			delete(f.followers, s)
			dropped = append(dropped, fl)
		}
	}
	return dropped
}

func (f *Feed) isSubscribed(event string) bool {
	f.m.mu.Lock()
	defer f.m.mu.Unlock()
	return isSelected(f.subscription.Events, event)
}

func waitForFollowers(followers []*follower) {
	for _, fl := range followers {
		<-fl.done
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// follower is one feed's position in one session. Its methods take the mutex.
type follower struct {
	feed       *Feed
	s          *session.Session
	stop, done chan struct{}

	revision uint64
	offset   int64
	partial  []byte // not yet sent: the start of a character
}

func (fl *follower) run() {
	defer close(fl.done)
	for !isClosed(fl.stop) {
		changed, more := fl.sendEvents()
		if !more {
			return
		}
		time.Sleep(feedInterval)
		if changed != nil {
			select {
			case <-changed:
			case <-fl.s.ReaderDone():
			case <-fl.stop:
			}
		}
	}
}

// sendEvents sends the new events. It returns the channel to wait on, or nil if output remains.
func (fl *follower) sendEvents() (changed <-chan struct{}, more bool) {
	s, sendsOutput, finished := fl.s, fl.feed.isSubscribed(protocol.EventOutput), isClosed(fl.s.ReaderDone())
	event := protocol.Event{Session: s.Name}
	var (
		raw      []byte
		lost     int64
		exitCode *int
	)
	s.Locked(func() {
		end := s.Recorder.GetOutputEnd()
		if !sendsOutput {
			fl.offset = end
		}
		raw, lost = s.Recorder.ReadOutput(fl.offset, feedChunk)
		event.Sequence, exitCode = s.Revision(), s.ExitCode()
		if fl.offset += lost + int64(len(raw)); fl.offset == end && !s.Recorder.HasPendingFrame() {
			changed = s.Changed()
		}
	})
	finished = changed != nil && (finished || exitCode != nil)
	if output := event; sendsOutput {
		if output.Output, output.Dropped = fl.completeCharacters(raw, finished), lost > 0; output.Output != "" || output.Dropped {
			fl.feed.send(protocol.EventOutput, output)
		}
	}
	if event.Sequence != fl.revision && fl.feed.isSubscribed(protocol.EventChanged) {
		fl.feed.send(protocol.EventChanged, event)
	}
	if fl.revision, event.ExitCode = event.Sequence, exitCode; finished && fl.feed.isSubscribed(protocol.EventExited) {
		fl.feed.send(protocol.EventExited, event)
	}
	return changed, !finished
}

// completeCharacters buffers an incomplete final character, unless this is the last output.
func (fl *follower) completeCharacters(raw []byte, isLast bool) string {
	text := slices.Concat(fl.partial, raw)
	if isLast {
		return string(text)
	}
	complete, suffix := utf8x.CutIncompleteSuffix(text)
	fl.partial = slices.Clone(suffix)
	return string(complete)
}
