package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/artifact/render/shape"
	"tuitest.example/tui-test/protocol"
)

// testingT is what testing.T and rapid.T share.
type testingT interface {
	Helper()
	Fatal(args ...any)
}

func requireNoError(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func captureScene(cols, rows int, output string, view scene.View) *scene.Scene {
	term := native.New(emulator.Config{Cols: cols, Rows: rows, Scrollback: 100, Palette: emulator.DefaultPalette()})
	term.Feed([]byte("\x1b[?25l" + output))
	return scene.Capture(term, view)
}

func renderStill(t testingT, r *Renderer, dir string, s *scene.Scene, o Options) []byte {
	t.Helper()
	path := filepath.Join(dir, "still")
	_, err := r.Still(path, s, o)
	requireNoError(t, err)
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	return data
}

func decodePNG(t testingT, data []byte) *image.NRGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	requireNoError(t, err)
	return img.(*image.NRGBA)
}

// newBareRenderer draws nothing but cells, so that cell (x, y) starts at pixel (10x, 21y).
func newBareRenderer() *Renderer {
	none := &protocol.Padding{Top: new(0), Right: new(0), Bottom: new(0), Left: new(0)}
	return &Renderer{Style: &protocol.ImageStyle{
		CanvasPadding: none, ContentPadding: none,
		Window: &protocol.WindowStyle{TitleBar: new(false)}, Border: &protocol.BorderStyle{Radius: new(0.0)},
	}}
}

func TestSizes(t *testing.T) {
	s := captureScene(80, 30, "", scene.View{})
	for zoom, expected := range map[float64]image.Point{1: {878, 734}, 2: {1756, 1468}, 0.33: {290, 243}} {
		if actual := decodePNG(t, renderStill(t, new(Renderer), t.TempDir(), s, Options{Format: PNG, zoom: zoom})).Rect.Size(); actual != expected {
			t.Errorf("zoom %v: got %v, expected %v", zoom, actual, expected)
		}
	}
	svg := renderStill(t, new(Renderer), t.TempDir(), s, Options{Format: SVG, zoom: 0.5})
	if !bytes.Contains(svg, []byte(`width="439" height="367" viewBox="0 0 878 734"`)) {
		t.Errorf("got %.200s", svg)
	}
	if _, err := new(Renderer).Still(filepath.Join(t.TempDir(), "x"), s, Options{Format: PNG, zoom: 1e300}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("a huge zoom gave %v", err)
	}
}

func TestEveryAttributeLooksDifferent(t *testing.T) {
	for _, format := range []Format{PNG, SVG} {
		r, seen := newBareRenderer(), map[string]string{}
		for _, prefix := range strings.Split("[0m,[1m,[2m,[3m,[1;3m,[4m,[4:2m,[4:3m,[4:4m,[4:5m,[4;58;5;1m,[7m,[8m,[9m,[53m,[31m,[41m,"+
			"[?25h,[?25h\x1b[4 q,[?25h\x1b[6 q,[?5h,]10;#123456\a,]11;#123456\a", ",") {
			data := string(renderStill(t, r, t.TempDir(), captureScene(3, 1, "\x1b"+prefix+"ag", scene.View{}), Options{Format: format, zoom: 1}))
			if other, ok := seen[data]; ok {
				t.Errorf("%s: %q looks like %q", format, prefix, other)
			}
			seen[data] = prefix
		}
	}
}

func TestLinesAndBlocksJoinAtAnyZoom(t *testing.T) {
	silver := color.NRGBA{0xc0, 0xc0, 0xc0, 0xff}
	for _, zoom := range []float64{1, 1.37, 2, 0.77} {
		for _, drawing := range []string{"─┼┬─┴\r\n\r\n", "━╋┳━━\r\n\r\n", "═╦═╤═\r\n\r\n", "█████\r\n█████\r\n█████"} {
			img := decodePNG(t, renderStill(t, newBareRenderer(), t.TempDir(), captureScene(5, 3, drawing, scene.View{}), Options{Format: PNG, zoom: zoom}))
			solid, w, h := 0, int(50*zoom), int(63*zoom)
			for y := range h {
				x := 0
				for x < w && img.NRGBAAt(x, y) == silver {
					x++
				}
				solid += x / w
			}
			if solid == 0 || (strings.HasPrefix(drawing, "█") && solid != h) {
				t.Errorf("zoom %v: %q has %d unbroken rows of %d", zoom, drawing, solid, h)
			}
		}
	}
}

