// Package replay plays a cast through an emulator and selects the frames of a
// video. It reads the cast as a stream, once for each pass, and draws nothing.
package replay

import (
	"context"
	"errors"
	"io"
	"math"
	"time"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/protocol"
)

const (
	// syncFrameTimeout is how long an open synchronized frame may hide the screen.
	syncFrameTimeout = time.Second
	maxHistoryRows   = 10_000
	// maxHistoryCells bounds the memory that a wide terminal's history takes.
	maxHistoryCells = 3_000_000
)

// End is a time after every event.
const End = time.Duration(math.MaxInt64)

// Seconds converts a number of seconds to a duration, saturating at End.
func Seconds(seconds float64) time.Duration {
	if seconds >= End.Seconds() {
		return End
	}
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

// Cast is a recording that has been validated from start to end.
type Cast struct {
	cast.Header
	MaxCols, MaxRows int
	// TruncatedLine is the number of an incomplete last line, which is ignored, or 0.
	TruncatedLine int
	// Progress, if set, receives the fraction of the cast played, at each hundredth.
	Progress func(done float64)
	Edits

	source     io.ReadSeeker
	eventCount int
}

// Open reads a whole cast, to validate it and to find its largest size.
func Open(ctx context.Context, source io.ReadSeeker) (*Cast, error) {
	c := &Cast{source: source}
	reader, err := c.newReader()
	if err != nil {
		return nil, err
	}
	c.Header, c.MaxCols, c.MaxRows = reader.Header, reader.Header.Cols, reader.Header.Rows
	for ; ctx.Err() == nil; c.eventCount++ {
		event, err := reader.Next()
		if errors.Is(err, io.EOF) {
			c.TruncatedLine = reader.TruncatedLine
			return c, nil
		}
		if err != nil {
			return nil, err
		}
		c.MaxCols, c.MaxRows = max(c.MaxCols, event.Cols), max(c.MaxRows, event.Rows)
	}
	return nil, ctx.Err()
}

func (c *Cast) newReader() (*cast.Reader, error) {
	if _, err := c.source.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return cast.NewReader(c.source)
}

// At returns the terminal as it was at a time in the cast. With full, the scene
// includes the history.
func (c *Cast) At(ctx context.Context, at time.Duration, full bool) (*scene.Scene, error) {
	p := c.newPlayer()
	defer p.Close()
	err := c.visitEvents(ctx, func(event cast.Event) bool {
		if event.Time <= at {
			p.applyEvent(event)
		}
		return event.Time <= at && (!full || !p.exceedsHistoryLimit())
	})
	if full && p.exceedsHistoryLimit() {
		return nil, protocol.Usagef("the history has more than %d cells; render without --full, or with an earlier --at", maxHistoryCells)
	}
	if at != End { // a cast may stop in the middle of a frame
		p.releaseStaleFrame(at)
	}
	return scene.Capture(p, scene.View{Full: full, Untitled: c.Title}), err
}

// visitEvents visits the events that Open saw, and no more if the file has since
// grown, until visit returns false.
func (c *Cast) visitEvents(ctx context.Context, visit func(cast.Event) bool) error {
	reader, err := c.newReader()
	for index := 0; index < c.eventCount && err == nil; index++ {
		var event cast.Event
		if event, err = reader.Next(); err != nil || !visit(event) {
			break
		}
		if percent := 100 * (index + 1) / c.eventCount; c.Progress != nil && percent != 100*index/c.eventCount {
			c.Progress(float64(percent) / 100)
		}
		err = ctx.Err()
	}
	return err
}

// player is an emulator that runs on the cast's clock.
type player struct {
	emulator.Emulator
	historyLimit  int
	frameOpenedAt time.Duration
}

func (c *Cast) newPlayer() *player {
	historyLimit := min(maxHistoryRows, maxHistoryCells/c.MaxCols)
	config := emulator.Config{Cols: c.Cols, Rows: c.Rows, Scrollback: min(maxHistoryRows, historyLimit+1), Palette: c.Palette}
	return &player{Emulator: native.New(config), historyLimit: historyLimit}
}

func (p *player) exceedsHistoryLimit() bool { return p.State().History > p.historyLimit }

// applyEvent ignores input, markers and the like.
func (p *player) applyEvent(event cast.Event) {
	p.releaseStaleFrame(event.Time)
	before := p.State()
	switch event.Code {
	case "r":
		p.Resize(event.Cols, event.Rows)
	case "o":
		p.Feed([]byte(event.Data))
		p.TakeReplies()
	}
	if !before.FrameOpen || before.Frames != p.State().Frames {
		p.frameOpenedAt = event.Time
	}
}

func (p *player) releaseStaleFrame(now time.Duration) {
	if now-p.frameOpenedAt > syncFrameTimeout {
		p.ReleaseFrame()
	}
}
