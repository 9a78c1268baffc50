package pane

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The characters with which programs mark a selected line.
const (
	pointerMarkers = ">❯›»→➜➤▸"
	// These mark a selection only in a gutter, as they also draw trees and quotations.
	gutterMarkers = "▶►" + barMarkers
	barMarkers    = "│┃▌▎▍█"
	radioOn       = "●◉"
	radioOff      = "○◯"
)

// maxItemLines is the most lines that a bar marks as one item: a title and its description.
const maxItemLines = 3

func hasFocusMarker(title string) bool {
	first, _ := utf8.DecodeRuneInString(title)
	return strings.ContainsRune(pointerMarkers+"▶►●*", first)
}

// findMarkedLines returns the lines that start with a marker. Those whose
// marker is in a gutter, left of the text of a neighbouring item, take precedence.
func findMarkedLines(lines []line) []Selection {
	var aligned, unaligned []Selection
	for index, l := range lines {
		markerX := l.skipBlanks(0)
		if l.hasAny(markerX, barMarkers) && l.hasAny(l.skipBlanks(markerX+1), pointerMarkers+radioOn+radioOff) {
			markerX = l.skipBlanks(markerX + 1) // the bar is a margin that all lines share
		}
		textX := l.skipBlanks(markerX + 1)
		if textX == len(l.cells) || !l.hasAny(markerX, pointerMarkers+gutterMarkers+radioOn) {
			continue
		}
		// An item may have a description below it, so the next item is up to two lines away.
		hasGutter := slices.ContainsFunc(lines[max(index-2, 0):min(index+3, len(lines))], func(other line) bool {
			if l.hasAny(markerX, radioOn) {
				return other.hasAny(markerX, radioOff)
			}
			return other.skipBlanks(markerX) == textX && (markerX == 0 || other.hasAny(markerX-1, " "))
		})
		last := len(aligned) - 1
		switch {
		case last >= 0 && l.hasAny(markerX, barMarkers) && lines[index-1].hasAny(markerX, barMarkers) &&
			aligned[last].Bounds.Max.Y == l.bounds.Min.Y && aligned[last].Bounds.Dy() < maxItemLines:
			aligned[last].Bounds.Max.Y++
		case hasGutter:
			aligned = append(aligned, Selection{Bounds: l.bounds, evidence: evidenceMarker})
		case l.hasAny(markerX, pointerMarkers) && textX > markerX+1:
			unaligned = append(unaligned, Selection{Bounds: l.bounds, evidence: evidenceLoneMarker})
		}
	}
	if len(aligned) > 0 {
		return aligned
	}
	return unaligned
}
