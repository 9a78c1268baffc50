package charm

import (
	"encoding/hex"
	"image/color"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
)

// appendLine encodes x/vt's cells. It can leave half of a wide character, or a
// character of no width, in a cell; those are blanks.
func appendLine(dst []byte, line uv.Line) []byte {
	encoder := bridge.NewLineEncoder(dst)
	for x := 0; x < len(line); x++ {
		cell := &line[x]
		encoder.SetStyle(convertStyle(cell))
		switch {
		case cell.Width == 1:
			encoder.AddCell(emulator.Single, cell.Content)
		case cell.Width == 2 && (x+1 == len(line) || line[x+1].Width == 0):
			encoder.AddCell(emulator.Wide, cell.Content)
			encoder.AddCell(emulator.WideTail, "")
			x++
		default:
			encoder.AddCell(emulator.Single, "")
		}
	}
	return encoder.Finish()
}

func convertStyle(cell *uv.Cell) emulator.Style {
	from := &cell.Style
	s := emulator.Style{
		Fg: convertColor(from.Fg), Bg: convertColor(from.Bg), UnderlineColor: convertColor(from.UnderlineColor),
		Underline: min(emulator.Underline(from.Underline), emulator.UnderlineDashed),
	}
	// In the order of x/vt's bits, which have two speeds of blinking.
	for i, attr := range [...]emulator.Attr{
		emulator.Bold, emulator.Dim, emulator.Italic, emulator.Blink, emulator.Blink,
		emulator.Inverse, emulator.Hidden, emulator.Strike,
	} {
		if from.Attrs&(1<<i) != 0 {
			s.Attrs |= attr
		}
	}
	if cell.Link.URL != "" {
		s.Link = &emulator.Link{URI: decodeLinkText(cell.Link.URL), ID: decodeLinkText(cell.Link.Params)}
	}
	return s
}

func convertColor(c color.Color) emulator.Color {
	switch c := c.(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return emulator.Indexed(uint8(c))
	case ansi.IndexedColor:
		return emulator.Indexed(uint8(c))
	}
	r, g, b, _ := c.RGBA()
	return emulator.TrueColor(emulator.RGB{R: uint8(r >> 8), G: uint8(g >> 8), B: uint8(b >> 8)})
}

// encodeLinkText makes a link's URI or ID safe for x/vt, which splits at every semicolon.
func encodeLinkText(text string) string { return hex.EncodeToString([]byte(text)) }

func decodeLinkText(encoded string) string {
	text, _ := hex.DecodeString(encoded) // from encodeLinkText
	return string(text)
}
