package semantic

import (
	"encoding/json/jsontext"
	"slices"
	"time"

	"tuitest.example/tui-test/emulator"
)

// pairingTimeout is how long a tree waits for its marker, or a marker for its tree.
const pairingTimeout = time.Second

type frame struct {
	revision uint64
	screen   emulator.Screen
}

func (c *Channel) acceptTree(p *program, data jsontext.Value) (revision *uint64, err error) {
	if !p.stableIDs {
		c.withLock(func() { c.epoch++; p.epoch = c.epoch })
	}
	t, err := parseTree(data, p.session, p.epoch)
	if err != nil {
		return nil, err
	}
	t.StableIDs, t.hasStates = p.stableIDs, p.hasCapability("states")
	c.withLock(func() {
		if !p.hasCapability("render-revisions") {
			c.replace(t)
		} else if c.Tree == nil || t.revision > c.Tree.revision {
			p.trees = appendBounded(p.trees, t)
			c.pair(p)
		}
	})
	return &t.revision, nil
}

func appendBounded[T any](waiting []T, latest T) []T {
	return append(slices.Delete(waiting, 0, max(len(waiting)+1-maxQueued, 0)), latest)
}

// Feed passes output to the emulator, and keeps its screen at each marker.
func (c *Channel) Feed(term emulator.Emulator, output []byte) {
	p := c.program
	if p == nil {
		term.Feed(output)
		return
	}
	for len(output) > 0 {
		n, marker := c.scanner.next(output)
		term.Feed(output[:n])
		if output = output[n:]; marker == nil {
			continue
		}
		if revision := verifyMarker(marker, c.token, p.session); revision > 0 && (c.Tree == nil || revision > c.Tree.revision) {
			p.frames = appendBounded(p.frames, frame{revision, term.Snapshot()})
			c.pair(p)
		}
	}
}

// pair publishes the latest revision that has both a tree and a marker, and drops earlier ones.
func (c *Channel) pair(p *program) {
	p.lastActivity = time.Now()
	for _, t := range slices.Backward(p.trees) {
		if i := slices.IndexFunc(p.frames, func(f frame) bool { return f.revision == t.revision }); i >= 0 {
			t.Screen = p.frames[i].screen
			p.frames = slices.DeleteFunc(p.frames, func(f frame) bool { return f.revision <= t.revision })
			p.trees = slices.DeleteFunc(p.trees, func(o *Tree) bool { return o.revision <= t.revision })
			c.replace(t)
			return
		}
	}
}

func (c *Channel) replace(t *Tree) {
	c.Tree = t
	c.changed()
}

// GetPendingDeadline returns the time until which a newer tree is expected. It is in the past if none is pending.
func (c *Channel) GetPendingDeadline() time.Time {
	if p := c.program; p != nil && (c.Tree == nil || len(p.trees)+len(p.frames) > 0) {
		return p.lastActivity.Add(pairingTimeout)
	}
	return time.Time{}
}
