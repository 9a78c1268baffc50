package pane_test

import (
	"flag"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/screen/pane"
)

// TestMain fixes the seed, which -rapid.seed=0 makes random again.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// lineSets holds the character for each combination of arms: up 1, down 2, left 4 and right 8.
var lineSets = map[pane.Border]string{
	pane.Light: " ││││┘┐┤─└┌├─┴┬┼", pane.Rounded: " ││││╯╮┤─╰╭├─┴┬┼", pane.Heavy: " ┃┃┃┃┛┓┫━┗┏┣━┻┳╋",
	pane.Double: " ║║║║╝╗╣═╚╔╠═╩╦╬", pane.ASCII: " ||||+++-+++-+++",
}

var (
	unicodeBorders = []pane.Border{pane.Light, pane.Rounded, pane.Heavy, pane.Double}
	allBorders     = append([]pane.Border{pane.ASCII}, unicodeBorders...)
)

type canvas struct {
	bounds image.Rectangle
	cells  map[image.Point]rune
	arms   map[image.Point]int
}

func newCanvas(cols, rows int) *canvas {
	return &canvas{image.Rect(0, 0, cols, rows), map[image.Point]rune{}, map[image.Point]int{}}
}

// drawFrame draws a border, and joins it to the lines that it meets.
func (c *canvas) drawFrame(frame image.Rectangle, border pane.Border) {
	characters := []rune(lineSets[border])
	connect := func(from, to image.Point, forward, backward int) {
		c.arms[from] |= forward
		c.arms[to] |= backward
		c.cells[from], c.cells[to] = characters[c.arms[from]], characters[c.arms[to]]
	}
	for x := frame.Min.X; x < frame.Max.X-1; x++ {
		for _, y := range [...]int{frame.Min.Y, frame.Max.Y - 1} {
			connect(image.Pt(x, y), image.Pt(x+1, y), 8, 4)
		}
	}
	for y := frame.Min.Y; y < frame.Max.Y-1; y++ {
		for _, x := range [...]int{frame.Min.X, frame.Max.X - 1} {
			connect(image.Pt(x, y), image.Pt(x, y+1), 2, 1)
		}
	}
}

// drawText draws text from start up to column limit.
func (c *canvas) drawText(start image.Point, limit int, text string) {
	for _, r := range text {
		if start.X >= limit {
			break
		}
		c.cells[start] = r
		start.X++
	}
}

func (c *canvas) erase(area image.Rectangle) {
	for point := range c.cells {
		if point.In(area) {
			delete(c.cells, point)
			delete(c.arms, point)
		}
	}
}

func (c *canvas) String() string {
	rows := make([]string, c.bounds.Dy())
	for y := range rows {
		row := slices.Repeat([]rune{' '}, c.bounds.Dx())
		for x := range row {
			if r, ok := c.cells[image.Pt(x, y)]; ok {
				row[x] = r
			}
		}
		rows[y] = string(row)
	}
	return strings.Join(rows, "\n")
}

func (c *canvas) toScreen() *native.Terminal {
	return newScreen(c.bounds.Dx(), c.bounds.Dy(), c.String())
}

// generateFrames divides area at random. With an overlap of 1, neighbours share their borders.
func generateFrames(t *rapid.T, area image.Rectangle, overlap, depth int) []image.Rectangle {
	const minWidth, minHeight = 10, 4
	first, second := area, area
	switch choice := rapid.IntRange(0, 4).Draw(t, "split"); {
	case depth > 0 && choice < 2 && area.Dx() >= 2*minWidth:
		first.Max.X = rapid.IntRange(area.Min.X+minWidth, area.Max.X-minWidth).Draw(t, "x")
		second.Min.X = first.Max.X - overlap
	case depth > 0 && choice < 4 && area.Dy() >= 2*minHeight:
		first.Max.Y = rapid.IntRange(area.Min.Y+minHeight, area.Max.Y-minHeight).Draw(t, "y")
		second.Min.Y = first.Max.Y - overlap
	default:
		return []image.Rectangle{area}
	}
	return append(generateFrames(t, first, overlap, depth-1), generateFrames(t, second, overlap, depth-1)...)
}

