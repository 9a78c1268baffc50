package pane

import "image"

const plusSign = classASCIILine | armsHorizontal | armsVertical

// trimASCIICorners removes the arms of each + that point at content or at
// the corner of an adjacent box, which would otherwise read as part of the same box.
func (g *grid) trimASCIICorners() {
	trimmed := make([]glyph, len(g.corners))
	for index, corner := range g.corners {
		if trimmed[index] = g.at(corner); trimmed[index] != plusSign {
			continue
		}
		for _, d := range [...]direction{up, down, left, right} {
			next := corner.Add(d.step)
			if g.at(next) == plusSign && g.haveParallelEdges(corner, next) || g.at(next) != plusSign && d.step.Y == 0 && !g.startsRow(corner, d) {
				trimmed[index] &^= d.forward
			}
		}
	}
	for index, corner := range g.corners {
		g.glyphs[corner.Y*g.bounds.Max.X+corner.X] = trimmed[index]
	}
}

// haveParallelEdges reports whether lines leave two adjacent + in the same
// direction. If they do not, both are junctions on one shared border.
func (g *grid) haveParallelEdges(a, b image.Point) bool {
	if a.Y == b.Y {
		return g.startsColumn(a, up) && g.startsColumn(b, up) || g.startsColumn(a, down) && g.startsColumn(b, down)
	}
	return g.startsRow(a, left) && g.startsRow(b, left) || g.startsRow(a, right) && g.startsRow(b, right)
}

// startsColumn reports whether a vertical border, which a scrollbar may begin, leaves the + at start.
func (g *grid) startsColumn(start image.Point, d direction) bool {
	point := start.Add(d.step)
	for g.at(point) == classThumb || g.at(point) == classASCIIScrollbar {
		point = point.Add(d.step)
	}
	return g.at(point).class() == classASCIILine && g.at(point).hasArms(armsVertical)
}

// startsRow reports whether a horizontal border leaves the + at start: dashes,
// which a title may precede.
func (g *grid) startsRow(start image.Point, d direction) bool {
	const dash = classASCIILine | armsHorizontal
	previous := plusSign
	for point := start.Add(d.step); point.In(g.bounds); point = point.Add(d.step) {
		value := g.at(point)
		if value.class() == classASCIILine && (value != dash || previous == dash) {
			return previous == dash || value == plusSign && previous != classBlank && g.at(start.Add(d.step)) == dash
		}
		previous = value
	}
	return false
}
