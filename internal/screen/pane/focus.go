package pane

import (
	"image"
	"iter"
	"slices"

	"tuitest.example/tui-test/emulator"
)

// FindFocused returns the panes whose border or title marks them as focused.
// The focus is known only if there is exactly one.
func (l *Layout) FindFocused(stated StyleMatcher) []*Pane {
	var boxes, splits []*Pane
	for _, p := range l.Panes {
		if p.Border == Divider {
			splits = append(splits, p)
		} else if !p.isSection {
			boxes = append(boxes, p)
		}
	}
	if stated != nil {
		return l.grid.findStatedFocus(slices.Concat(boxes, splits), stated)
	}
	focusedSplits := l.grid.findFocusedSplits(splits)
	if len(focusedSplits) == 1 { // each split may run a program with a focus of its own
		frame := focusedSplits[0].Frame
		boxes = slices.DeleteFunc(boxes, func(p *Pane) bool { return !p.Frame.Overlaps(frame) })
	}
	focused := l.grid.findFocusedBoxes(boxes)
	if len(focused) == 0 {
		return focusedSplits
	}
	// A pane may keep its highlight while a modal popup over it takes the input.
	return slices.DeleteFunc(boxes, func(p *Pane) bool {
		isAbove := slices.ContainsFunc(focused[0].Popups, func(popup image.Rectangle) bool { return popup.Min == p.Frame.Min })
		return !isAbove && !slices.Contains(focused, p)
	})
}

// borderCells yields the visible cells of a pane's border that are lines or, with isTitle, text.
func (g *grid) borderCells(p *Pane, isTitle bool) iter.Seq2[image.Point, *emulator.Cell] {
	return func(yield func(image.Point, *emulator.Cell) bool) {
		for y := p.Frame.Min.Y; y < p.Frame.Max.Y && (!isTitle || y < p.Content.Min.Y); y++ {
			for x := p.Frame.Min.X; x < p.Frame.Max.X; x++ {
				point := image.Pt(x, y)
				if point.In(p.Content) {
					x = p.Content.Max.X - 1
					continue
				}
				isLine := g.at(point).class() == classLine || g.at(point).hasArms(armsVertical) || g.isBorderCell(p, point)
				if g.at(point) != classBlank && g.at(point) != classThumb && isLine != isTitle && !p.IsHidden(x, y) && !yield(point, &g.getRow(y)[x]) {
					return
				}
			}
		}
	}
}

// findStatedFocus returns the panes whose whole border has the stated style, or else those with it in their title.
func (g *grid) findStatedFocus(panes []*Pane, stated StyleMatcher) []*Pane {
	var byBorder, byTitle []*Pane
	for _, p := range panes {
		matchCount, cellCount := 0, 0
		for _, cell := range g.borderCells(p, false) {
			if cellCount++; stated(&cell.Style) {
				matchCount++
			}
		}
		if matchCount > 0 && isNearlyAll(matchCount, cellCount) {
			byBorder = append(byBorder, p)
		}
		for _, cell := range g.borderCells(p, true) {
			if stated(&cell.Style) {
				byTitle = append(byTitle, p)
				break
			}
		}
	}
	if len(byBorder) > 0 {
		return byBorder
	}
	return byTitle
}

// isNearlyAll allows for the junctions and scrollbars of a border, which often have another style.
func isNearlyAll(count, total int) bool { return 10*count >= 9*total }

// findFocusedBoxes compares the boxes' borders and, if those are alike, their titles.
func (g *grid) findFocusedBoxes(boxes []*Pane) []*Pane {
	var focused []*Pane
	borderStyles := make([]emulator.Style, len(boxes))
	var thickBoxes []*Pane
	for index, p := range boxes {
		var isThick bool
		if borderStyles[index], isThick = g.describeBorder(p); isThick {
			thickBoxes = append(thickBoxes, p)
		}
	}
	if index := g.findOutlier(borderStyles); index >= 0 {
		focused = append(focused, boxes[index])
	}
	if len(boxes) > 1 && len(thickBoxes) == 1 && !slices.Contains(focused, thickBoxes[0]) {
		focused = append(focused, thickBoxes[0])
	}
	if len(focused) > 0 || len(boxes) < 2 {
		return focused
	}
	return g.findFocusedTitles(boxes, borderStyles)
}

