// Package transcript keeps a program's latest output and turns parts of it
// into text. Keeping costs one copy; the work of making text is done only for
// the parts that someone asks for.
package transcript

// Limit is how many bytes of output a Buffer holds.
const Limit = 8 << 20

const (
	blockSize = 32 << 10
	blocks    = Limit/blockSize + 1 // the extra one is being overwritten
)

// Buffer holds the end of a stream. Offsets count from the stream's start.
// The zero value is empty.
type Buffer struct {
	ring [blocks]*[blockSize]byte
	end  int64
	// oldestState is the state at getOldestOffset. It is updated as blocks are overwritten.
	oldestState sequenceState
}

// End is the offset of the next byte.
func (b *Buffer) End() int64 { return b.end }

// Append adds output.
func (b *Buffer) Append(p []byte) {
	for len(p) > 0 {
		block := &b.ring[b.end/blockSize%blocks]
		if *block == nil {
			*block = new([blockSize]byte)
		} else if b.end%blockSize == 0 {
			b.oldestState = b.oldestState.advance((*block)[:])
		}
		n := copy((*block)[b.end%blockSize:], p)
		p, b.end = p[n:], b.end+int64(n)
	}
}

// getOldestOffset returns the start of the oldest block that is intact.
func (b *Buffer) getOldestOffset() int64 {
	return max((b.end+blockSize-1)/blockSize-blocks, 0) * blockSize
}

// getPart returns the bytes at from, up to the offset to or the end of their block.
func (b *Buffer) getPart(from, to int64) []byte {
	part := b.ring[from/blockSize%blocks][from%blockSize:]
	return part[:min(int64(len(part)), to-from)]
}

// Slice copies the bytes between two offsets. If the first are no longer held,
// it starts outside any escape sequence, and counts the bytes before that as lost.
func (b *Buffer) Slice(from, to int64) (data []byte, lost int64) {
	if from < b.end-Limit {
		lost = b.FindBoundary(from, to) - from
	}
	data = make([]byte, 0, to-from-lost)
	for from += lost; from < to; {
		part := b.getPart(from, to)
		data, from = append(data, part...), from+int64(len(part))
	}
	return data, lost
}