func TestHistoryAndHighlights(t *testing.T) {
	view := scene.View{Full: true, Highlights: []protocol.Span{{Row: -1, Start: 1, End: 2}}}
	img := decodePNG(t, renderStill(t, newBareRenderer(), t.TempDir(), captureScene(3, 1, "1\r\n2\r\n3", view), Options{Format: PNG, zoom: 1}))
	yellow := color.NRGBA{0xff, 0xd8, 0x4d, 0xff}
	if img.Rect.Dy() != 3*21 || img.NRGBAAt(15, 30) != yellow || img.NRGBAAt(15, 10) == yellow {
		t.Errorf("size %v, highlighted cell %v", img.Rect, img.NRGBAAt(15, 30))
	}
}

func TestMissingGlyphIsABoxAndAWarning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.png")
	rendered, err := newBareRenderer().Still(path, captureScene(1, 1, "\U0010fff0", scene.View{}), Options{Format: PNG, zoom: 1})
	requireNoError(t, err)
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	if !strings.Contains(rendered.Warning, "U+10FFF0") || decodePNG(t, data).NRGBAAt(1, 10).R != 0xc0 {
		t.Errorf("warning: %q", rendered.Warning)
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const hostile = `</text><script>&"'`
	r := &Renderer{Style: &protocol.ImageStyle{Font: &protocol.FontStyle{Family: new(hostile)}}}
	data := renderStill(t, r, t.TempDir(), captureScene(60, 2, "\x1b]2;"+hostile+"\a"+hostile+"  你好 x\r\n┌─\x1b[8msecret", scene.View{}), Options{Format: SVG, zoom: 1})
	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		requireNoError(t, err)
		if chars, ok := token.(xml.CharData); ok {
			text.Write(chars)
		}
	}
	for _, expected := range []string{hostile + " - 60x2", hostile + "  你好 x", "┌─"} {
		if !strings.Contains(text.String(), expected) {
			t.Errorf("%q is not in %q", expected, text.String())
		}
	}
	// Wide characters are centred on two columns, and the next one is back on the grid.
	if bytes.Contains(data, []byte("secret")) || !bytes.Contains(data, []byte(` 229 240 260 279 289" y=`)) {
		t.Errorf("got %s", data)
	}
}

func TestExtremeStylesStillDraw(t *testing.T) {
	s, dir := captureScene(4, 2, "\x1b]2;你 title\a\x1b[4:3m╭a⣿\ue0b4\r\n你\ue0a0", scene.View{}), t.TempDir()
	length := rapid.Ptr(rapid.SampledFrom([]float64{0, 0.3, 3, 70}), true)
	size := rapid.Ptr(rapid.SampledFrom([]float64{1e-300, 0.01, 1, 90}), true)
	styles := rapid.Custom(func(t *rapid.T) *protocol.ImageStyle {
		padding := rapid.SampledFrom([]*protocol.Padding{nil, newBareRenderer().Style.CanvasPadding})
		return &protocol.ImageStyle{
			FontSize: size.Draw(t, "font"), TitleFontSize: size.Draw(t, "title"),
			CanvasPadding: padding.Draw(t, "canvas"), ContentPadding: padding.Draw(t, "content"),
			Window: &protocol.WindowStyle{TitleBar: new(rapid.Bool().Draw(t, "bar"))},
			Border: &protocol.BorderStyle{Width: length.Draw(t, "border"), Radius: length.Draw(t, "radius")},
			Shadow: &protocol.ShadowStyle{Offset: length.Draw(t, "offset"), Spread: length.Draw(t, "spread")},
		}
	})
	r := new(Renderer)
	for seed := range 200 {
		r.Style = styles.Example(seed)
		zoom := []float64{1e-300, 0.01, 0.1, 1, 1.7}[seed%5]
		decodePNG(t, renderStill(t, r, dir, s, Options{Format: PNG, zoom: zoom}))
		if svg := renderStill(t, r, dir, s, Options{Format: SVG, zoom: zoom}); bytes.Contains(svg, []byte("NaN")) {
			t.Fatalf("seed %d: %s", seed, svg)
		}
	}
}

