package raster

import (
	"encoding/binary"
	"image"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
)

// pixel is the four bytes of an NRGBA pixel, red lowest.
type pixel uint32

func newOpaquePixel(c emulator.RGB) pixel {
	return pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | 0xff<<24
}

func load(b []byte) pixel { return pixel(binary.LittleEndian.Uint32(b)) }

func (p pixel) store(b []byte) { binary.LittleEndian.PutUint32(b, uint32(p)) }

// spread widens each channel to sixteen bits, so that one multiplication scales all four.
func (p pixel) spread() uint64 { return (uint64(p) | uint64(p)<<24) & 0x00ff00ff00ff00ff }

// gather undoes spread, ignoring the upper byte of each channel.
func gather(v uint64) pixel {
	v &= 0x00ff00ff00ff00ff
	return pixel(v | v>>24)
}

// getRowBytes returns the bytes of the pixels [x0, x1) of row y.
func getRowBytes(img *image.NRGBA, x0, x1, y int) []byte {
	return img.Pix[img.PixOffset(x0, y):][:4*(x1-x0)]
}

func fill(dst *image.NRGBA, r image.Rectangle, color pixel) {
	if r = r.Intersect(dst.Rect); r.Empty() {
		return
	}
	first := getRowBytes(dst, r.Min.X, r.Max.X, r.Min.Y)
	color.store(first)
	for n := 4; n < len(first); n *= 2 {
		copy(first[n:], first[:n])
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		copy(getRowBytes(dst, r.Min.X, r.Max.X, y), first)
	}
}

// paintMask is the inner loop of every image. It has no branch on coverage,
// which would be unpredictable.
func paintMask(dst *image.NRGBA, mask *image.Alpha, at image.Point, color pixel) {
	r := mask.Rect.Add(at).Intersect(dst.Rect)
	ink := color.spread()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		out := getRowBytes(dst, r.Min.X, r.Max.X, y)
		for i, coverage := range mask.Pix[mask.PixOffset(r.Min.X-at.X, y-at.Y):][:r.Dx()] {
			b, a := out[4*i:4*i+4:4*i+4], uint64(coverage)
			gather((ink*a + load(b).spread()*(glyph.Opaque-a)) / glyph.Opaque).store(b)
		}
	}
}

func paintColor(dst *image.NRGBA, src *image.RGBA, at image.Point) {
	r := src.Rect.Add(at).Intersect(dst.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		out, in := getRowBytes(dst, r.Min.X, r.Max.X, y), src.Pix[src.PixOffset(r.Min.X-at.X, y-at.Y):]
		for i := range out {
			out[i] = in[i] + uint8(uint(out[i])*uint(0xff-in[i|3])/0xff)
		}
	}
}

// mix interpolates from a to b by fraction. Either colour may be translucent.
func mix(a, b pixel, fraction float64) pixel {
	if fraction <= 0 {
		return a
	}
	if fraction >= 1 {
		return b
	}
	weightA, weightB := float64(a>>24)*(1-fraction), float64(b>>24)*fraction
	alpha := weightA + weightB
	if alpha < 0.5 {
		return 0
	}
	out := pixel(alpha+0.5) << 24
	for shift := 0; shift < 24; shift += 8 {
		out |= pixel((float64(a>>shift&0xff)*weightA+float64(b>>shift&0xff)*weightB)/alpha+0.5) << shift
	}
	return out
}
