package utf8x

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

// IsASCII reports whether text has no byte above 127.
func IsASCII(text string) bool {
	p := unsafe.Slice(unsafe.StringData(text), len(text)) // only read, and it may be megabytes
	for order := binary.LittleEndian; len(p) >= 32; p = p[32:] {
		if (order.Uint64(p)|order.Uint64(p[8:])|order.Uint64(p[16:])|order.Uint64(p[24:]))&0x8080808080808080 != 0 {
			return false
		}
	}
	for _, b := range p {
		if b >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
