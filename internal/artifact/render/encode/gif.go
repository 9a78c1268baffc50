package encode

import (
	"bytes"
	"cmp"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"math/bits"
	"slices"
	"sync"
	"time"

	"tuitest.example/tui-test/protocol"
)

// MinGIFDelay is MinAPNGDelay in whole ticks.
const MinGIFDelay = 2 * gifTick

const gifTick = 10 * time.Millisecond

// The blocks and flags of GIF89a.
const (
	gifLoopForever    = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifGraphicControl = "\x21\xf9\x04"
	gifImage          = 0x2c
	gifTrailer        = 0x3b

	gifHasTransparent    = 1
	gifKeep              = 1 << 2
	gifRestoreBackground = 2 << 2
	gifLocalPalette      = 0x80
	gifEightBitColor     = 0x77 // for each primary, and for a slot in a palette
)

const maxFrameCount = 100_000

// CheckFrameCount rejects a frameCount above the limit of a GIF or a directory of frames.
func CheckFrameCount(frameCount int) error {
	if frameCount > maxFrameCount {
		return protocol.Usagef("the output would have over %d frames; lower the frame rate, raise the speed, or use MP4", maxFrameCount)
	}
	return nil
}

// GIF writes a GIF that loops. Each frame has a palette of its own, which is
// exact if the frame changes to 255 colours or fewer.
func GIF(w io.Writer, v Video) error {
	header := append(appendShorts([]byte("GIF89a"), v.Size.X, v.Size.Y), gifEightBitColor, 0, 0)
	if _, err := w.Write(append(header, gifLoopForever...)); err != nil {
		return err
	}
	frameCount := 0
	err := mapInOrder(new(sync.Pool), v.computePatches, (*gifEncoder).encodeFrame, func(frame []byte) error {
		frameCount++
		_, err := w.Write(frame)
		return cmp.Or(err, CheckFrameCount(frameCount))
	})
	if err != nil {
		return err
	}
	_, err = w.Write([]byte{gifTrailer})
	return err
}

type gifEncoder struct {
	stripPainter
	colors histogram
	lzw    lzw.Writer
	codes  bytes.Buffer
	slots  []byte
}

func (e *gifEncoder) encodeFrame(p patch) []byte {
	flags := byte(gifKeep | gifHasTransparent)
	if p.clearAfter { // a frame can clear only its own area
		flags, p.changes = gifRestoreBackground|gifHasTransparent, []image.Rectangle{p.Bounds()}
	}
	e.colors.reset()
	for strip := range e.iterateStrips(p.Image, p.changes...) {
		e.colors.add(strip.Pix)
	}
	palette, slotOf := e.colors.buildPalette()
	depth := max(2, bits.Len(uint(len(palette)-1)))

	area := getUnion(p.changes)
	out := append([]byte(gifGraphicControl), flags)
	out = append(appendShorts(out, int(p.End/gifTick-p.Start/gifTick)), transparentSlot, 0, gifImage)
	out = append(appendShorts(out, area.Min.X, area.Min.Y, area.Dx(), area.Dy()), gifLocalPalette|byte(depth-1))
	for _, c := range append(palette, make([]uint32, 1<<depth-len(palette))...) {
		out = append(out, byte(c), byte(c>>8), byte(c>>16))
	}
	out = append(out, byte(depth))
	for block := range slices.Chunk(e.compress(slotOf, depth), 255) {
		out = append(append(out, byte(len(block))), block...)
	}
	return append(out, 0)
}

// compress writes to memory, with slots that fit the depth, so it cannot fail.
func (e *gifEncoder) compress(slotOf []byte, depth int) []byte {
	e.slots = e.slots[:0]
	for _, r := range e.colors.runs {
		for range r.length {
			e.slots = append(e.slots, slotOf[r.color])
		}
	}
	e.codes.Reset()
	e.lzw.Reset(&e.codes, lzw.LSB, depth)
	_, _ = e.lzw.Write(e.slots)
	_ = e.lzw.Close()
	return e.codes.Bytes()
}

func appendShorts(dst []byte, values ...int) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(v))
	}
	return dst
}
