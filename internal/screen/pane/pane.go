// Package pane finds the panes of a screen from their borders, and infers the
// focused pane and the selected line from styles and markers. It reads only the
// live screen and keeps no state between screens.
//
// Rectangles are in cells, with the origin at the screen's top left.
package pane

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator"
)

// Pane is a box, or an area between dividers.
type Pane struct {
	Index   int             // in Layout.Panes
	Labels  []string        // the parts of the title, which line segments separate
	Footer  string          // the text in the bottom border
	Border  Border          // how the border is drawn
	Frame   image.Rectangle // Content and its border
	Content image.Rectangle
	// Popups are the frames of the boxes that overlap the border and hide part
	// of Content. A box that lies wholly inside Content is part of the content.
	Popups []image.Rectangle

	isIntact          bool // no part of the border is hidden
	hasBracketedTitle bool // as in ┤Title├
	isSection         bool // the pane above extends over this one
}

// Border is the kind of line around a pane.
type Border string

// The kinds of border.
const (
	Light   Border = "light"
	Heavy   Border = "heavy"
	Double  Border = "double"
	Rounded Border = "rounded"
	ASCII   Border = "ascii"
	Divider Border = "divider" // lines between panes only, as in tmux
)

// Title returns the text in the top border.
func (p *Pane) Title() string { return strings.Join(p.Labels, " ") }

// IsHidden reports whether a popup hides the cell at x, y.
func (p *Pane) IsHidden(x, y int) bool { return containsPoint(p.Popups, image.Pt(x, y)) }

func containsPoint(rectangles []image.Rectangle, point image.Point) bool {
	return slices.ContainsFunc(rectangles, point.In)
}

// Layout is the panes of one screen. It is valid until the screen changes.
type Layout struct {
	// Panes are ordered by their top row, then their left column, with an outer
	// pane before those inside it.
	Panes []*Pane

	grid *grid
}

// Detect finds the panes of a screen.
func Detect(screen emulator.Screen) *Layout {
	g := newGrid(screen)
	boxes := findBoxes(g)
	for _, box := range boxes {
		g.readBoxLabels(box)
	}
	g.mergeSections(boxes)
	panes := append(findSplits(g, boxes), boxes...)
	slices.SortStableFunc(panes, func(a, b *Pane) int {
		return cmp.Or(a.Content.Min.Y-b.Content.Min.Y, a.Content.Min.X-b.Content.Min.X)
	})
	for index, p := range panes {
		p.Index = index
	}
	return &Layout{Panes: panes, grid: g}
}

// mergeSections extends each titled box over the untitled boxes directly below
// it that share its sides, such as a dialog's row of buttons.
func (g *grid) mergeSections(boxes []*Pane) {
	for _, p := range boxes {
		if len(p.Labels) == 0 || p.isSection {
			continue
		}
		for _, below := range boxes {
			isAttached := below.Frame.Min == image.Pt(p.Frame.Min.X, p.Frame.Max.Y-1) && below.Frame.Max.X == p.Frame.Max.X &&
				g.at(below.Frame.Min).hasArms(armsVertical)
			// Under a bracketed title, plain text in a separator is content: btop draws values there.
			if isAttached && (len(below.Labels) == 0 || p.hasBracketedTitle && !below.hasBracketedTitle) {
				p.Frame.Max.Y, p.Content.Max.Y = below.Frame.Max.Y, below.Content.Max.Y
				p.Popups, p.Footer, below.isSection = append(p.Popups, below.Popups...), below.Footer, true
			}
		}
	}
}
