package pane

import (
	"cmp"
	"image"
	"slices"
)

const (
	// maxBoxes limits the work for a screen that is one large table.
	maxBoxes = 500
	// maxTracedCells limits the work for a screen full of junctions that form no box.
	maxTracedCells = 1_000_000
	// minContentWidth excludes the loops of a commit graph.
	minContentWidth = 2
)

// corner is a cell, and the directions of the two edges that start at it.
type corner struct {
	point                image.Point
	horizontal, vertical direction
}

// boxFinder finds boxes in layers. The first layer is the boxes whose borders
// are complete. In each later layer, the boxes of earlier layers may hide parts
// of a border. Last comes a lenient layer, for the boxes with text drawn over a
// side, as when a line overflows, or with a junction that divides nothing.
type boxFinder struct {
	*grid
	boxes        []*Pane
	boxOccluders []occluder // one for each box
	usedCorners  map[corner]bool
	tracedCells  int
	isLenient    bool

	lineClass     glyph      // of the box being traced
	occluders     []occluder // the boxes that may hide parts of it
	edgeOccluders []occluder // a buffer for traceEdge
}

// findBoxes returns the boxes of a screen, ordered by their top row.
func findBoxes(g *grid) []*Pane {
	f := &boxFinder{grid: g, usedCorners: map[corner]bool{}}
	for _, point := range g.corners {
		f.addBoxAt(corner{point, right, down}, 0)
	}
	f.addLowerLayers(0)
	upperCount := len(f.boxes)
	f.isLenient = true
	for _, point := range g.corners {
		f.addBoxAt(corner{point, right, down}, upperCount)
	}
	f.isLenient = false
	f.addLowerLayers(upperCount)
	slices.SortStableFunc(f.boxes, func(a, b *Pane) int { return cmp.Compare(a.Frame.Min.Y, b.Frame.Min.Y) })
	return f.boxes
}

// addLowerLayers adds layers for as long as there are more than upperCount boxes to hide them.
func (f *boxFinder) addLowerLayers(upperCount int) {
	for upperCount < len(f.boxes) {
		upperCount = len(f.boxes)
		for _, point := range f.corners {
			for _, c := range [...]corner{{point, right, down}, {point, left, down}, {point, right, up}, {point, left, up}} {
				f.addBoxAt(c, upperCount)
			}
		}
	}
}

// addBoxAt adds the smallest box that has corner c, if there is one. The
// first upperCount boxes may hide parts of it.
func (f *boxFinder) addBoxAt(c corner, upperCount int) {
	start := f.at(c.point)
	if !start.hasArms(c.horizontal.forward|c.vertical.forward) || len(f.boxes) >= maxBoxes || f.tracedCells >= maxTracedCells || f.usedCorners[c] {
		return
	}
	f.lineClass = start.class()
	if f.selectOccluders(c.point, upperCount); upperCount > 0 && len(f.occluders) == 0 && !f.isLenient {
		return // the first layer has tried this
	}
	frame, found := f.traceBox(c)
	if !found || f.isRedundant(frame, upperCount) {
		return
	}
	box := &Pane{
		Frame: frame, Content: frame.Inset(1), Border: getBorderKind(f.getRow(c.point.Y)[c.point.X].Text), isIntact: upperCount == 0,
	}
	for _, o := range f.occluders {
		if o.frame.Overlaps(box.Content) && !o.frame.In(box.Content) {
			box.Popups = append(box.Popups, o.frame)
		}
	}
	f.boxes, f.boxOccluders = append(f.boxes, box), append(f.boxOccluders, f.newOccluder(frame))
	first, last := frame.Min, frame.Max.Sub(image.Pt(1, 1))
	for _, used := range [...]corner{
		{first, right, down}, {image.Pt(last.X, first.Y), left, down}, {image.Pt(first.X, last.Y), right, up}, {last, left, up},
	} {
		f.usedCorners[used] = true
	}
}

// selectOccluders picks the boxes that may hide a box with a corner at point.
// If point is in the content of a box, those are only the ones over that content.
func (f *boxFinder) selectOccluders(point image.Point, upperCount int) {
	container := f.bounds
	for _, box := range f.boxes[:upperCount] {
		if point.In(box.Content) && !box.IsHidden(point.X, point.Y) {
			container = container.Intersect(box.Content)
		}
	}
	f.occluders = f.occluders[:0]
	for _, o := range f.boxOccluders[:upperCount] {
		if !point.In(o.frame) && o.frame.Overlaps(container) {
			f.occluders = append(f.occluders, o)
		}
	}
	f.tracedCells += upperCount
}

