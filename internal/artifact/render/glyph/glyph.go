// Package glyph rasterizes and caches characters. It contains the embedded font and the search of
// installed fonts. A font is parsed only when a character needs it.
package glyph

import (
	"image"
	"sync"
	"sync/atomic"

	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/render/shape"
)

// Opaque is the coverage of a fully inked pixel. Seventeen levels look the same
// as 256, compress better, and let most frames fit a GIF's palette exactly.
const Opaque = 16

// maxCacheBytes bounds a Set, which is cleared when it is full.
const maxCacheBytes = 32 << 20

// Glyph is an image placed from its cell's top left. It stays within its row,
// and overhangs by one column at most.
type Glyph struct {
	Mask    *image.Alpha // coverage from 0 to Opaque, or nil for a coloured glyph
	Color   *image.RGBA
	Missing bool // no font has the character, and Mask is a box
}

// Key identifies a glyph: a mark, or else text.
type Key struct {
	Text        string
	Mark        scene.Marks
	Face        int  // as scene.Pen.Face
	Wide        bool // the character takes two columns
	CanOverflow bool // it is an icon, and may spread into the blank after it
	W, H        int  // of its first cell
}

// Set holds the glyphs of one cell size. It is safe for concurrent use.
type Set struct {
	fonts *Fonts
	grid  look.Grid
	ascii [4][128]atomic.Pointer[Glyph] // most lookups end here, without a lock

	mu     sync.RWMutex
	glyphs map[Key]*Glyph
	bytes  int
}

// Get returns a glyph, drawing it on first use.
func (s *Set) Get(key Key) *Glyph {
	if len(key.Text) != 1 || key.Text[0] >= 128 {
		return s.findCached(key)
	}
	slot := &s.ascii[key.Face][key.Text[0]]
	g := slot.Load()
	if g == nil {
		g = s.findCached(key)
		slot.Store(g)
	}
	return g
}

func (s *Set) findCached(key Key) *Glyph {
	s.mu.RLock()
	g := s.glyphs[key]
	s.mu.RUnlock()
	if g != nil {
		return g
	}
	g = s.draw(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.glyphs == nil || s.bytes > maxCacheBytes {
		s.glyphs, s.bytes = map[Key]*Glyph{}, 0
	}
	s.glyphs[key] = g
	s.bytes += g.size()
	return g
}

func (g *Glyph) size() int {
	const overhead = 256
	if g.Color != nil {
		return overhead + len(g.Color.Pix)
	}
	return overhead + len(g.Mask.Pix)
}

func (s *Set) draw(key Key) *Glyph {
	cell := shape.Cell{W: key.W, H: key.H, Stroke: shape.Stroke(s.grid.FontSize)}
	if key.Mark != 0 {
		return &Glyph{Mask: fillShape(shape.Mark(key.Mark, cell), cell)}
	}
	if shape.Has(key.Text) {
		return &Glyph{Mask: fillShape(shape.Text(key.Text, cell), cell)}
	}
	if g := s.fonts.draw(key, s.grid); g != nil {
		return g
	}
	if key.Wide {
		cell.W *= 2
	}
	return &Glyph{Mask: fillShape(shape.Missing(cell), cell), Missing: true}
}
