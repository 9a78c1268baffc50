package pane

import "tuitest.example/tui-test/emulator"

// StyleMatcher reports whether a style is the one that a profile states for
// the focused border or the selected line. Nil means that it must be inferred.
type StyleMatcher func(*emulator.Style) bool

// maxGreyChroma is the largest difference between the channels of a colour that still reads as grey.
const maxGreyChroma = 40

func (g *grid) getForeground(s *emulator.Style) emulator.RGB {
	palette := g.screen.Palette()
	if s.Attrs&emulator.Inverse != 0 {
		return palette.Resolve(s.Bg, palette.Background)
	}
	return palette.Resolve(s.Fg, palette.Foreground)
}

func (g *grid) getBackground(s *emulator.Style) emulator.RGB {
	inverted := *s
	inverted.Attrs ^= emulator.Inverse
	return g.getForeground(&inverted)
}

// emphasis orders styles by how much they attract attention.
type emphasis int

const (
	emphasisFaint emphasis = iota // dim, or a grey close to the background
	emphasisNormal
	emphasisBright // a grey with more contrast than the default foreground
	emphasisColored
	emphasisBold = emphasisColored + 1 // added to the others
)

func (g *grid) getEmphasis(s *emulator.Style) emphasis {
	palette, foreground := g.screen.Palette(), g.getForeground(s)
	contrast, normalContrast := GetColorDistance(foreground, g.getBackground(s)), GetColorDistance(palette.Foreground, palette.Background)
	level := emphasisNormal
	switch {
	case s.Attrs&emulator.Dim != 0:
		return emphasisFaint
	case getChroma(foreground) > maxGreyChroma:
		level = emphasisColored
	case 4*contrast < 3*normalContrast:
		return emphasisFaint
	case contrast > normalContrast+maxGreyChroma:
		level = emphasisBright
	}
	if s.Attrs&emulator.Bold != 0 {
		level += emphasisBold
	}
	return level
}

// findOutlier returns the index of the style that is set apart from the others, or -1.
// That is the only one that differs from all the rest, unless it is faint, or else the
// only one with the most emphasis. Several colours are a theme, and set nothing apart.
func (g *grid) findOutlier(styles []emulator.Style) int {
	counts := map[emulator.Style]int{}
	for _, style := range styles {
		counts[style]++
	}
	best, bestEmphasis, isTied, tintedCount := -1, emphasisFaint, true, 0
	for index := range styles {
		level := g.getEmphasis(&styles[index])
		if len(styles) > 2 && len(counts) == 2 && counts[styles[index]] == 1 && level > emphasisFaint {
			return index
		}
		if level > bestEmphasis {
			best, bestEmphasis, isTied = index, level, false
		} else if level == bestEmphasis {
			isTied = true
		}
		if getChroma(g.getForeground(&styles[index])) > maxGreyChroma/2 {
			tintedCount++
		}
	}
	if isTied || len(styles) == 1 && bestEmphasis <= emphasisNormal || len(counts) > 2 && tintedCount > 1 {
		return -1
	}
	return best
}

func getChroma(c emulator.RGB) uint8 { return max(c.R, c.G, c.B) - min(c.R, c.G, c.B) }

// histogram counts keys and tracks the most frequent one.
type histogram[K comparable] struct {
	counts map[K]int
	mode   K // the first key to reach the highest count
}

func (h *histogram[K]) add(key K, count int) {
	if h.counts == nil {
		h.counts = map[K]int{}
	}
	if h.counts[key] += count; h.counts[key] > h.counts[h.mode] {
		h.mode = key
	}
}

// GetColorDistance returns the largest difference between two colours in any channel.
func GetColorDistance(a, b emulator.RGB) int {
	return int(max(max(a.R, b.R)-min(a.R, b.R), max(a.G, b.G)-min(a.G, b.G), max(a.B, b.B)-min(a.B, b.B)))
}
