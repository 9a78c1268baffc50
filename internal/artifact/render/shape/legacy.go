package shape

import (
	"math"
	"slices"
	"strings"
)

// This file draws the block graphics of Symbols for Legacy Computing (U+1FB00)
// and its supplement (U+1CC00). The tables follow the characters' Unicode names.

// wedgePolygons lists the vertices of U+1FB3C to U+1FB6F, as letters for getVertices.
const wedgePolygons = "" +
	"ghi fhi ghj fhj gha bcfhj cfhj bcfhi cfhi bcfh dfhi efg efh " +
	"dfg dfh cfg dfhab dfha efhab efha fhab efhj iacfg iacf jacfg jacf " +
	"acfg jab jac iab iac hab iacd ghace hace ghacd hacd ghac bcd " +
	"acd bce ace bcf jace acfhm amcfh acmfh acfmh amh acm cfm fhm"

// diagonalEdges holds, from U+1FBA0, the drawn edges of the diamond that joins
// the midpoints of the cell's sides: upper left 1, upper right 2, lower left 4, lower right 8.
const diagonalEdges = "\x01\x02\x04\x08\x05\x0a\x0c\x03\x09\x06\x0e\x0d\x0b\x07\x0f"

// eighthRects lists the rectangles of U+1FB7C to U+1FB8F, as digits for fillEighths.
const eighthRects = "00180788 00180081 70880081 70880788 00810788 0081028304850788 " +
	"0082 0083 0085 0086 0087 6088 5088 3088 2088 1088 0048 4088 0084 0488"

// quarterRects does the same for U+1CEA0 to U+1CEAF.
const quarterRects = "4688 2688 0668 0648 0428 0228 0026 0024 0042 0062 2082 4082 6084 6086 6288 6488"

func getField(table string, index rune) string { return strings.Fields(table)[index] }

// getVertices converts letters to points: a to j go clockwise from the cell's top
// left, through the middle of the top and bottom and the thirds of the sides; m is the centre.
func (p *pen) getVertices(letters string) []Point {
	centreX, upperY, lowerY := math.Round(p.w/2), math.Round(p.h/3), math.Round(p.h*2/3)
	points := [...]Point{
		{0, 0}, {centreX, 0}, {p.w, 0}, {p.w, upperY}, {p.w, lowerY}, {p.w, p.h}, {centreX, p.h}, {0, p.h}, {0, lowerY}, {0, upperY},
		'm' - 'a': {p.w / 2, p.h / 2},
	}
	var vertices []Point
	for _, letter := range letters {
		vertices = append(vertices, points[letter-'a'])
	}
	return vertices
}

// fillEighths fills rectangles given as four digits each: left, top, right and bottom, in eighths.
func (p *pen) fillEighths(digits string) {
	for rect := range slices.Chunk([]rune(digits), 4) {
		p.fillFraction(rect[0]-'0', rect[1]-'0', rect[2]-'0', rect[3]-'0', 8)
	}
}

func (p *pen) drawLegacyBlock(r rune) {
	switch {
	case r <= 0x1fb6f:
		p.fillPolygon(p.getVertices(getField(wedgePolygons, r-0x1fb3c))...)
	case r <= 0x1fb75:
		p.fillFraction(r-0x1fb6f, 0, r-0x1fb6e, 8, 8)
	case r <= 0x1fb7b:
		p.fillFraction(0, r-0x1fb75, 8, r-0x1fb74, 8)
	case r <= 0x1fb8f:
		if p.fillEighths(getField(eighthRects, r-0x1fb7c)); r >= 0x1fb8c {
			p.Opacity = 0.5
		}
	case r <= 0x1fb94: // a shade, beside a solid half
		p.fillPattern(6, 12, func(col, row rune) bool {
			return (col+row)%2 == 1 || r == 0x1fb91 && row < 6 || r == 0x1fb92 && row >= 6 || r == 0x1fb94 && col >= 3
		})
	case r <= 0x1fb96:
		p.fillPattern(4, 4, func(col, row rune) bool { return (col+row)%2 == r-0x1fb95 })
	case r == 0x1fb97:
		p.fillEighths("02840688")
	case r <= 0x1fb99:
		for offset := 0.0; offset < 1; offset += 1.0 / 3 {
			p.strokePath(Point{offset * p.w, 0}, Point{p.w, (1 - offset) * p.h})
			p.strokePath(Point{0, offset * p.h}, Point{(1 - offset) * p.w, p.h})
		}
		p.mirror(r == 0x1fb99, false)
	case r <= 0x1fb9b:
		p.fillPolygon(p.getVertices(getField("acm amh", r-0x1fb9a))...)
		p.fillPolygon(p.getVertices(getField("fhm cfm", r-0x1fb9a))...)
	case r <= 0x1fb9f:
		p.fillPolygon(p.getVertices(getField("ach acf cfh afh", r-0x1fb9c))...)
		p.Opacity = 0.5
	case r <= 0x1fbae:
		for edge := range 4 {
			if diagonalEdges[r-0x1fba0]>>edge&1 != 0 {
				p.strokePath(Point{float64(edge%2) * p.w, p.h / 2}, Point{p.w / 2, float64(edge/2) * p.h})
			}
		}
	default:
		p.fillLanes(false, 0, p.w, 0, 0)
		p.fillLanes(true, p.getLaneOffset(p.h, -2), p.getLaneOffset(p.h, 3), 0, 0)
	}
}

// drawPartialBlock draws the thirds, quarters and sixteenths that Unicode 16 added.
func (p *pen) drawPartialBlock(r rune) {
	switch {
	case r <= 0x1ce9f:
		p.drawMosaic(1<<(r-0x1ce90), 4, 4, 0)
	case r <= 0x1ceaf:
		p.fillEighths(getField(quarterRects, r-0x1cea0))
	case r <= 0x1fbcf:
		p.fillFraction(0, 0, 0x1fbd0-r, 3, 3)
	default:
		p.fillEighths(getField("2064 2468 0246 4286", r-0x1fbe4))
	}
}

// drawSextant counts through the 2x3 patterns, less the two that are half blocks.
func (p *pen) drawSextant(r rune) {
	index := r - 0x1fb00
	p.drawMosaic(index+1+index/20, 2, 3, 0)
}

// drawOctant counts through the 2x4 patterns, less those that are encoded elsewhere.
func (p *pen) drawOctant(r rune) {
	bits := r - 0x1cd00
	for _, skipped := range [...]rune{0, 1, 2, 3, 5, 10, 15, 20, 40, 63, 64, 80, 85, 90, 95, 128, 160, 165, 170, 175, 192, 240, 245, 250, 252} {
		if skipped <= bits {
			bits++
		}
	}
	p.drawMosaic(bits, 2, 4, 0)
}

func (p *pen) drawSeparatedQuadrant(r rune) { p.drawMosaic(r-0x1cc20, 2, 2, p.t) }

func (p *pen) drawSeparatedSextant(r rune) { p.drawMosaic(r-0x1ce50, 2, 3, p.t) }