var contentLines = []string{"", "plain text", "├── tree", "│   └── leaf", "a | b + c - d", "⣀⣀⣿ 42% ███", "──────", "→ élan ✓"}

// generateLayout draws titled boxes with content and scrollbars, and returns the title of each frame.
func generateLayout(t *rapid.T, borders []pane.Border) (*canvas, map[image.Rectangle]string) {
	c := newCanvas(rapid.IntRange(30, 120).Draw(t, "cols"), rapid.IntRange(12, 40).Draw(t, "rows"))
	overlap, border := rapid.IntRange(0, 1).Draw(t, "overlap"), rapid.SampledFrom(borders).Draw(t, "border")
	frames, titles := generateFrames(t, c.bounds, overlap, 4), map[image.Rectangle]string{}
	for _, frame := range frames {
		if overlap == 0 {
			border = rapid.SampledFrom(borders).Draw(t, "border")
		}
		c.drawFrame(frame, border)
	}
	for index, frame := range frames {
		content := frame.Inset(1)
		var titleColumns []int // those with room for a title and one more cell before the next junction
		for x, room := content.Max.X-1, 0; x >= content.Min.X; x-- {
			if room++; c.arms[image.Pt(x, frame.Min.Y)]&3 != 0 {
				room = 0
			} else if room > len("P10") {
				titleColumns = append(titleColumns, x)
			}
		}
		titles[frame] = fmt.Sprintf("P%d", index)
		c.drawText(image.Pt(rapid.SampledFrom(titleColumns).Draw(t, "title column"), frame.Min.Y), content.Max.X, titles[frame])
		for y := content.Min.Y; y < content.Max.Y; y++ {
			c.drawText(image.Pt(content.Min.X, y), content.Max.X, rapid.SampledFrom(contentLines).Draw(t, "line"))
			if thumb := image.Pt(content.Max.X, y); overlap == 0 && rapid.IntRange(0, 9).Draw(t, "thumb") == 9 {
				c.cells[thumb] = '█'
			}
		}
	}
	return c, titles
}

func TestGeneratedLayouts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, titles := generateLayout(t, allBorders)
		panes := pane.Detect(c.toScreen()).Panes
		for _, p := range panes {
			if title, ok := titles[p.Frame]; !ok || title != p.Title() || len(p.Popups) > 0 || len(panes) != len(titles) {
				t.Fatalf("expected %v\nactual %s\n%s", titles, describePanes(panes), c)
			}
		}
		if len(panes) == 0 {
			t.Fatalf("no pane was found in\n%s", c)
		}
	})
}

// A popup is always found. A pane with three visible corners keeps its size,
// and one that the popup overlaps never shows the popup's text. ASCII is left out:
// where a popup hides a line, nothing tells which way the + at its end points.
func TestGeneratedPopups(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, titles := generateLayout(t, unicodeBorders)
		x, y := rapid.IntRange(1, c.bounds.Dx()-12).Draw(t, "x"), rapid.IntRange(1, c.bounds.Dy()-5).Draw(t, "y")
		popup := image.Rect(x, y, rapid.IntRange(x+10, c.bounds.Dx()-1).Draw(t, "right"), rapid.IntRange(y+3, c.bounds.Dy()-1).Draw(t, "bottom"))
		c.erase(popup)
		c.drawFrame(popup, rapid.SampledFrom(unicodeBorders).Draw(t, "popup border"))
		c.drawText(popup.Min.Add(image.Pt(2, 0)), popup.Max.X, "Popup")
		panes := pane.Detect(c.toScreen()).Panes
		findPane := func(frame image.Rectangle) *pane.Pane {
			index := slices.IndexFunc(panes, func(p *pane.Pane) bool { return p.Frame.Min == frame.Min && p.Frame.Max.X == frame.Max.X })
			if index < 0 || panes[index].Frame.Max.Y < frame.Max.Y { // a pane whose title is hidden may be merged into the one above
				t.Fatalf("expected %v\nactual %s\n%s", frame, describePanes(panes), c)
			}
			return panes[index]
		}
		if p := findPane(popup); p.Title() != "Popup" || p.Frame != popup {
			t.Fatalf("expected Popup at %v\nactual %s\n%s", popup, describePanes(panes), c)
		}
		for frame := range titles {
			hidden := popup.Intersect(frame)
			if hidden.Dx() >= frame.Dx()-1 || hidden.Dy() >= frame.Dy()-1 {
				continue
			}
			p := findPane(frame)
			if inner := popup.Intersect(frame.Inset(1)); !inner.Empty() && !popup.In(p.Content) && !p.IsHidden(inner.Min.X, inner.Min.Y) {
				t.Fatalf("the popup is not hidden from %v\n%s", frame, c)
			}
		}
	})
}

