package monitor

import (
	"bytes"
	"io"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/muesli/cancelreader"

	"tuitest.example/tui-test/protocol"
)

const readSize = 32 << 10

// Console is the user's own terminal.
type Console struct{ in, out *os.File }

// FindConsole returns nil unless both streams are a terminal.
func FindConsole(in io.Reader, out io.Writer) *Console {
	inFile, _ := in.(*os.File)
	outFile, _ := out.(*os.File)
	if inFile == nil || outFile == nil || !term.IsTerminal(inFile.Fd()) || !term.IsTerminal(outFile.Fd()) {
		return nil
	}
	return &Console{inFile, outFile}
}

// Size is the console's own size.
func (c *Console) Size() protocol.Size {
	cols, rows, err := term.GetSize(c.out.Fd())
	if err != nil || cols == 0 || rows == 0 { // as on a serial line
		cols, rows = 80, 24
	}
	return protocol.Size{Cols: cols, Rows: rows}
}

// GetAvailableSize returns the size of the screen that fits inside the border.
func (c *Console) GetAvailableSize() protocol.Size {
	size := c.Size()
	return protocol.Size{Cols: max(size.Cols-2, 1), Rows: max(size.Rows-2, 1)}
}

// enterRawMode puts the console in raw mode and reads it, until release. The channel is closed if
// the console hangs up.
func (c *Console) enterRawMode() (typed <-chan []byte, release func(), err error) {
	reader, err := cancelreader.NewReader(c.in)
	if err != nil {
		return nil, nil, err
	}
	before, err := term.MakeRaw(c.in.Fd())
	if err != nil {
		_ = reader.Close()
		return nil, nil, err
	}
	restoreOutput := c.enableSequences()
	reads := make(chan []byte)
	go func() {
		defer close(reads)
		for buf := make([]byte, readSize); ; {
			n, err := reader.Read(buf)
			if err != nil {
				return
			}
			reads <- bytes.Clone(buf[:n])
		}
	}()
	return reads, func() { // a console that has hung up cannot be restored, and need not be
		for open := reader.Cancel(); open; {
			_, open = <-reads
		}
		_ = reader.Close()
		restoreOutput()
		_ = term.Restore(c.in.Fd(), before)
	}, nil
}
