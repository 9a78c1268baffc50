package trafficlog

import (
	"bufio"
	"errors"
	"io"
	"os"
	"regexp"
)

// Reader reads whole lines from a file that is still being written.
type Reader struct {
	file   *os.File
	filter *regexp.Regexp
	offset int64
}

// NewReader returns a Reader of the lines of file that match filter.
func NewReader(file *os.File, filter *regexp.Regexp) *Reader {
	return &Reader{file: file, filter: filter}
}

// CopyNewLines writes the last maxLines matching lines that were added since the previous call. Zero means all.
func (r *Reader) CopyNewLines(out io.Writer, maxLines int) error {
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < r.offset { // a full log was truncated
		r.offset = 0
	}
	var lastLines [][]byte
	for lines := bufio.NewReader(io.NewSectionReader(r.file, r.offset, info.Size()-r.offset)); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		r.offset += int64(len(line))
		switch {
		case !r.filter.Match(line[:len(line)-1]):
		case maxLines > 0:
			lastLines = append(lastLines[max(len(lastLines)+1-maxLines, 0):], line)
		default:
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	for _, line := range lastLines {
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}