func TestGeneratedDividers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCanvas(rapid.IntRange(30, 120).Draw(t, "cols"), rapid.IntRange(12, 40).Draw(t, "rows"))
		// Dividers are shared borders whose outer frame lies off the screen.
		frames := generateFrames(t, c.bounds.Inset(-1), 1, 3)
		for _, frame := range frames {
			c.drawFrame(frame, pane.Light)
		}
		if len(frames) == 1 {
			frames = nil
		}
		panes := pane.Detect(c.toScreen()).Panes
		if len(panes) != len(frames) || slices.ContainsFunc(panes, func(p *pane.Pane) bool {
			return !slices.Contains(frames, p.Content.Inset(-1)) || p.Border != pane.Divider
		}) {
			t.Fatalf("expected the frames %v\nactual %s\n%s", frames, describePanes(panes), c)
		}
	})
}

func FuzzDetect(f *testing.F) {
	f.Add([]byte("\x00\x04\x04\x01\x10\x05\x0c\x0c\x05\x10\x02\x04\x04\x03"))
	alphabet := []string{"┌", "┐", "└", "┘", "─", "│", "├", "┤", "┬", "┴", "┼", "+", " ", "-", "|", "a", "\n", "日", "▲", "█", "> ", "\x1b[7m", "\x1b[m"}
	f.Fuzz(func(t *testing.T, indexes []byte) {
		var output strings.Builder
		for _, index := range indexes {
			output.WriteString(alphabet[int(index)%len(alphabet)])
		}
		layout := pane.Detect(newScreen(9, 7, output.String()))
		for _, p := range layout.Panes {
			if p.Content.Empty() || !p.Content.In(p.Frame) || !p.Frame.In(image.Rect(0, 0, 9, 7)) {
				t.Fatalf("invalid pane %+v", p)
			}
		}
		layout.FindFocused(nil)
		layout.FindSelected(nil, nil)
	})
}

// BenchmarkDetect uses a 400x120 screen: twelve full boxes with a popup over four of them.
func BenchmarkDetect(b *testing.B) {
	for name, line := range map[string]string{"text": "plain text ", "braille": "⣀⣿⣷", "symbols": "✓ passed ", "junctions": "├"} {
		c := newCanvas(400, 120)
		for index := range 12 {
			frame := image.Rect(0, 0, 100, 40).Add(image.Pt(index%4*100, index/4*40))
			c.drawFrame(frame, pane.Rounded)
			c.drawText(frame.Min.Add(image.Pt(2, 0)), frame.Max.X, fmt.Sprint("Pane ", index))
			for y := 1; y < 39; y++ {
				c.drawText(frame.Min.Add(image.Pt(1, y)), frame.Max.X-1, strings.Repeat(line, 100))
			}
		}
		popup := image.Rect(150, 30, 250, 60)
		c.erase(popup)
		c.drawFrame(popup, pane.Double)
		screen := c.toScreen()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if panes := pane.Detect(screen).Panes; len(panes) < 13 && name != "junctions" {
					b.Fatalf("expected 13 panes, actual %s", describePanes(panes))
				}
			}
		})
	}
}
