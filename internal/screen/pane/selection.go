package pane

import (
	"image"
	"slices"

	"tuitest.example/tui-test/emulator"
)

// Selection is a line that is set apart from those around it. An item that a
// bar marks may have several lines.
type Selection struct {
	Bounds image.Rectangle
	Pane   *Pane // nil if the line is in no pane

	evidence evidence
}

// evidence is what sets a line apart, from the weakest to the strongest.
type evidence int

const (
	evidenceLoneMarker evidence = iota // a marker with no other item to compare with
	evidenceTextStyle
	evidenceMarker
	evidenceHighlight
)

// FindSelectedIn returns the lines of area that look selected. The selection is
// known only if there is exactly one. p is the pane that holds area, or nil.
func (l *Layout) FindSelectedIn(area image.Rectangle, p *Pane, stated StyleMatcher) []Selection {
	if p == nil {
		return l.grid.findSelections(area, area, nil, stated)
	}
	selections := l.grid.findSelections(area, p.Frame, p.Popups, stated)
	for index := range selections {
		selections[index].Pane = p
	}
	return selections
}

// FindSelected is FindSelectedIn for the whole screen. It searches each pane and
// the cells outside all panes, and prefers the focused pane if several have a selection.
func (l *Layout) FindSelected(stated, statedFocus StyleMatcher) []Selection {
	var selections []Selection
	var frames []image.Rectangle
	for _, p := range l.Panes {
		frames = append(frames, p.Frame)
		if p.isSection {
			continue
		}
		hidden := slices.Clone(p.Popups)
		for _, inner := range l.Panes {
			if inner != p && inner.Frame.In(p.Content) {
				hidden = append(hidden, inner.Frame)
			}
		}
		for _, selection := range l.grid.findSelections(p.Content, p.Frame, hidden, stated) {
			selection.Pane = p
			selections = append(selections, selection)
		}
	}
	// Outside the panes, a highlight is more often a menu or status bar.
	if !slices.ContainsFunc(selections, func(s Selection) bool { return s.evidence >= evidenceMarker }) {
		selections = append(selections, l.grid.findSelections(l.grid.bounds, l.grid.bounds, frames, stated)...)
	}
	strongest := evidenceLoneMarker
	for _, selection := range selections {
		strongest = max(strongest, selection.evidence)
	}
	selections = slices.DeleteFunc(selections, func(s Selection) bool { return s.evidence < strongest })
	if len(selections) > 1 {
		if focused := l.FindFocused(statedFocus); len(focused) == 1 {
			return filterCandidates(selections, func(s Selection) bool { return s.Pane == focused[0] })
		}
	}
	return selections
}

// filterCandidates returns the candidates that satisfy keep, or all of them if none does.
func filterCandidates[T any](candidates []T, keep func(T) bool) []T {
	if kept := slices.DeleteFunc(slices.Clone(candidates), func(c T) bool { return !keep(c) }); len(kept) > 0 {
		return kept
	}
	return candidates
}

// findSelections tries each kind of evidence, from the strongest to the weakest.
// The normal background is the most frequent one in frame.
func (g *grid) findSelections(area, frame image.Rectangle, hidden []image.Rectangle, stated StyleMatcher) []Selection {
	lines := g.readLines(area, hidden)
	if stated != nil {
		return findStatedLines(lines, stated)
	}
	marked := findMarkedLines(lines)
	hasGutter := len(marked) > 0 && marked[0].evidence == evidenceMarker
	highlighted := g.findHighlightedLines(lines, frame, hidden)
	if hasGutter {
		highlighted = slices.DeleteFunc(highlighted, func(s Selection) bool { return isBanner(lines, s.Bounds) })
	}
	if len(highlighted) > 0 {
		return filterCandidates(highlighted, func(s Selection) bool {
			return slices.ContainsFunc(marked, func(m Selection) bool { return m.Bounds == s.Bounds })
		})
	}
	if hasGutter {
		return marked
	}
	if styled := g.findStyledLines(lines); len(styled) > 0 && len(marked) != 1 {
		return styled
	}
	return marked
}

// isBanner reports whether bounds is the first or last line, with a blank row between it and the rest.
func isBanner(lines []line, bounds image.Rectangle) bool {
	last := len(lines) - 1
	return last > 0 && (bounds == lines[0].bounds && lines[1].bounds.Min.Y > bounds.Max.Y ||
		bounds == lines[last].bounds && lines[last-1].bounds.Max.Y < bounds.Min.Y)
}

