package shape

import "math"

func (p *pen) drawBlock(r rune) {
	eighths := func(left, top, right, bottom rune) { p.fillFraction(left, top, right, bottom, 8) }
	switch {
	case r == '▀':
		eighths(0, 0, 8, 4)
	case r <= '█':
		eighths(0, '█'-r, 8, 8)
	case r <= '▏':
		eighths(0, 0, 8-(r-'█'), 8)
	case r == '▐':
		eighths(4, 0, 8, 8)
	case r <= '▓':
		eighths(0, 0, 8, 8)
		p.Opacity = float64(r-'▐') / 4
	case r == '▔':
		eighths(0, 0, 8, 1)
	case r == '▕':
		eighths(7, 0, 8, 8)
	default:
		quadrants := [...]rune{4, 8, 1, 13, 9, 7, 11, 2, 6, 14} // ▖▗▘▙▚▛▜▝▞▟
		p.drawMosaic(quadrants[r-'▖'], 2, 2, 0)
	}
}

// fillFraction fills a rectangle whose edges are fractions of the cell.
func (p *pen) fillFraction(left, top, right, bottom, denominator rune) {
	scale := func(size float64, numerator rune) float64 {
		return math.Round(size * float64(numerator) / float64(denominator))
	}
	p.fillRect(scale(p.w, left), scale(p.h, top), scale(p.w, right), scale(p.h, bottom))
}

// fillPattern fills the tiles of a grid for which isFilled returns true.
func (p *pen) fillPattern(colCount, rowCount rune, isFilled func(col, row rune) bool) {
	for row := range rowCount {
		for col := range colCount {
			if isFilled(col, row) {
				p.fillFraction(col*rowCount, row*colCount, (col+1)*rowCount, (row+1)*colCount, colCount*rowCount)
			}
		}
	}
}

// drawMosaic fills one tile for each set bit, in reading order, leaving gap
// pixels at each tile's right and bottom.
func (p *pen) drawMosaic(bits, colCount, rowCount rune, gap float64) {
	p.fillPattern(colCount, rowCount, func(col, row rune) bool { return bits>>(row*colCount+col)&1 != 0 })
	for _, rect := range p.Rects {
		rect[1].X, rect[2], rect[3].Y = rect[1].X-gap, Point{rect[2].X - gap, rect[2].Y - gap}, rect[3].Y-gap
	}
}

// drawScanLine draws DEC's vertical edge lines and its scan lines 1, 3, 7 and 9.
func (p *pen) drawScanLine(r rune) {
	if r <= '⎹' {
		p.fillRect(0, 0, p.t, p.h)
		p.mirror(r == '⎹', false)
		return
	}
	top := math.Round((p.h - p.t) * [...]float64{0, 0.25, 0.75, 1}[r-'⎺'])
	p.fillRect(0, top, p.w, top+p.t)
}

// drawCornerTriangle draws ◢◣◤◥, which prompts use as separators.
func (p *pen) drawCornerTriangle(r rune) {
	p.fillPolygon(p.getVertices(getField("cfh afh ach acf", r-'◢'))...)
}

func (p *pen) drawBraille(r rune) {
	dots := [8]Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}}
	size := max(1, math.Round(p.w*0.3))
	for i, dot := range dots {
		if r>>i&1 != 0 {
			x, y := math.Round((dot.X+0.5)*p.w/2-size/2), math.Round((dot.Y+0.5)*p.h/4-size/2)
			p.fillPolygon(traceArc(Point{x + size/2, y + size/2}, size*0.55, size*0.55, 0, 4)...)
		}
	}
}

// drawPowerline draws separators, which come in fours: solid, thin, and the two mirrored.
func (p *pen) drawPowerline(r rune) {
	n := r - 0xe0b0
	thin, top, tip, bottom := n&1 != 0, Point{0, 0}, Point{p.w, p.h / 2}, Point{0, p.h}
	switch kind := n / 4; {
	case kind == 0 && thin:
		tip.X -= p.t / 2
		p.strokePath(top, tip)
		p.strokePath(tip, bottom)
	case kind == 0:
		p.fillPolygon(top, tip, bottom)
	case kind == 1 && thin:
		p.strokePath(traceArc(Point{0, p.h / 2}, p.w-p.t/2, (p.h-p.t)/2, -1, 1)...)
	case kind == 1:
		p.fillPolygon(traceArc(Point{0, p.h / 2}, p.w, p.h/2, -1, 1)...)
	case thin:
		p.strokePath(top, Point{p.w, p.h})
	default:
		p.fillPolygon(top, Point{p.w, p.h}, bottom)
	}
	if !thin { // a crisp edge, or SVG shows a seam against the next cell at some zooms
		p.fillRect(0, 0, 1, p.h)
	}
	p.mirror(n&2 != 0, n/4 == 3)
}