// describeBorder returns the style of a pane's lines, and whether they are heavy or double.
// A border that is shared with the focused pane has two styles, and its own is the less emphatic.
func (g *grid) describeBorder(p *Pane) (style emulator.Style, isThick bool) {
	var styles histogram[emulator.Style]
	cellCount, thickCount := 0, 0
	for _, cell := range g.borderCells(p, false) {
		styles.add(cell.Style, 1)
		if kind := getBorderKind(cell.Text); kind == Heavy || kind == Double {
			thickCount++
		}
		cellCount++
	}
	style = styles.mode
	for _, cell := range g.borderCells(p, false) {
		if !isNearlyAll(cellCount-styles.counts[cell.Style], cellCount) && g.getEmphasis(&cell.Style) < g.getEmphasis(&style) {
			style = cell.Style
		}
	}
	return style, thickCount > 0 && isNearlyAll(thickCount, cellCount)
}

// findFocusedTitles returns the boxes whose title has a background of its own
// or a marker, or else the one whose title's style is set apart.
func (g *grid) findFocusedTitles(boxes []*Pane, borderStyles []emulator.Style) []*Pane {
	var titled, highlighted, marked []*Pane
	var titleStyles []emulator.Style
	for index, p := range boxes {
		if len(p.Labels) == 0 {
			continue
		}
		var styles histogram[emulator.Style]
		isHighlighted := false
		for _, cell := range g.borderCells(p, true) {
			styles.add(cell.Style, 1)
			isHighlighted = isHighlighted || g.getBackground(&cell.Style) != g.getBackground(&borderStyles[index])
		}
		titled, titleStyles = append(titled, p), append(titleStyles, styles.mode)
		if isHighlighted {
			highlighted = append(highlighted, p)
		}
		if hasFocusMarker(p.Labels[0]) {
			marked = append(marked, p)
		}
	}
	for _, candidates := range [...][]*Pane{highlighted, marked} {
		if len(candidates) > 0 && len(candidates) < len(titled) {
			return candidates
		}
	}
	if index := g.findOutlier(titleStyles); index >= 0 && len(titled) > 1 && len(slices.Compact(borderStyles)) == 1 {
		return titled[index : index+1]
	}
	return nil
}

// findFocusedSplits returns the split that shows the cursor, or else
// those that are next to every emphasised cell of the dividers.
func (g *grid) findFocusedSplits(splits []*Pane) []*Pane {
	if len(splits) == 0 {
		return nil
	}
	cursor := g.screen.State().Cursor
	var emphasised []image.Point
	lowest := emphasisNormal
	for _, p := range splits {
		if g.isCursorShown(cursor) && image.Pt(cursor.X, cursor.Y).In(p.Content) && !p.IsHidden(cursor.X, cursor.Y) {
			return []*Pane{p}
		}
		for _, cell := range g.borderCells(p, false) {
			lowest = min(lowest, g.getEmphasis(&cell.Style))
		}
	}
	for _, p := range splits {
		for point, cell := range g.borderCells(p, false) {
			if g.getEmphasis(&cell.Style) > lowest {
				emphasised = append(emphasised, point)
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(splits), func(p *Pane) bool {
		return len(emphasised) == 0 || slices.ContainsFunc(emphasised, func(point image.Point) bool { return !point.In(p.Frame) })
	})
	if len(candidates) != 2 {
		return candidates
	}
	// Between two panes, tmux colours the first half of the divider for the first pane, and the second half for the second.
	divider := candidates[0].Frame.Intersect(candidates[1].Frame)
	switch hasFirst, hasLast := slices.Contains(emphasised, divider.Min), slices.Contains(emphasised, divider.Max.Sub(image.Pt(1, 1))); {
	case hasFirst && !hasLast:
		return candidates[:1]
	case hasLast && !hasFirst:
		return candidates[1:]
	}
	return candidates
}

// isCursorShown reports whether the cursor is visible, or the program draws one in its cell, as helix does.
func (g *grid) isCursorShown(cursor emulator.Cursor) bool {
	row := g.getRow(cursor.Y)
	hasSameBackground := func(x int) bool {
		return x >= 0 && x < len(row) && g.getBackground(&row[x].Style) == g.getBackground(&row[cursor.X].Style)
	}
	return cursor.Visible || !hasSameBackground(cursor.X-1) && !hasSameBackground(cursor.X+1)
}

// GetBorderStyle returns the style of a pane's lines.
func (l *Layout) GetBorderStyle(p *Pane) emulator.Style {
	style, _ := l.grid.describeBorder(p)
	return style
}
