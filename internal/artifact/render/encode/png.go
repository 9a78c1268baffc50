package encode

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"tuitest.example/tui-test/internal/artifact/render/raster"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	zlibHeader   = "\x78\x01"
	finalBlock   = "\x03\x00" // an empty deflate block that ends the stream
	deflateLevel = 4
	bandPixels   = 128 << 10 // how much of a still image one worker takes at a time
)

// PNG writes a still image. Its bands are compressed in parallel.
func PNG(w io.Writer, p *raster.Image) error {
	all := p.Bounds()
	if _, err := w.Write(encodePNGHeader(all.Size())); err != nil {
		return err
	}
	height := max(1, bandPixels/all.Dx())
	bands := func(yield func(image.Rectangle) bool) {
		for y := 0; y < all.Max.Y && yield(image.Rect(0, y, all.Max.X, y+height).Intersect(all)); {
			y += height
		}
	}
	sum, header := uint32(1), []byte(zlibHeader)
	err := mapInOrder(&deflaters, bands, func(d *deflater, area image.Rectangle) band { return d.compress(p, area) }, func(b band) error {
		_, err := w.Write(appendChunk(nil, "IDAT", header, b.data))
		sum, header = joinAdler(sum, b.sum, b.size), nil
		return err
	})
	if err != nil {
		return err
	}
	_, err = w.Write(appendChunk(appendChunk(nil, "IDAT", encodeZlibTrailer(sum)), "IEND"))
	return err
}

// band is some rows of an image as deflate blocks, which more may follow.
type band struct {
	data []byte
	size int    // before compression
	sum  uint32 // Adler-32
}

// deflaters pools compressors, each of which allocates megabytes.
var deflaters sync.Pool

type deflater struct {
	stripPainter
	flate *flate.Writer
}

// compress leaves rows unfiltered: text repeats exactly, and filters hide that from deflate.
// Writes to memory, at a valid level, cannot fail.
func (d *deflater) compress(p *raster.Image, areas ...image.Rectangle) band {
	var out bytes.Buffer
	if d.flate == nil {
		d.flate, _ = flate.NewWriter(&out, deflateLevel)
	} else {
		d.flate.Reset(&out)
	}
	sum, size, noFilter := adler32.New(), 0, []byte{0}
	w := io.MultiWriter(d.flate, sum)
	for strip := range d.iterateStrips(p, areas...) {
		for row := range slices.Chunk(strip.Pix, strip.Stride) {
			_, _ = w.Write(noFilter)
			_, _ = w.Write(row)
			size += 1 + len(row)
		}
	}
	_ = d.flate.Flush()
	return band{out.Bytes(), size, sum.Sum32()}
}

// joinAdler returns the Adler-32 (RFC 1950) of two pieces, given the second's length.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	low := (carried + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length%modulus)) % modulus
	return uint32(high<<16 | low)
}

func encodeZlibTrailer(sum uint32) []byte {
	return binary.BigEndian.AppendUint32([]byte(finalBlock), sum)
}

func encodePNGHeader(size image.Point) []byte {
	const bitDepth, colorTypeRGBA = 8, 6
	return appendChunk([]byte(pngSignature), "IHDR", encodeBigEndian(size.X, size.Y), []byte{bitDepth, colorTypeRGBA, 0, 0, 0})
}

func appendChunk(dst []byte, name string, parts ...[]byte) []byte {
	start := len(dst)
	dst = append(append(dst, 0, 0, 0, 0), name...)
	for _, part := range parts {
		dst = append(dst, part...)
	}
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-8))
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start+4:]))
}

func encodeBigEndian(values ...int) []byte {
	var b []byte
	for _, v := range values {
		b = binary.BigEndian.AppendUint32(b, uint32(v))
	}
	return b
}
