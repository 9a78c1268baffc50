package glyph

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/shape"
)

const (
	firstSymbol = 0x2010 // the lowest code point in Symbols.ttf
	curveSteps  = 6      // line segments for each Bézier curve
)

var loadSymbolFont = sync.OnceValue(func() *font.Font { return parseEmbeddedFont("Symbols").Font })

func findSymbol(text string) (font.GID, bool) {
	text = strings.TrimSuffix(text, "\ufe0e") // asks for the text presentation, which this is
	r, size := utf8.DecodeRuneInString(text)
	if r < firstSymbol || size != len(text) {
		return 0, false
	}
	return loadSymbolFont().NominalGlyph(r)
}

// HasSymbol reports whether the embedded symbol font has a grapheme cluster.
func HasSymbol(text string) bool {
	_, found := findSymbol(text)
	return found
}

// TraceSymbol returns the outline of a cluster for which HasSymbol is true,
// centred on colCount columns. The font is proportional, so a glyph whose ink is
// too wide is scaled down about its own centre.
func TraceSymbol(text string, grid look.Grid, colCount int) shape.Shape {
	id, _ := findSymbol(text)
	face := font.NewFace(loadSymbolFont())
	outline, _ := face.GlyphDataOutline(id)
	extents, _ := face.GlyphExtents(id)
	inkWidth, inkHeight := float64(extents.Width), -float64(extents.Height)
	centreX, centreY := float64(extents.XBearing)+inkWidth/2, float64(extents.YBearing)-inkHeight/2

	width, emScale := grid.CellW*float64(colCount), grid.FontSize/float64(face.Upem())
	scale := min(emScale, width/max(inkWidth, 1), grid.CellH/max(inkHeight, 1))
	halfHeight := inkHeight * scale / 2
	middle := min(max(float64(grid.Baseline())-centreY*emScale, halfHeight), grid.CellH-halfHeight)
	toCell := affine{xx: scale, yy: -scale, dx: width/2 - centreX*scale, dy: middle + centreY*scale}
	return shape.Shape{Curves: toCell.path(outline).flatten(), Opacity: 1}
}

// flatten approximates a TrueType outline, whose curves are quadratic, with polygons.
func (p path) flatten() (polygons [][]shape.Point) {
	for _, segment := range p {
		first, second := toPoint(segment.Args[0]), toPoint(segment.Args[1])
		if segment.Op == opentype.SegmentOpMoveTo {
			polygons = append(polygons, nil)
		}
		polygon := &polygons[len(polygons)-1]
		if segment.Op != opentype.SegmentOpQuadTo {
			*polygon = append(*polygon, first)
			continue
		}
		start := (*polygon)[len(*polygon)-1]
		for step := 1.0; step <= curveSteps; step++ {
			t := step / curveSteps
			a, b, c := (1-t)*(1-t), 2*t*(1-t), t*t
			*polygon = append(*polygon, shape.Point{X: a*start.X + b*first.X + c*second.X, Y: a*start.Y + b*first.Y + c*second.Y})
		}
	}
	return polygons
}

func toPoint(p font.SegmentPoint) shape.Point { return shape.Point{X: float64(p.X), Y: float64(p.Y)} }