// isRedundant reports whether frame has no visible content, or would subdivide one of the first upperCount boxes.
func (f *boxFinder) isRedundant(frame image.Rectangle, upperCount int) bool {
	if slices.ContainsFunc(f.boxes[:upperCount], func(box *Pane) bool { return frame.In(box.Frame) && !frame.In(box.Content) }) {
		return true
	}
	content := frame.Inset(1)
	for y := content.Min.Y; y < content.Max.Y; y++ {
		for x := content.Min.X; x < content.Max.X; {
			_, cover := findCover(f.occluders, image.Pt(x, y), image.Pt(x, y), classText)
			if cover.Empty() {
				return false
			}
			x = cover.Max.X
		}
	}
	return true
}

// traceBox tries each distance at which the edges from c could end, nearest
// first. A box therefore ends at a popup that hides its whole width or height:
// what appears beyond that popup may be another box.
func (f *boxFinder) traceBox(c corner) (frame image.Rectangle, found bool) {
	side := f.traceEdge(c.point, c.vertical, c.horizontal)
	if side.length < 2 {
		return frame, false
	}
	top := f.traceEdge(c.point, c.horizontal, c.vertical)
	if len(top.ends) == 0 && len(f.occluders) == 0 {
		return frame, false
	}
	heights := side.ends
	if len(f.occluders) > 0 { // the corner at the end of side may be hidden, and the one opposite visible
		for _, width := range top.ends {
			heights = mergeEnds(heights, f.traceEdge(c.offset(width, 0), c.vertical, c.horizontal.reverse()).ends, side.length)
		}
	}
	for _, height := range heights {
		bottom := f.traceEdge(c.offset(0, height), c.horizontal, c.vertical.reverse())
		for _, width := range mergeEnds(top.ends, bottom.ends, min(top.length, bottom.length)) {
			if f.tracedCells >= maxTracedCells {
				return frame, false
			}
			if !f.isBox(c, width, height, side, top, bottom) {
				continue
			}
			if width > minContentWidth && height > 1 {
				frame = image.Rectangle{c.point, c.offset(width, height)}.Canon()
				frame.Max = frame.Max.Add(image.Pt(1, 1))
				return frame, true
			}
			if f.isHidden(c.offset(width, height)) {
				return frame, false
			}
		}
	}
	return frame, false
}

// isBox reports whether the cell at the given distances from c is the opposite corner of a box.
func (f *boxFinder) isBox(c corner, width, height int, side, top, bottom edge) bool {
	h, v := c.horizontal, c.vertical
	isVisible := [...]bool{
		f.isCorner(c.offset(width, 0), h.backward|v.forward),
		f.isCorner(c.offset(0, height), h.forward|v.backward),
		f.isCorner(c.offset(width, height), h.backward|v.backward),
	}
	for index, point := range [...]image.Point{c.offset(width, 0), c.offset(0, height), c.offset(width, height)} {
		if !isVisible[index] && (f.isLenient || !f.isHidden(point)) {
			return false
		}
	}
	farSide := f.traceEdge(c.offset(width, 0), v, h.reverse())
	switch isVisible {
	case [...]bool{false, false, false}:
		return false
	case [...]bool{true, false, false}:
		if bottom.hiddenLength < width {
			return false
		}
	case [...]bool{false, true, false}:
		// With two corners to go by, one edge must be free of text: `├── file` in a tree is no edge.
		if farSide.hiddenLength < height || max(top.lineLength, bottom.lineLength) < width {
			return false
		}
	}
	return farSide.length >= height && side.isMostlyLine(height) && farSide.isMostlyLine(height)
}

func (f *boxFinder) isCorner(point image.Point, arms glyph) bool {
	value := f.at(point)
	return value.class() == f.lineClass && value.hasArms(arms) || value == classArrow
}

func (f *boxFinder) isHidden(point image.Point) bool {
	isHidden, _ := findCover(f.occluders, point, point, f.at(point))
	return isHidden
}

func (c corner) offset(width, height int) image.Point {
	return c.point.Add(c.horizontal.step.Mul(width)).Add(c.vertical.step.Mul(height))
}

func (d direction) reverse() direction { return direction{d.step.Mul(-1), d.backward, d.forward} }

// mergeEnds returns the distances of a and b up to limit, sorted and without duplicates.
func mergeEnds(a, b []int, limit int) []int {
	merged := slices.DeleteFunc(slices.Concat(a, b), func(distance int) bool { return distance > limit })
	slices.Sort(merged)
	return slices.Compact(merged)
}
