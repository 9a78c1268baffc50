package encode

import (
	"encoding/binary"
	"image"
)

// yuv is a planar 4:2:0 frame in BT.709's limited range, which players assume
// for video of this size.
type yuv struct {
	pix, y, u, v []byte
	width        int
}

func newYUV(size image.Point) *yuv {
	n := size.X * size.Y
	pix := make([]byte, n*3/2)
	return &yuv{pix, pix[:n], pix[n : n*5/4], pix[n*5/4:], size.X}
}

// set converts a strip whose edges are all even.
func (f *yuv) set(strip *image.NRGBA) {
	r := strip.Rect
	for y := r.Min.Y; y < r.Max.Y; y += 2 {
		upper := strip.Pix[strip.PixOffset(r.Min.X, y):][:4*r.Dx()]
		lower := strip.Pix[strip.PixOffset(r.Min.X, y+1):][:4*r.Dx()]
		upperY, lowerY := f.y[y*f.width+r.Min.X:], f.y[(y+1)*f.width+r.Min.X:]
		chroma := y/2*f.width/2 + r.Min.X/2
		u, v := f.u[chroma:][:r.Dx()/2], f.v[chroma:][:r.Dx()/2]

		var last [2]uint64 // never an opaque block
		var b block
		for i := range u {
			// Most blocks repeat the one before.
			if pairs := [2]uint64{binary.LittleEndian.Uint64(upper[8*i:]), binary.LittleEndian.Uint64(lower[8*i:])}; pairs != last {
				last, b = pairs, convert(pairs[0], pairs[1])
			}
			binary.LittleEndian.PutUint16(upperY[2*i:], b.upper)
			binary.LittleEndian.PutUint16(lowerY[2*i:], b.lower)
			u[i], v[i] = b.u, b.v
		}
	}
}

// block is two by two pixels.
type block struct {
	upper, lower uint16
	u, v         byte
}

// convert takes two pairs of RGBA pixels. The coefficients are scaled by 65536.
func convert(upper, lower uint64) block {
	luma := func(p uint64) uint16 {
		return uint16((11966*(p&0xff) + 40254*(p>>8&0xff) + 4064*(p>>16&0xff) + 16<<16 + 1<<15) >> 16)
	}
	sum := func(shift int) int {
		return int(upper>>shift&0xff + upper>>(shift+32)&0xff + lower>>shift&0xff + lower>>(shift+32)&0xff)
	}
	r, g, b := sum(0), sum(8), sum(16)
	const middle = 128<<18 + 1<<17
	return block{
		upper: luma(upper) | luma(upper>>32)<<8,
		lower: luma(lower) | luma(lower>>32)<<8,
		u:     byte((-6596*r - 22188*g + 28784*b + middle) >> 18),
		v:     byte((28784*r - 26145*g - 2639*b + middle) >> 18),
	}
}
