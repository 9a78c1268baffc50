package cast

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// Copy writes the complete lines of the recording at path, which may still be
// growing or may have been truncated by a crash.
func Copy(dst io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(io.LimitReader(f, info.Size()), 1<<20)
	out := bufio.NewWriterSize(dst, 1<<20)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if err == nil {
			_, err = out.Write(line)
		}
		if err != nil {
			return err
		}
	}
}
