package protocol

import (
	"bytes"
	"encoding/json/jsontext"
	"strconv"
)

// appendCells appends a Cells result as JSON. Reflection over every field of
// every cell would double the time of the cells command, so only the first of
// a run of cells with one style is marshaled; the others reuse its text.
func appendCells(dst []byte, cells []Cell) ([]byte, error) {
	const charKey, xKey = `,"char":`, `,"x":` // x and y are the last keys
	var runStyle Cell
	var beforeChar, afterChar []byte
	dst = append(dst, `{"cells":[`...)
	for i, cell := range cells {
		style := cell
		style.Char, style.X, style.Y = "", 0, 0
		if i == 0 || style != runStyle {
			encoded, err := Marshal(style)
			if err != nil {
				return dst, err
			}
			runStyle = style
			beforeChar, afterChar, _ = bytes.Cut(encoded[:bytes.LastIndex(encoded, []byte(xKey))], []byte(charKey+`""`))
		}
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(dst, beforeChar...), charKey...)
		dst, _ = jsontext.AppendQuote(dst, cell.Char) // the error is for invalid UTF-8, which it replaces
		dst = append(append(dst, afterChar...), xKey...)
		dst = append(strconv.AppendInt(dst, int64(cell.X), 10), `,"y":`...)
		dst = append(strconv.AppendInt(dst, int64(cell.Y), 10), '}')
	}
	return append(dst, "]}"...), nil
}
