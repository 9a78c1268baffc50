package locator

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/pane"
)

func describePane(p *pane.Pane) string {
	if len(p.Labels) == 0 {
		return fmt.Sprintf("%d (no title, at row %d, column %d)", p.Index, p.Frame.Min.Y, p.Frame.Min.X)
	}
	return fmt.Sprintf("%d '%s'", p.Index, p.Title())
}

// maxListed is how many panes or lines a message lists.
const maxListed = 16

func joinDescriptions[T any](items []T, separator string, describe func(T) string) string {
	var descriptions []string
	for _, item := range items[:min(len(items), maxListed)] {
		descriptions = append(descriptions, describe(item))
	}
	if len(items) > maxListed {
		descriptions = append(descriptions, fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(descriptions, separator)
}

func listPanes(introduction string, panes []*pane.Pane) string {
	if len(panes) == 0 {
		return "the screen has no panes"
	}
	return introduction + " " + joinDescriptions(panes, ", ", describePane)
}

func (g *grid) listBorderStyles(panes []*pane.Pane) string {
	return "the candidates are " + joinDescriptions(panes, "; ", func(p *pane.Pane) string {
		return describePane(p) + " with " + DescribeStyle(g.getLayout().GetBorderStyle(p))
	})
}

func (g *grid) listLineStyles(lines []pane.Selection) string {
	if len(lines) == 0 {
		return "all lines are blank"
	}
	return "the candidates are " + joinDescriptions(lines, "; ", func(line pane.Selection) string {
		cells := g.getVisibleCells(getRowOf(line.Bounds, 0), line.Pane)
		text := displaywidth.TruncateString(strings.Join(strings.Fields(string(AppendCellText(nil, cells))), " "), 40, "…")
		var style emulator.Style
		for index := range cells {
			if pane.IsText(&cells[index]) {
				style = cells[index].Style
				break
			}
		}
		return fmt.Sprintf("row %d '%s' with %s", line.Bounds.Min.Y, text, DescribeStyle(style))
	})
}