// Each of these must come from the binary, in the cell's colour, whatever fonts are installed.
func TestSymbolsAndMosaicsTakeTheCellColor(t *testing.T) {
	symbols := []rune("⏺⏵⏸⏹⎿✻✽✢✳✔✘⚠ℹ☐☒★◐◢↵⌘⧉⬤‼①⎺⎽")
	for _, bounds := range [][2]rune{{0x1fb00, 0x1fb92}, {0x1fb94, 0x1fbca}, {0x1fbe4, 0x1fbe7}, {0x1cc21, 0x1cc2f}, {0x1cd00, 0x1cde5}, {0x1ce51, 0x1ceaf}} {
		for r := bounds[0]; r <= bounds[1]; r++ {
			symbols = append(symbols, r)
		}
	}
	s := captureScene(1, len(symbols), "\x1b[92m"+strings.Join(strings.Split(string(symbols), ""), "\r\n"), scene.View{})
	img := decodePNG(t, renderStill(t, newBareRenderer(), t.TempDir(), s, Options{Format: PNG, zoom: 2}))
	octantImages := map[string]bool{}
	for row, symbol := range symbols {
		pixels, maxGreen := img.Pix[row*42*img.Stride:][:42*img.Stride], uint8(0)
		for pixel := range slices.Chunk(pixels, 4) {
			if maxGreen = max(maxGreen, pixel[1]); pixel[0] != 0 || pixel[2] != 0 {
				t.Fatalf("%U has the pixel %v", symbol, pixel)
			}
		}
		if isEmbedded := shape.Has(string(symbol)) || glyph.HasSymbol(string(symbol)) || symbol == '⚠' || symbol == '⌘'; !isEmbedded || maxGreen < 0x70 {
			t.Errorf("%U: embedded %v, brightest green %#x", symbol, isEmbedded, maxGreen)
		}
		if symbol>>8 == 0x1cd {
			octantImages[string(pixels)] = true
		}
	}
	if len(octantImages) != 230 {
		t.Errorf("the 230 octants have %d distinct images", len(octantImages))
	}
	svg := renderStill(t, newBareRenderer(), t.TempDir(), captureScene(1, 1, "\x1b[92m⏺", scene.View{}), Options{Format: SVG, zoom: 1})
	if !regexp.MustCompile(`<use xlink:href="#\w+-10x21" fill="#00ff00"`).Match(svg) {
		t.Errorf("the symbol is not a green path in %s", svg)
	}
}

func TestDefaultColorsAreLegible(t *testing.T) {
	for color := 31; color <= 37; color++ {
		for _, attribute := range []string{"", ";7", ";40"} {
			cell := captureScene(1, 1, fmt.Sprintf("\x1b[%d%smx", color, attribute), scene.View{}).Rows[0][0]
			if ratio := scene.GetContrastRatio(cell.Fg, cell.Bg); ratio < 2.2 {
				t.Errorf("SGR %d%s has the contrast ratio %.2f", color, attribute, ratio)
			}
		}
	}
	for _, output := range []string{"\x1b[38;2;0;0;128mx", "\x1b[34;47mx", "\x1b]11;#ffffff\a\x1b[34mx"} {
		if color := captureScene(1, 1, output, scene.View{}).Rows[0][0].Fg; color.String() != "#000080" {
			t.Errorf("%q is drawn in %v", output, color)
		}
	}
}
