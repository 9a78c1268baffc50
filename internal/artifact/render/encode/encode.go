// Package encode writes images as PNG, APNG, GIF and MP4. A video's frames contain only the
// changed areas, are compressed in parallel, and are streamed, so memory does not grow with
// length.
package encode

import (
	"fmt"
	"image"
	"iter"
	"runtime"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/internal/artifact/render/raster"
)

// Frame is an image and when it shows.
type Frame struct {
	*raster.Image
	Start, End time.Duration
}

// Video is a sequence of at least one frame, each starting as the last ends.
type Video struct {
	Frames      iter.Seq[Frame]
	Size        image.Point
	Transparent bool
}

// maxDelay is the longest that one stored frame shows: APNG and GIF count it in 16 bits.
const maxDelay = time.Minute

// patch is a frame and the areas that must be drawn over the one before.
type patch struct {
	Frame
	index   int
	changes []image.Rectangle
	// clearAfter means that the next frame may be transparent where this one is not.
	clearAfter bool
}

func (v Video) computePatches(yield func(patch) bool) {
	var last patch
	flush := func(wipe bool) bool {
		for end := last.End; ; last.index++ {
			last.End = min(end, last.Start+maxDelay)
			if len(last.changes) == 0 { // formats have no empty frame
				last.changes = []image.Rectangle{image.Rect(0, 0, 1, 1)}
			}
			last.clearAfter = wipe && last.End == end
			if ok := yield(last); !ok || last.End == end {
				return ok
			}
			last.Start, last.changes = last.End, nil
		}
	}
	for frame := range v.Frames {
		next := patch{Frame: frame, changes: frame.ChangesSince(last.Image)}
		if last.Image != nil {
			if !flush(v.Transparent && !frame.SameWindow(last.Image)) {
				return
			}
			next.index = last.index + 1
		}
		last = next
	}
	if last.Image != nil {
		flush(false)
	}
}

func getUnion(areas []image.Rectangle) image.Rectangle {
	var union image.Rectangle
	for _, area := range areas {
		union = union.Union(area)
	}
	return union
}

// stripBytes keeps a strip in the processor's cache between painting and compressing.
const stripBytes = 256 << 10

// stripPainter paints an image a few rows at a time, reusing its memory.
type stripPainter struct{ pix []byte }

// iterateStrips yields the bounds of some areas from top to bottom, painted within the
// areas and transparent between them. A strip has an even number of rows,
// unless it is the last.
func (s *stripPainter) iterateStrips(p *raster.Image, areas ...image.Rectangle) iter.Seq[*image.NRGBA] {
	return func(yield func(*image.NRGBA) bool) {
		all := getUnion(areas)
		stride := 4 * all.Dx()
		height := max(2, stripBytes/stride&^1)
		for y := all.Min.Y; y < all.Max.Y; y += height {
			rect := image.Rect(all.Min.X, y, all.Max.X, min(y+height, all.Max.Y))
			s.pix = slices.Grow(s.pix[:0], stride*rect.Dy())[:stride*rect.Dy()]
			strip := &image.NRGBA{Pix: s.pix, Stride: stride, Rect: rect}
			if len(areas) > 1 {
				clear(s.pix)
			}
			for _, area := range areas {
				if area.Overlaps(rect) {
					p.Paint(strip.SubImage(area).(*image.NRGBA))
				}
			}
			if !yield(strip) {
				return
			}
		}
	}
}

// mapInOrder runs jobs in parallel, each with a reusable State from pool, and passes their results
// to write in order. It bounds the number of pending results.
func mapInOrder[State, Job, Result any](pool *sync.Pool, jobs iter.Seq[Job], do func(*State, Job) Result, write func(Result) error) error {
	workers := runtime.GOMAXPROCS(0)
	tasks := make(chan func(*State), 2*workers)
	var running sync.WaitGroup
	defer running.Wait()
	defer close(tasks)
	for range workers {
		running.Go(func() {
			state, ok := pool.Get().(*State)
			if !ok {
				state = new(State)
			}
			defer pool.Put(state)
			for task := range tasks {
				task(state)
			}
		})
	}

	var pending []chan func() error
	drainTo := func(n int) error {
		for ; len(pending) > n; pending = pending[1:] {
			if err := (<-pending[0])(); err != nil {
				return err
			}
		}
		return nil
	}
	for job := range jobs {
		finish := make(chan func() error, 1)
		tasks <- func(state *State) {
			defer func() { // a damaged font must not end the process, and its sessions
				if p := recover(); p != nil {
					finish <- func() error { return fmt.Errorf("drawing failed: %v", p) }
				}
			}()
			result := do(state, job)
			finish <- func() error { return write(result) }
		}
		pending = append(pending, finish)
		if err := drainTo(cap(tasks)); err != nil {
			return err
		}
	}
	return drainTo(0)
}
