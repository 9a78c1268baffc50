package pane

import (
	"image"
	"strings"
)

// readBoxLabels sets a box's title and footer. A box with text only in its
// bottom border has that as its title.
func (g *grid) readBoxLabels(p *Pane) {
	top, bottom := p.Frame.Min.Y, p.Frame.Max.Y-1
	p.Labels, p.hasBracketedTitle = g.readLabels(p, top)
	if g.isConnected(image.Pt(p.Frame.Min.X, bottom), down) {
		return // the text of a shared border is the title of the box below
	}
	footer, _ := g.readLabels(p, bottom)
	p.Footer = strings.Join(footer, " ")
	if len(p.Labels) == 0 && p.isIntact && !g.isConnected(p.Frame.Min, up) {
		p.Labels = footer
	}
}

// readLabels returns the pieces of text in row y above or below a pane's content.
func (g *grid) readLabels(p *Pane, y int) (labels []string, isBracketed bool) {
	start := -1
	for x := p.Content.Min.X; x <= p.Content.Max.X; x++ {
		if x < p.Content.Max.X && !p.IsHidden(x, y) && !g.isBorderCell(p, image.Pt(x, y)) {
			if start < 0 {
				start = x
			}
			continue
		}
		if start < 0 {
			continue
		}
		var text strings.Builder
		for _, cell := range g.getRow(y)[start:x] {
			text.WriteString(cell.Text)
		}
		if label := strings.Join(strings.Fields(text.String()), " "); label != "" {
			if before := g.at(image.Pt(start-1, y)); len(labels) == 0 {
				isBracketed = before.hasArms(armLeft) && !before.hasArms(armRight)
			}
			labels = append(labels, label)
		}
		start = -1
	}
	return labels, isBracketed
}

// isBorderCell reports whether a cell on a pane's border is a line or a scrollbar, and not text.
func (g *grid) isBorderCell(p *Pane, point image.Point) bool {
	class := g.at(point).class()
	if class != classASCIILine {
		return class == classLine || class == classThumb
	}
	isInsideWord := g.at(point.Add(left.step)) == classText && g.at(point.Add(right.step)) == classText // as in "read-only"
	return p.Border == ASCII && !isInsideWord
}
