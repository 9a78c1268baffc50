package cast

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"tuitest.example/tui-test/internal/sys/files"
)

// At Options.MaxBytes a file keeps its head and its tail, whose sizes are
// MaxBytes divided by these.
const (
	headDivisor = 16
	tailDivisor = 4
)

// The labels of the markers that replace missing output.
const (
	cutLabel = "tui-test: output was cut here to keep the recording within its cap"
	gapLabel = "tui-test: output was lost here because the disk was slow or full"
)

// file is the recording on disk. Only the writer's goroutine uses it.
type file struct {
	path      string
	handle    *os.File
	maxBytes  int64
	encoder   encoder
	committed position // the end of what is on disk
	head      position // where a cut starts
	tail      *checkpoint
	wasCut    bool
	skipLabel string // while output is being skipped, the marker that says why
}

// position is the end of a line.
type position struct {
	offset int64
	time   time.Duration // of the event on that line
}

// checkpoint is a position from which the file plays without the preceding
// output, once screen has been repainted.
type checkpoint struct {
	position
	screen []byte
}

func createFile(options Options) (*file, error) {
	header, err := encodeHeader(options)
	if err != nil {
		return nil, err
	}
	f := &file{path: options.Path, maxBytes: options.MaxBytes, encoder: encoder{out: append(header, '\n'), relative: options.V3}}
	if f.handle, err = files.CreatePrivate(options.Path); err != nil {
		return nil, err
	}
	if err := f.commit(); err != nil {
		return nil, errors.Join(err, f.handle.Close())
	}
	f.head = f.committed
	return f, nil
}

func encodeHeader(options Options) ([]byte, error) {
	header := map[string]any{"version": 2, "timestamp": options.Start.Unix(), "env": options.Env}
	if options.V3 {
		header["version"], header["term"] = 3, map[string]any{"cols": options.Cols, "rows": options.Rows, "type": options.Env["TERM"]}
	} else {
		header["width"], header["height"] = options.Cols, options.Rows
	}
	return json.Marshal(header, json.Deterministic(true))
}

func formatSize(cols, rows int) []byte { return fmt.Appendf(nil, "%dx%d", cols, rows) }

// getEnd returns the end of the file after the next commit.
func (f *file) getEnd() position {
	return position{f.committed.offset + int64(len(f.encoder.out)), f.encoder.lastTime}
}

func (f *file) needsScreen() bool {
	return f.skipLabel != "" || f.maxBytes > 0 && f.tail == nil && f.committed.offset > f.maxBytes-f.maxBytes/tailDivisor
}

// writeBatch calls yield after each large event, once that is on disk.
func (f *file) writeBatch(b batch, yield func()) error {
	data := b.data
	for index, event := range b.events {
		err, isLast := f.addEvent(event, data[:event.size]), index == len(b.events)-1
		if err == nil && (isLast || event.size >= maxMergedBytes) {
			if err = f.commit(); !isLast {
				yield()
			}
		}
		if err != nil {
			f.rollBack()
			return fmt.Errorf("recording: %w", err)
		}
		data = data[event.size:]
	}
	return nil
}

func (f *file) addEvent(event queuedEvent, data []byte) error {
	previousEnd := f.getEnd()
	switch isScreen := event.code == codeScreen || event.code == codeGap; {
	case isScreen && f.skipLabel == cutLabel:
		f.skipLabel, f.encoder.partial, f.encoder.lastTime = "", nil, event.time
		f.tail = &checkpoint{f.getEnd(), bytes.Clone(data)}
		return f.cutMiddle(0)
	case isScreen && (f.skipLabel != "" || event.code == codeGap):
		f.skipLabel = ""
		f.encoder.appendRepaint(event.time, gapLabel, data)
	case isScreen:
		f.tail = &checkpoint{previousEnd, bytes.Clone(data)}
	case f.skipLabel == "":
		f.encoder.appendEvent(event.time, event.code, data)
	}
	end := f.getEnd()
	addedBytes := int(end.offset - previousEnd.offset)
	switch {
	case f.maxBytes == 0 || f.skipLabel != "":
	case end.offset <= f.maxBytes/headDivisor && !f.wasCut:
		f.head = end
	case end.offset <= f.maxBytes:
	case f.tail != nil && end.offset-f.tail.offset <= f.maxBytes/2:
		return f.cutMiddle(addedBytes)
	default:
		f.encoder.out, f.encoder.lastTime, f.skipLabel = f.encoder.out[:len(f.encoder.out)-addedBytes], previousEnd.time, cutLabel
	}
	return nil
}

func (f *file) commit() error {
	_, err := f.handle.WriteAt(f.encoder.out, f.committed.offset)
	if err == nil {
		f.committed = f.getEnd()
	}
	f.encoder.out = f.encoder.out[:0]
	return err
}

// rollBack truncates the file to its last complete line, after a failed write.
func (f *file) rollBack() {
	f.skipLabel, f.tail, f.encoder.lastTime = gapLabel, nil, f.committed.time
	if f.head.offset > f.committed.offset {
		f.head = f.committed
	}
	_ = f.handle.Truncate(f.committed.offset) // the write's error is the one to report
}

// cutMiddle replaces the file with its head and tail; a reader of the old file
// can finish. The last excessBytes of pending output would take the old file
// past maxBytes, so they go only to the new one.
func (f *file) cutMiddle(excessBytes int) (err error) {
	fittingBytes := len(f.encoder.out) - excessBytes
	excess := f.encoder.out[fittingBytes:]
	f.encoder.out = f.encoder.out[:fittingBytes]
	if err := f.commit(); err != nil {
		return err
	}
	replacement, err := files.CreatePrivate(f.path + ".tmp")
	if err != nil {
		return err
	}
	splice := encoder{relative: f.encoder.relative, lastTime: f.head.time}
	splice.appendRepaint(f.tail.time, cutLabel, f.tail.screen)
	size, err := io.Copy(replacement, io.MultiReader(
		io.NewSectionReader(f.handle, 0, f.head.offset),
		bytes.NewReader(splice.out),
		io.NewSectionReader(f.handle, f.tail.offset, f.committed.offset-f.tail.offset),
		bytes.NewReader(excess),
	))
	// Windows renames only closed files, so both are closed and one reopened.
	if err = errors.Join(err, replacement.Close(), f.handle.Close()); err == nil {
		err = os.Rename(replacement.Name(), f.path)
	}
	if err == nil {
		f.committed.offset, f.tail, f.wasCut = size, nil, true
	} else {
		_ = os.Remove(replacement.Name())
	}
	var reopenErr error
	f.handle, reopenErr = os.OpenFile(f.path, os.O_RDWR, 0)
	return errors.Join(err, reopenErr)
}
