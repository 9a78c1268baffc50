package wasm

import (
	"encoding/binary"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
)

// The layout of a cell in ghostty-web's API. It begins with a 32-bit code point.
const (
	ghosttyCellSize  = 16
	foregroundOffset = 4
	backgroundOffset = 7
	flagsOffset      = 10
	widthOffset      = 11
	hasLinkOffset    = 12
	markCountOffset  = 14
)

// The API reports every colour as RGB. The default and indexed colours are set to
// these improbable values, so that they can be told from true colours.
const (
	defaultColorMarker = 0x01fd02
	indexMarkerBase    = 0x02fe00
)

func getIndexMarker(index int) uint32 { return indexMarkerBase | uint32(index) }

func decodeGhosttyColor(rgb []byte) emulator.Color {
	switch value := uint32(rgb[0])<<16 | uint32(rgb[1])<<8 | uint32(rgb[2]); {
	case value == defaultColorMarker:
		return 0
	case value&^0xff == indexMarkerBase:
		return emulator.Indexed(rgb[2])
	}
	return emulator.TrueColor(emulator.RGB{R: rgb[0], G: rgb[1], B: rgb[2]})
}

func decodeGhosttyStyle(cell []byte) emulator.Style {
	style := emulator.Style{Fg: decodeGhosttyColor(cell[foregroundOffset:]), Bg: decodeGhosttyColor(cell[backgroundOffset:])}
	const underlineBit = 2
	if cell[flagsOffset]&(1<<underlineBit) != 0 {
		style.Underline = emulator.UnderlineSingle
	}
	for bit, attr := range [...]emulator.Attr{
		emulator.Bold, emulator.Italic, underlineBit: 0, emulator.Strike, emulator.Inverse, emulator.Hidden, emulator.Blink, emulator.Dim,
	} {
		if cell[flagsOffset]&(1<<bit) != 0 {
			style.Attrs |= attr
		}
	}
	return style
}

func (c *ghosttyCore) AppendLine(dst []byte, y int) (line []byte, isWrapped bool) {
	cells := c.readCells(y)
	if c.err != nil {
		return dst, false
	}
	encoder := bridge.NewLineEncoder(dst)
	var previousStyle []byte
	kind := emulator.Single
	for x := range c.cols {
		cell := cells[x*ghosttyCellSize:][:ghosttyCellSize]
		if rawStyle := cell[foregroundOffset:markCountOffset]; cell[hasLinkOffset] != 0 || string(rawStyle) != string(previousStyle) {
			style := decodeGhosttyStyle(cell)
			if cell[hasLinkOffset] != 0 {
				style.Link = c.readLink(x, y)
			}
			encoder.SetStyle(style)
			previousStyle = rawStyle
		}
		switch width := cell[widthOffset]; {
		case width == 1:
			kind = emulator.Single
		case width == 2:
			kind = emulator.Wide
		case kind == emulator.Wide:
			kind = emulator.WideTail
		default:
			kind = emulator.Filler
		}
		switch codePoint := rune(binary.LittleEndian.Uint32(cell)); {
		case cell[markCountOffset] > 0:
			encoder.AddCell(kind, c.readCluster(x, y))
		case codePoint == 0:
			encoder.AddCell(kind, "")
		default:
			encoder.AddCell(kind, string(codePoint))
		}
	}
	return encoder.Finish(), c.isWrapped(y)
}

// readCells returns a copy of row y, as later calls may move the module's memory.
func (c *ghosttyCore) readCells(y int) []byte {
	rowSize := c.cols * ghosttyCellSize
	if y < 0 {
		c.reserveBuffer(&c.cells, rowSize)
		c.call("ghostty_terminal_get_scrollback_line", c.terminal, uint32(c.historyLength+y), c.cells.address, uint32(c.cols))
		c.historyRow = append(c.historyRow[:0], c.viewMemory(c.cells.address, rowSize)...)
		return c.historyRow
	}
	if len(c.viewport) == 0 {
		c.reserveBuffer(&c.cells, c.rows*rowSize)
		c.call("ghostty_render_state_get_viewport", c.terminal, c.cells.address, uint32(c.rows*c.cols))
		c.viewport = append(c.viewport, c.viewMemory(c.cells.address, c.rows*rowSize)...)
	}
	return c.viewport[y*rowSize:][:rowSize]
}

// readCellData calls the function for the screen or for the history, which
// writes up to capacity elements of elementSize bytes, and returns those bytes.
func (c *ghosttyCore) readCellData(screenFunction, historyFunction string, x, y, capacity, elementSize int) []byte {
	function := screenFunction
	if y < 0 {
		function, y = historyFunction, c.historyLength+y
	}
	c.reserveBuffer(&c.text, capacity*elementSize)
	count := int32(c.call(function, c.terminal, uint32(y), uint32(x), c.text.address, uint32(capacity)))
	return c.viewMemory(c.text.address, int(max(count, 0))*elementSize)
}

func (c *ghosttyCore) readCluster(x, y int) string {
	const maxCodePoints = 32
	var cluster []rune
	data := c.readCellData("ghostty_render_state_get_grapheme", "ghostty_terminal_get_scrollback_grapheme", x, y, maxCodePoints, 4)
	for ; len(data) > 0; data = data[4:] {
		cluster = append(cluster, rune(binary.LittleEndian.Uint32(data)))
	}
	return string(cluster)
}

func (c *ghosttyCore) readLink(x, y int) *emulator.Link {
	const maxURIBytes = 32 << 10
	uri := c.readCellData("ghostty_terminal_get_hyperlink_uri", "ghostty_terminal_get_scrollback_hyperlink_uri", x, y, maxURIBytes, 1)
	if len(uri) == 0 {
		return nil
	}
	return &emulator.Link{URI: string(uri)}
}