// findStatedLines returns the lines whose text all has the stated style, or else those where some does.
func findStatedLines(lines []line, stated StyleMatcher) []Selection {
	var selections []Selection
	for _, l := range lines {
		if matchCount, textCount := l.countText(stated); matchCount == textCount {
			selections = append(selections, Selection{Bounds: l.bounds, evidence: evidenceHighlight})
		} else if matchCount > 0 {
			selections = append(selections, Selection{Bounds: l.bounds, evidence: evidenceTextStyle})
		}
	}
	return filterCandidates(selections, func(s Selection) bool { return s.evidence == evidenceHighlight })
}

// highlight is a line with text on a background of its own.
type highlight struct {
	lineIndex  int
	background emulator.RGB
	contrast   int  // with the normal background
	isMajority bool // at least half of the line's text is highlighted
}

// minContrastRatio is how many times stronger a highlight must be than a header's or a stripe's background.
const minContrastRatio = 2

func (g *grid) findHighlightedLines(lines []line, frame image.Rectangle, hidden []image.Rectangle) []Selection {
	normal := g.findNormalBackground(frame, hidden)
	var highlights []highlight
	lineCounts, strongest := map[emulator.RGB]int{}, 0
	for index, l := range lines {
		var backgrounds histogram[emulator.RGB]
		count, textCount := l.countText(func(s *emulator.Style) bool {
			background := g.getBackground(s)
			if background != normal {
				backgrounds.add(background, 1)
			}
			return background != normal
		})
		if count > 1 || count == textCount { // a single cell is a cursor
			h := highlight{index, backgrounds.mode, GetColorDistance(backgrounds.mode, normal), 2*count >= textCount}
			highlights, strongest = append(highlights, h), max(strongest, h.contrast)
			lineCounts[h.background]++
		}
	}
	highlights = slices.DeleteFunc(highlights, func(h highlight) bool {
		isHeaderOrStripe := h.lineIndex == 0 || lineCounts[h.background] > 1
		return isHeaderOrStripe && minContrastRatio*h.contrast < strongest
	})
	// Badges do not compete with a highlighted line, unless that line may be a header.
	if len(highlights) > 0 && (highlights[0].lineIndex > 0 || !highlights[0].isMajority) {
		highlights = filterCandidates(highlights, func(h highlight) bool { return h.isMajority })
	}
	var selections []Selection
	for _, h := range highlights {
		selections = append(selections, Selection{Bounds: lines[h.lineIndex].bounds, evidence: evidenceHighlight})
	}
	return selections
}

func (g *grid) findNormalBackground(frame image.Rectangle, hidden []image.Rectangle) emulator.RGB {
	var backgrounds histogram[emulator.RGB]
	for y := frame.Min.Y; y < frame.Max.Y; y++ {
		row := g.getRow(y)
		for start, end := frame.Min.X, 0; start < frame.Max.X; start = end {
			for end = start + 1; end < frame.Max.X && row[end].Style == row[start].Style; {
				end++
			}
			run, visibleCount := image.Rect(start, y, end, y+1), end-start
			for _, rectangle := range hidden {
				visibleCount -= run.Intersect(rectangle).Dx()
			}
			backgrounds.add(g.getBackground(&row[start].Style), max(visibleCount, 0))
		}
	}
	return backgrounds.mode
}

// findStyledLines returns the lines that are wholly bold or underlined, or else
// the one line whose colour differs from the colour that all others share.
func (g *grid) findStyledLines(lines []line) []Selection {
	var selections []Selection
	var styles []emulator.Style
	var distinct histogram[emulator.Style]
	for _, l := range lines {
		var lineStyles histogram[emulator.Style]
		count, textCount := l.countText(func(s *emulator.Style) bool {
			lineStyles.add(*s, 1)
			return s.Attrs&emulator.Bold != 0 || s.Underline != emulator.UnderlineNone
		})
		if count == textCount {
			selections = append(selections, Selection{Bounds: l.bounds, evidence: evidenceTextStyle})
		}
		styles = append(styles, lineStyles.mode)
		distinct.add(lineStyles.mode, 1)
	}
	if len(selections) > 0 && len(selections) < len(lines) {
		return selections
	}
	if index := g.findOutlier(styles); index >= 0 && len(distinct.counts) == 2 {
		return []Selection{{Bounds: lines[index].bounds, evidence: evidenceTextStyle}}
	}
	return nil
}
