package raster

import "image"

// paintBackdrop puts an image of the canvas's size behind whatever is not opaque in dst.
func paintBackdrop(dst, backdrop *image.NRGBA) {
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		row := getRowBytes(dst, dst.Rect.Min.X, dst.Rect.Max.X, y)
		for x := dst.Rect.Min.X; len(row) > 0; x, row = x+1, row[4:] {
			if front := load(row); front>>24 != 0xff {
				// A video's size may have been rounded up past the image's.
				offset := backdrop.PixOffset(min(x, backdrop.Rect.Max.X-1), min(y, backdrop.Rect.Max.Y-1))
				mix(load(backdrop.Pix[offset:]), front|0xff<<24, float64(front>>24)/0xff).store(row)
			}
		}
	}
}
