package replay

import (
	"context"
	"time"

	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

// Edits retimes, hides and annotates parts of a cast. Markers delimit the parts,
// because a marker's position among the output is exact where a timestamp is not.
// The zero value plays the cast as recorded.
type Edits struct {
	// Initial applies until the first marker in Segments.
	Initial Segment
	// Segments maps a marker's label to the segment that starts there.
	Segments map[string]Segment
}

// Segment says how a video shows one part of a cast.
type Segment struct {
	// Duration is the segment's minimum length: its last screen is held until then.
	Duration time.Duration
	// Exact makes Duration the maximum too. Later output appears at the segment's end.
	Exact bool
	// Hidden omits the segment. Its output still changes the screen that follows.
	Hidden bool
	// ScrollOffset is the number of rows by which the view is scrolled back at the start.
	ScrollOffset int
	Overlay      scene.Overlay
}

// editor is a player that applies Edits.
type editor struct {
	*player
	cast *Cast

	segment     Segment
	castStart   time.Duration // of the segment, on the cast's clock
	editedStart time.Duration // and on the edited clock
	scrolled    int64         // State.Scrolled at that time
	lastVisible *scene.Scene  // while hidden, the scene that preceded
}

func (c *Cast) newEditor() *editor {
	return &editor{player: c.newPlayer(), cast: c, segment: c.Initial}
}

// getEditedTime returns when an event takes effect on the edited clock.
func (e *editor) getEditedTime(event cast.Event) time.Duration {
	elapsed := event.Time - e.castStart
	if _, endsSegment := e.findSegment(event); endsSegment {
		elapsed = max(elapsed, e.segment.Duration)
	}
	switch {
	case e.segment.Hidden:
		elapsed = 0
	case e.segment.Exact:
		elapsed = min(elapsed, e.segment.Duration)
	}
	return e.editedStart + elapsed
}

func (e *editor) findSegment(event cast.Event) (segment Segment, found bool) {
	if event.Code == "m" {
		segment, found = e.cast.Segments[event.Data]
	}
	return segment, found
}

func (e *editor) applyEvent(event cast.Event) {
	if next, found := e.findSegment(event); found {
		if next.Hidden && !e.segment.Hidden {
			e.lastVisible = e.captureScene()
		}
		e.editedStart = e.getEditedTime(event)
		e.segment, e.castStart, e.scrolled = next, event.Time, e.State().Scrolled
	}
	e.player.applyEvent(event)
}

// captureScene captures the current view, even if the segment is hidden.
func (e *editor) captureScene() *scene.Scene {
	view := scene.View{Untitled: e.cast.Title, Overlay: e.segment.Overlay}
	if offset := e.segment.ScrollOffset; offset > 0 { // a scrolled view stays on its text as output arrives
		view.ScrollOffset = offset + int(e.State().Scrolled-e.scrolled)
	}
	return scene.Capture(e, view)
}

// captureFrame captures what the video shows now.
func (e *editor) captureFrame() *scene.Scene {
	if e.segment.Hidden && e.lastVisible != nil {
		return e.lastVisible
	}
	return e.captureScene()
}

// CaptureAtMarkers passes visit the view at each marker that isSelected accepts, hidden or not.
func (c *Cast) CaptureAtMarkers(ctx context.Context, isSelected func(label string) bool, visit func(label string, s *scene.Scene) error) (err error) {
	e := c.newEditor()
	defer e.Close()
	readErr := c.visitEvents(ctx, func(event cast.Event) bool {
		if e.applyEvent(event); event.Code == "m" && isSelected(event.Data) {
			err = visit(event.Data, e.captureScene())
		}
		return err == nil
	})
	if readErr != nil {
		return readErr
	}
	return err
}
