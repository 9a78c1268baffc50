package encode

import (
	"encoding/binary"
	"image"
	"os"
	"time"
)

// MinAPNGDelay is the shortest frame that browsers respect; they slow shorter ones to 100 ms.
const MinAPNGDelay = 11 * time.Millisecond

// APNG's dispose and blend operations.
const (
	disposeNone = 0
	blendSource = 0
	blendOver   = 1
)

// APNG writes an animated PNG that loops.
func APNG(file *os.File, v Video) error {
	// The frame count comes before the frames, and is filled in at the end.
	start := func(frames int) []byte {
		return appendChunk(encodePNGHeader(v.Size), "acTL", encodeBigEndian(frames, 0))
	}
	if _, err := file.Write(start(0)); err != nil {
		return err
	}
	frames := 0
	err := mapInOrder(&deflaters, v.computePatches, func(d *deflater, p patch) []byte { return d.encodeAPNGFrame(p, v.Transparent) }, func(chunks []byte) error {
		frames++
		_, err := file.Write(chunks)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := file.Write(appendChunk(nil, "IEND")); err != nil {
		return err
	}
	_, err = file.WriteAt(start(frames), 0)
	return err
}

func (d *deflater) encodeAPNGFrame(p patch, transparent bool) []byte {
	area, blend := getUnion(p.changes), byte(blendOver)
	if transparent || len(p.changes) == 1 { // translucent pixels must replace the canvas, not blend with it
		p.changes, blend = []image.Rectangle{area}, blendSource
	}
	b := d.compress(p.Image, p.changes...)

	// Control and data chunks share one sequence, except the first frame's data.
	control := encodeBigEndian(max(0, 2*p.index-1), area.Dx(), area.Dy(), area.Min.X, area.Min.Y)
	control = binary.BigEndian.AppendUint16(control, uint16(p.End.Milliseconds()-p.Start.Milliseconds()))
	control = binary.BigEndian.AppendUint16(control, 1000)
	chunks := appendChunk(nil, "fcTL", control, []byte{disposeNone, blend})
	if p.index == 0 {
		return appendChunk(chunks, "IDAT", []byte(zlibHeader), b.data, encodeZlibTrailer(b.sum))
	}
	return appendChunk(chunks, "fdAT", encodeBigEndian(2*p.index), []byte(zlibHeader), b.data, encodeZlibTrailer(b.sum))
}
