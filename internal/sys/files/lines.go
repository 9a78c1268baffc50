package files

import (
	"bufio"
	"bytes"
)

// NewLineSplitter is bufio.ScanLines without its rescan of a partial line, which
// takes quadratic time on a long line that arrives in small reads.
func NewLineSplitter() bufio.SplitFunc {
	scannedBytes := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[scannedBytes:], '\n') < 0 {
			scannedBytes = len(data)
			return 0, nil, nil
		}
		scannedBytes = 0
		return bufio.ScanLines(data, atEOF)
	}
}
