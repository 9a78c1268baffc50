package bridge

import (
	"encoding/binary"
	"strings"
	"unicode"

	"tuitest.example/tui-test/emulator"
)

// An encoded line is a series of records, with numbers in little-endian order.
// A printable ASCII byte is a cell by itself. Trailing unstyled blanks are left
// out. emulator/wasm/guest/abi/line.rs writes the same format.
const (
	// styleRecord sets the style of the cells that follow: three colours of 4 bytes,
	// Attrs, Underline, and the link's URI and ID, each after a 2-byte length.
	styleRecord = 1
	// cellRecord is a CellKind, a 1-byte length and a grapheme cluster.
	cellRecord = 2

	maxClusterBytes = 64
)

// LineEncoder encodes one row of cells.
type LineEncoder struct {
	bytes         []byte
	style         emulator.Style
	trimmedLength int
}

// NewLineEncoder returns an encoder that appends to dst.
func NewLineEncoder(dst []byte) LineEncoder { return LineEncoder{bytes: dst, trimmedLength: len(dst)} }

// SetStyle sets the style of the cells that follow.
func (e *LineEncoder) SetStyle(style emulator.Style) {
	if style.Equal(e.style) {
		return
	}
	e.style, e.bytes = style, append(e.bytes, styleRecord)
	for _, color := range [...]emulator.Color{style.Fg, style.Bg, style.UnderlineColor} {
		e.bytes = binary.LittleEndian.AppendUint32(e.bytes, uint32(color))
	}
	e.bytes = append(e.bytes, byte(style.Attrs), byte(style.Underline))
	var link emulator.Link
	if style.Link != nil {
		link = *style.Link
	}
	for _, text := range [...]string{link.URI, link.ID} {
		e.bytes = append(binary.LittleEndian.AppendUint16(e.bytes, uint16(len(text))), text...)
	}
}

// AddCell adds a cell. Empty text is a blank.
func (e *LineEncoder) AddCell(kind emulator.CellKind, text string) {
	if text == "" {
		text = " "
	} else if len(text) > maxClusterBytes {
		text = strings.ToValidUTF8(text[:maxClusterBytes], "")
	}
	if kind == emulator.Single && len(text) == 1 && isPrintableASCII(text[0]) {
		e.bytes = append(e.bytes, text[0])
	} else {
		e.bytes = append(append(e.bytes, cellRecord, byte(kind), byte(len(text))), text...)
	}
	if text != " " || kind != emulator.Single || e.style != (emulator.Style{}) {
		e.trimmedLength = len(e.bytes)
	}
}

// Finish returns dst with the line appended.
func (e *LineEncoder) Finish() []byte { return e.bytes[:e.trimmedLength] }

func isPrintableASCII(b byte) bool { return ' ' <= b && b <= '~' }

// isPlainLine reports whether every cell of an encoded line is unstyled ASCII.
func isPlainLine(line string) bool {
	for i := range len(line) {
		if !isPrintableASCII(line[i]) {
			return false
		}
	}
	return true
}

// appendDecodedCells appends exactly cols cells of an encoded line.
func appendDecodedCells(dst []emulator.Cell, line string, cols int) []emulator.Cell {
	start := len(dst)
	var style emulator.Style
	for line != "" && len(dst)-start < cols {
		switch line[0] {
		case styleRecord:
			style, line = decodeStyle(line[1:])
		case cellRecord:
			end := 3 + int(line[2])
			dst, line = append(dst, emulator.Cell{Text: line[3:end], Kind: emulator.CellKind(line[1]), Style: style}), line[end:]
		default:
			dst, line = append(dst, emulator.Cell{Text: line[:1], Style: style}), line[1:]
		}
	}
	for len(dst)-start < cols {
		dst = append(dst, emulator.Blank())
	}
	repairCells(dst[start:])
	return dst
}

func decodeStyle(record string) (style emulator.Style, rest string) {
	for _, color := range [...]*emulator.Color{&style.Fg, &style.Bg, &style.UnderlineColor} {
		*color, record = emulator.Color(binary.LittleEndian.Uint32([]byte(record[:4]))), record[4:]
	}
	style.Attrs, style.Underline, record = emulator.Attr(record[0]), emulator.Underline(record[1]), record[2:]
	var link emulator.Link
	for _, text := range [...]*string{&link.URI, &link.ID} {
		end := 2 + int(binary.LittleEndian.Uint16([]byte(record[:2])))
		*text, record = record[2:end], record[end:]
	}
	if link.URI != "" {
		style.Link = new(link)
	}
	return style, record
}

// repairCells enforces the contract's invariants, which emulators break when a
// sequence overwrites or shifts one half of a wide character.
func repairCells(cells []emulator.Cell) {
	for x := 0; x < len(cells); x++ {
		cell, isLast := &cells[x], x == len(cells)-1
		if len(cell.Text) > 1 && strings.ContainsFunc(cell.Text, unicode.IsControl) || cell.Text < " " || cell.Text == "\x7f" {
			cell.Text = "\ufffd"
		}
		switch {
		case cell.Kind == emulator.Wide && !isLast && cells[x+1].Kind == emulator.WideTail:
			x++
			cells[x].Text, cells[x].Style = "", cell.Style
		case cell.Kind == emulator.Wide && !isLast:
			cell.Kind = emulator.Single // the emulator still draws it
		case cell.Kind == emulator.Filler && isLast:
			cell.Text = " "
		case cell.Kind != emulator.Single:
			cell.Text, cell.Kind = " ", emulator.Single
		}
	}
}
