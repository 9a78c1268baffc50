package glyph

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"

	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/shape"
)

//go:embed fonts/*.ttf
var embedded embed.FS

// maxSets bounds the sizes whose glyphs are kept; an image uses two.
const maxSets = 6

// Fonts chooses a font for each character: the style's family, the embedded
// text font, the style's files, the embedded symbols, then whatever is installed.
type Fonts struct {
	// Problems describes the style's font files that could not be read.
	Problems []string

	families [4]string
	files    []*source

	setsMu sync.Mutex
	sets   map[look.Grid]*Set

	mu        sync.Mutex // a font.Face is not safe for concurrent use
	builtIn   [4]*font.Face
	installed func() []*source
}

// NewFonts returns the fonts for a look.
func NewFonts(l *look.Look) *Fonts {
	f := &Fonts{families: l.Families, installed: sync.OnceValue(listInstalledFonts)}
	for _, path := range l.FontFiles {
		sources, err := describeFontFile(path)
		if err != nil {
			f.Problems = append(f.Problems, fmt.Sprintf("cannot use the font file %s: %v", path, err))
		}
		f.files = append(f.files, sources...)
	}
	return f
}

// Set returns the glyphs for a grid's cell size.
func (f *Fonts) Set(grid look.Grid) *Set {
	grid.Origin = image.Point{}
	f.setsMu.Lock()
	defer f.setsMu.Unlock()
	if f.sets[grid] == nil {
		if f.sets == nil || len(f.sets) == maxSets {
			f.sets = map[look.Grid]*Set{}
		}
		f.sets[grid] = &Set{fonts: f, grid: grid}
	}
	return f.sets[grid]
}

// draw returns nil if no font can draw the cluster.
func (f *Fonts) draw(key Key, grid look.Grid) *Glyph {
	f.mu.Lock()
	defer f.mu.Unlock()
	runes := []rune(key.Text)
	from := func(face *font.Face) *Glyph {
		if face == nil || !covers(face.Cmap, runes) {
			return nil
		}
		return drawCluster(face, runes, key, grid)
	}
	fromAny := func(sources []*source) *Glyph {
		for _, s := range sources {
			if s.covers(runes) {
				if g := from(s.face()); g != nil {
					return g
				}
			}
		}
		return nil
	}

	if isEmoji(runes, key.Wide) {
		if g := fromAny(f.findMatching(0, func(s *source) bool { return s.colored })); g != nil {
			return g
		}
	}
	family, _ := f.findFamily(key.Face)
	if g := fromAny(family); g != nil {
		return g
	}
	if g := from(f.getEmbeddedFace(key.Face)); g != nil {
		return g
	}
	if HasSymbol(key.Text) && !slices.ContainsFunc(f.files, func(s *source) bool { return !s.colored && s.covers(runes) }) {
		cell := shape.Cell{W: key.W, H: key.H}
		if key.Wide {
			cell.W *= 2
		}
		return &Glyph{Mask: fillShape(TraceSymbol(key.Text, grid, cell.W/max(key.W, 1)), cell)}
	}
	return fromAny(f.findMatching(key.Face, func(*source) bool { return true }))
}

func (f *Fonts) getEmbeddedFace(face int) *font.Face {
	if f.builtIn[face] == nil {
		f.builtIn[face] = parseEmbeddedFont("JetBrainsMono-" + [...]string{"Regular", "Bold", "Italic", "BoldItalic"}[face])
	}
	return f.builtIn[face]
}

// parseEmbeddedFont cannot fail, as the tests draw with every embedded font.
func parseEmbeddedFont(name string) *font.Face {
	data, _ := embedded.ReadFile("fonts/" + name + ".ttf")
	face, _ := font.ParseTTF(bytes.NewReader(data))
	return face
}

// HasFamily reports whether any font of a CSS family list is embedded or installed.
func HasFamily(families string) bool {
	sources, reachesEmbedded := NewFonts(&look.Look{Families: [4]string{families}}).findFamily(0)
	return len(sources) > 0 || reachesEmbedded
}

// findFamily lists the fonts that the style names ahead of the embedded one.
func (f *Fonts) findFamily(face int) (sources []*source, reachesEmbedded bool) {
	for name := range strings.SplitSeq(f.families[face], ",") {
		name = font.NormalizeFamily(strings.Trim(name, " \t'\""))
		if name == "" || name == "monospace" || name == "jetbrainsmono" {
			return sources, true
		}
		sources = append(sources, f.findMatching(face, func(s *source) bool { return s.family == name })...)
	}
	return sources, false
}

// findMatching lists the fonts that pass a test, best first.
func (f *Fonts) findMatching(face int, keep func(*source) bool) []*source {
	var all []*source
	for _, group := range [][]*source{f.files, f.installed()} {
		group = slices.DeleteFunc(slices.Clone(group), func(s *source) bool { return !keep(s) })
		slices.SortStableFunc(group, func(a, b *source) int { return cmp.Compare(a.computeDistance(face), b.computeDistance(face)) })
		all = append(all, group...)
	}
	return all
}

// isEmoji reports whether a cluster is meant to be in colour.
func isEmoji(runes []rune, wide bool) bool {
	const textSelector, emojiSelector = 0xfe0e, 0xfe0f
	return slices.Contains(runes, emojiSelector) ||
		(wide && unicode.IsSymbol(runes[0]) && !slices.Contains(runes, textSelector))
}

func covers(cmap font.Cmap, runes []rune) bool {
	for _, r := range runes {
		if _, ok := cmap.Lookup(r); !ok && !unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return false
		}
	}
	return true
}
