package encode

import (
	"encoding/binary"
	"math"
)

const (
	transparentSlot = 0
	paletteSize     = 256
	cacheBits       = 12
)

// histogram holds an image as runs of numbered colours, and counts each colour.
// A colour is red, green, blue and alpha from the lowest byte up. Number 0 is
// the transparent one.
type histogram struct {
	runs   []run
	colors []uint32
	counts []int

	numbers map[uint32]uint32
	cache   [1 << cacheBits]struct{ color, number uint32 } // in front of numbers; zero is a true entry
}

type run struct{ color, length uint32 }

func (h *histogram) reset() {
	h.runs, h.colors, h.counts = h.runs[:0], append(h.colors[:0], 0), append(h.counts[:0], 0)
	h.numbers = map[uint32]uint32{}
	clear(h.cache[:])
}

// add appends RGBA pixels.
func (h *histogram) add(pix []byte) {
	for len(pix) >= 4 {
		color, n := binary.LittleEndian.Uint32(pix), 4
		for twice := uint64(color) * (1<<32 + 1); n+8 <= len(pix) && binary.LittleEndian.Uint64(pix[n:]) == twice; {
			n += 8
		}
		if n+4 <= len(pix) && binary.LittleEndian.Uint32(pix[n:]) == color {
			n += 4
		}
		entry := &h.cache[color*0x9e3779b1>>(32-cacheBits)]
		if entry.color != color {
			entry.color, entry.number = color, h.getColorIndex(color)
		}
		h.counts[entry.number] += n / 4
		h.runs = append(h.runs, run{entry.number, uint32(n / 4)})
		pix = pix[n:]
	}
}

func (h *histogram) getColorIndex(color uint32) uint32 {
	if color>>24 < 0x80 { // GIF has no translucency
		return 0
	}
	number, seen := h.numbers[color]
	if !seen {
		number = uint32(len(h.colors))
		h.numbers[color], h.colors, h.counts = number, append(h.colors, color), append(h.counts, 0)
	}
	return number
}

// buildPalette chooses the palette, and the slot for each numbered colour. It repeatedly adds the
// colour with the largest weighted error, so backgrounds and solid text stay exact and only
// antialiased edges change.
func (h *histogram) buildPalette() (buildPalette []uint32, slotOf []byte) {
	slotOf = make([]byte, len(h.colors))
	if len(h.colors) <= paletteSize {
		for i := range slotOf {
			slotOf[i] = byte(i)
		}
		return h.colors, slotOf
	}

	type candidate struct{ r, g, b, distance, count int32 }
	candidates := make([]candidate, len(h.colors))
	for i, c := range h.colors {
		candidates[i] = candidate{int32(c & 0xff), int32(c >> 8 & 0xff), int32(c >> 16 & 0xff), math.MaxInt32, int32(h.counts[i])}
	}
	candidates[transparentSlot].distance = 0
	buildPalette = append(make([]uint32, 0, paletteSize), 0)
	for next := 1; len(buildPalette) < paletteSize; {
		chosen, slot, worst := candidates[next], byte(len(buildPalette)), int64(0)
		buildPalette = append(buildPalette, h.colors[next])
		for i := range candidates {
			c := &candidates[i]
			r, g, b := c.r-chosen.r, c.g-chosen.g, c.b-chosen.b
			if distance := 3*r*r + 4*g*g + 2*b*b; distance < c.distance {
				c.distance, slotOf[i] = distance, slot
			}
			if weightedError := int64(c.distance) * int64(c.count); weightedError > worst {
				next, worst = i, weightedError
			}
		}
	}
	return buildPalette, slotOf
}
