package pane

import (
	"image"
	"slices"
)

// The rows at the top and bottom of the screen that a vertical divider may
// leave out: a tab line, and a status line with a command line.
const (
	maxHeaderRows = 1
	maxStatusRows = 2
)

// splitFinder divides the screen recursively at lines that cross a whole area.
type splitFinder struct {
	*grid
	frames []image.Rectangle // of the boxes, which may hide parts of a divider
	areas  []image.Rectangle
}

// findSplits returns the panes that dividers separate, as in tmux or an editor.
func findSplits(g *grid, boxes []*Pane) []*Pane {
	f := &splitFinder{grid: g}
	for _, box := range boxes {
		f.frames = append(f.frames, box.Frame)
	}
	if f.splitArea(g.bounds); slices.Equal(f.areas, []image.Rectangle{g.bounds}) {
		return nil
	}
	// tmux's pane-border-status puts each title below its pane if it is "bottom".
	hasTitlesBelow := !slices.ContainsFunc(f.areas, func(area image.Rectangle) bool { return !f.isDividerRow(area, area.Max.Y) }) &&
		slices.ContainsFunc(f.areas, func(area image.Rectangle) bool { return !f.isDividerRow(area, area.Min.Y-1) })
	var panes []*Pane
	for _, area := range f.areas {
		p := &Pane{Border: Divider, Content: area, Frame: f.addDividers(area)}
		for _, frame := range f.frames {
			if frame.Overlaps(area) && !frame.In(area) {
				p.Popups = append(p.Popups, frame)
			}
		}
		if hasTitlesBelow {
			p.Labels, _ = g.readLabels(p, area.Max.Y)
		} else if p.Frame.Min.Y < area.Min.Y {
			p.Labels, _ = g.readLabels(p, area.Min.Y-1)
		}
		panes = append(panes, p)
	}
	return panes
}

func (f *splitFinder) splitArea(area image.Rectangle) {
	if area.Empty() || len(f.areas) >= maxBoxes {
		return
	}
	for x := area.Min.X + 1; x < area.Max.X-1; x++ {
		if top, bottom, found := f.findDividerColumn(area, x); found {
			f.splitArea(image.Rect(area.Min.X, top, x, bottom))
			f.splitArea(image.Rect(x+1, top, area.Max.X, bottom))
			return
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if f.isDividerRow(area, y) {
			f.splitArea(image.Rect(area.Min.X, area.Min.Y, area.Max.X, y))
			f.splitArea(image.Rect(area.Min.X, y+1, area.Max.X, area.Max.Y))
			return
		}
	}
	if area != f.bounds {
		area = f.removeStatusLines(area)
	}
	if !area.Empty() {
		f.areas = append(f.areas, area)
	}
}

// findDividerColumn returns the rows of area that a vertical divider in column x separates.
func (f *splitFinder) findDividerColumn(area image.Rectangle, x int) (top, bottom int, found bool) {
	isLine := func(y int) bool { return f.at(image.Pt(x, y)).hasArms(armsVertical) }
	top, bottom = area.Min.Y, area.Max.Y
	for top < maxHeaderRows && !isLine(top) {
		top++
	}
	for area.Max.Y == f.bounds.Max.Y && bottom > area.Max.Y-maxStatusRows && !isLine(bottom-1) {
		bottom--
	}
	if !isLine(top) && !isLine(bottom-1) {
		return 0, 0, false
	}
	visibleCount := 0
	for y := top; y < bottom; y++ {
		switch point := image.Pt(x, y); {
		case containsPoint(f.frames, point):
		case !isLine(y):
			return 0, 0, false
		case f.at(point)&armsHorizontal == 0:
			visibleCount++
		}
	}
	// On the whole screen, one cell is too little evidence.
	return top, bottom, visibleCount > 1 || visibleCount == 1 && area != f.bounds
}

// isDividerRow reports whether row y is a line across area, with or without a title.
func (f *splitFinder) isDividerRow(area image.Rectangle, y int) bool {
	isLine := func(x int) bool {
		point := image.Pt(x, y)
		return f.at(point).class() == classLine && f.at(point).hasArms(armsHorizontal) && !containsPoint(f.frames, point)
	}
	if !isLine(area.Min.X) || !isLine(area.Max.X-1) {
		return false
	}
	for x := area.Min.X; x < area.Max.X; x++ {
		point := image.Pt(x, y)
		isGap := f.at(point) == classBlank && f.at(point.Add(right.step)) == classBlank
		if (isGap || f.at(point).class() == classLine && !f.at(point).hasArms(armsHorizontal)) && !containsPoint(f.frames, point) {
			return false
		}
	}
	return true
}

// removeStatusLines excludes the screen's first or last row if it has a background of its own.
func (f *splitFinder) removeStatusLines(area image.Rectangle) image.Rectangle {
	isStatusLine := func(y, adjacentY int) bool {
		if area.Dx() < f.bounds.Dx() || adjacentY < 0 || adjacentY >= f.bounds.Max.Y {
			return false
		}
		row, adjacent, last := f.getRow(y), f.getRow(adjacentY), area.Max.X-1
		return f.getBackground(&row[0].Style) != f.getBackground(&adjacent[0].Style) &&
			f.getBackground(&row[last].Style) != f.getBackground(&adjacent[last].Style)
	}
	if area.Max.Y == f.bounds.Max.Y && isStatusLine(area.Max.Y-1, area.Max.Y-2) {
		area.Max.Y--
	} else if area.Min.Y == 0 && isStatusLine(0, 1) {
		area.Min.Y++
	}
	return area
}

// addDividers extends area over the dividers around it.
func (f *splitFinder) addDividers(area image.Rectangle) image.Rectangle {
	frame := area
	if f.isDividerRow(area, area.Min.Y-1) {
		frame.Min.Y--
	}
	if f.isDividerRow(area, area.Max.Y) {
		frame.Max.Y++
	}
	frame.Min.X, frame.Max.X = frame.Min.X-1, frame.Max.X+1
	return frame.Intersect(f.bounds)
}
