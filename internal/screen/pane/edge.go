package pane

import (
	"image"
	"slices"
)

// edge is how far a border extends from a corner. All distances are in cells.
type edge struct {
	length       int
	lineLength   int   // the distance up to which it holds no text or blank
	hiddenLength int   // the distance up to which it is hidden
	ends         []int // the distances of possible corners, and of each occluder's first cell
	gaps         []int // the distances of the cells of a side that are not lines
}

// isMostlyLine reports whether at most half of the cells before distance are gaps.
func (e edge) isMostlyLine(distance int) bool {
	gapCount, _ := slices.BinarySearch(e.gaps, distance)
	return 2*gapCount < distance
}

// maxTitleGap is the most consecutive blanks in a horizontal border.
const maxTitleGap = 8

// traceEdge follows a border from start in direction d. The box lies on the side that inward points to.
func (f *boxFinder) traceEdge(start image.Point, d, inward direction) edge {
	end := start.Add(d.step.Mul(max(f.bounds.Max.X, f.bounds.Max.Y)))
	path := image.Rectangle{start, end}.Canon().Inset(-1)
	occluders := f.edgeOccluders[:0]
	for _, o := range f.occluders {
		if o.padded.Overlaps(path) {
			occluders = append(occluders, o)
		}
	}
	f.edgeOccluders = occluders
	var e edge
	var title titleState
	var previousCover image.Rectangle
	for point, isLast := start.Add(d.step), false; !isLast && point.In(f.bounds); point = point.Add(d.step) {
		value := f.at(point)
		isLine := value.class() == f.lineClass
		// A box that only shares this edge hides it, but its junctions are real.
		isHidden, cover := findCover(occluders, point, point.Add(inward.step), value)
		if isHidden && title.needsText {
			break
		} else if isHidden {
			title = titleState{isBracketed: true}
		} else if d.step.X != 0 && !f.continuesRow(point, d, &title) {
			break
		} else if d.step.Y != 0 && !f.continuesColumn(value, d) {
			if !f.isLenient || isLine {
				break
			}
			e.gaps = append(e.gaps, e.length+1)
		}
		if e.lineLength == e.length && (isLine && value.hasArms(d.backward) || isHidden) {
			e.lineLength++
		}
		if e.hiddenLength == e.length && isHidden {
			e.hiddenLength++
		}
		e.length++
		isCorner := cover.Empty() && f.isCorner(point, d.backward|inward.forward)
		if isCorner || !cover.Empty() && cover != previousCover {
			e.ends = append(e.ends, e.length)
		}
		isDivided := isCorner && !f.isLenient && e.length > 1 && value.hasArms(d.forward) && f.isDivider(point, inward)
		// In a row, a visible line that ends may be a bracket before a title.
		isEnded := isLine && !value.hasArms(d.forward) && (isHidden && isCorner || !isHidden && d.step.Y != 0)
		isLast, previousCover = isDivided || isEnded, cover
	}
	f.tracedCells += e.length + len(f.occluders) + 1
	return e
}

// isDivider reports whether the junction at point divides the box, even if its
// line is hidden. Content next to a + may look like one cell of a line.
func (f *boxFinder) isDivider(point image.Point, inward direction) bool {
	return f.lineClass == classLine || f.isConnected(point, inward) && f.isConnected(point.Add(inward.step), inward)
}

func (f *boxFinder) continuesColumn(value glyph, d direction) bool {
	if value.class() == f.lineClass {
		return value.hasArms(d.backward)
	}
	return value == classThumb || value == classArrow || value == classASCIIScrollbar
}

// titleState tracks brackets in a horizontal border, as in ─┤Title├─ and ─┐Title┌─.
type titleState struct {
	isBracketed bool // an opening bracket has not been closed
	needsText   bool // no text has followed it yet
	blankCount  int  // the consecutive blanks so far
}

// continuesRow reports whether the cell at point belongs to a horizontal
// border. Any text does, but the lines of another box do not.
func (f *boxFinder) continuesRow(point image.Point, d direction, title *titleState) bool {
	value := f.at(point)
	if value == classBlank {
		title.blankCount++
		return title.blankCount <= maxTitleGap
	}
	switch title.blankCount = 0; {
	case value.class() != f.lineClass:
		title.needsText = false
		return value.class() != classLine && !f.isConnected(point, up) && !f.isConnected(point, down)
	case title.needsText: // the bracket was a corner, as in ─┐┌─
		return false
	case value.hasArms(d.backward):
		if !value.hasArms(d.forward) {
			*title = titleState{isBracketed: true, needsText: true}
		}
		return true
	case !value.hasArms(d.forward):
		return !f.isConnected(point, up) || !f.isConnected(point, down)
	case title.isBracketed:
		title.isBracketed = false
		return true
	}
	return !f.isConnected(point, up) && !f.isConnected(point, down)
}

// occluder is a box that may hide parts of the boxes below it.
type occluder struct {
	frame  image.Rectangle
	padded image.Rectangle // with the blanks that it draws around itself, if it does
}

// newOccluder assumes that a box has padding if only blanks surround it. A
// section of a box has the other sections above or below it instead.
func (g *grid) newOccluder(frame image.Rectangle) occluder {
	ring := frame.Inset(-1)
	isBlank := func(x, y int) bool { return g.at(image.Pt(x, y)) == classBlank }
	isPadded := ring.Min.X >= 0 && ring.Max.X <= g.bounds.Max.X
	for y := frame.Min.Y; y < frame.Max.Y && isPadded; y++ {
		isPadded = isBlank(ring.Min.X, y) && isBlank(frame.Max.X, y)
	}
	hasSectionAbove, hasSectionBelow := g.isConnected(frame.Min, up), g.isConnected(image.Pt(frame.Min.X, frame.Max.Y-1), down)
	for x := frame.Min.X; x < frame.Max.X && isPadded; x++ {
		isPadded = (hasSectionAbove || isBlank(x, ring.Min.Y)) && (hasSectionBelow || isBlank(x, frame.Max.Y))
	}
	if !isPadded {
		return occluder{frame, frame}
	}
	return occluder{frame, image.Rect(ring.Min.X-1, ring.Min.Y, ring.Max.X+1, ring.Max.Y)} // a row is as high as two columns are wide
}

// findCover reports whether an occluder hides the cell at point, and returns
// the frame of one that hides the cell at inner too.
func findCover(occluders []occluder, point, inner image.Point, value glyph) (isHidden bool, cover image.Rectangle) {
	for index := range occluders {
		o := &occluders[index]
		if point.In(o.frame) && inner.In(o.frame) {
			return true, o.frame
		}
		isHidden = isHidden || point.In(o.frame) || value == classBlank && point.In(o.padded)
	}
	return isHidden, image.Rectangle{}
}
