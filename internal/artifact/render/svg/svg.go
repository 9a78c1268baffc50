// Package svg writes a scene as SVG. Text stays text, drawn in the viewer's
// fonts; each character is given its position, so columns line up in any font.
package svg

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/look"
	"tuitest.example/tui-test/internal/artifact/render/scene"
)

const defaultFamily = `'JetBrains Mono','Cascadia Code','Fira Code',Menlo,Consolas,'DejaVu Sans Mono',monospace`

// Write writes the image. Zoom scales its width and height, not its viewBox.
func Write(w io.Writer, s *scene.Scene, l *look.Look, zoom float64) error {
	size := l.Size(s.Cols, len(s.Rows), 1)
	d := &document{Writer: bufio.NewWriterSize(w, 64<<10), look: l, layout: l.ComputeLayout(s, 1, size), shapes: map[shapeKey]*definition{}}
	d.printf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%s" height="%s" viewBox="0 0 %d %d"`,
		formatNumber(float64(size.X)*zoom), formatNumber(float64(size.Y)*zoom), size.X, size.Y)
	d.printf(` font-family="%s" style="font-variant-ligatures:none">`+"\n",
		escape(cmp.Or(l.Families[0], defaultFamily)))
	d.writeCanvas()

	d.printf(`<g clip-path="url(#window-%s)">`+"\n", d.formatSizeName())
	d.writeRect(d.layout.Window, s.Background)
	d.writeTitleBar()
	d.writeGrid(d.layout.Grid, s.Rows, s.Background)
	d.printf("</g>\n")

	if border := d.layout.Border; border > 0 {
		d.printf(`<rect %s fill="none" stroke="%s" stroke-width="%s"/>`+"\n", d.formatOutline(border/2, 0), d.layout.BorderColor, formatNumber(border))
	}
	d.writeDefinitions()
	d.printf("</svg>\n")
	return d.Flush()
}

// document leaves write errors to the Flush at its end.
type document struct {
	*bufio.Writer
	look   *look.Look
	layout *look.Layout

	shapes  map[shapeKey]*definition
	defined []*definition
}

func (d *document) printf(format string, args ...any) { fmt.Fprintf(d, format, args...) }

// formatSizeName returns the size part of an id. An id is derived from its content, so that images
// can share an HTML page.
func (d *document) formatSizeName() string {
	return fmt.Sprintf("%dx%d", d.layout.Size.X, d.layout.Size.Y)
}

func (d *document) writeCanvas() {
	l := d.layout
	if !d.look.Transparent {
		d.writeRect(image.Rectangle{Max: l.Size}, d.look.Canvas)
	}
	if l.Shadow {
		d.printf(`<filter id="shadow-%s" filterUnits="userSpaceOnUse" x="0" y="0" width="%d" height="%d" color-interpolation-filters="sRGB">`,
			d.formatSizeName(), l.Size.X, l.Size.Y)
		d.printf(`<feGaussianBlur stdDeviation="%s"/></filter>`+"\n", formatNumber(l.ShadowBlur))
		d.printf(`<rect %s fill="%s" opacity="%v" filter="url(#shadow-%s)"/>`+"\n", d.formatOutline(0, l.ShadowOffset), l.ShadowColor, look.ShadowOpacity, d.formatSizeName())
	}
}

func (d *document) writeTitleBar() {
	l := d.layout
	if l.Bar.Empty() {
		return
	}
	d.writeRect(l.Bar, l.BarColor)
	d.writeRect(l.Divider, l.DividerColor)
	for _, light := range l.Buttons {
		d.printf(`<circle cx="%s" cy="%s" r="%s" fill="%s"/>`+"\n", formatNumber(light.X), formatNumber(light.Y), formatNumber(light.Radius), light.Color)
	}
	d.writeGrid(l.TitleGrid, [][]scene.Cell{l.Title}, l.BarColor)
}

func (d *document) writeDefinitions() {
	d.printf(`<defs><clipPath id="window-%s"><rect %s/></clipPath>`+"\n", d.formatSizeName(), d.formatOutline(0, 0))
	for _, def := range d.defined {
		d.writeDefinition(def)
	}
	d.printf("</defs>\n")
}

// formatOutline returns the attributes of the window's rectangle, shrunk and moved down.
func (d *document) formatOutline(inset, down float64) string {
	w := d.layout.Window
	return fmt.Sprintf(`x="%s" y="%s" width="%s" height="%s" rx="%s"`,
		formatNumber(float64(w.Min.X)+inset), formatNumber(float64(w.Min.Y)+inset+down),
		formatNumber(float64(w.Dx())-2*inset), formatNumber(float64(w.Dy())-2*inset), formatNumber(max(0, d.layout.Radius-inset)))
}

// writeRect has crisp edges, or a seam would show between neighbours at some zooms.
func (d *document) writeRect(r image.Rectangle, fill emulator.RGB) {
	d.printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n", r.Min.X, r.Min.Y, r.Dx(), r.Dy(), fill)
}

func formatNumber(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
	return b.String()
}
