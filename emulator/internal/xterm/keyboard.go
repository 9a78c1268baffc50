package xterm

import "slices"

// OtherKeys is the number of modifyOtherKeys among XTMODKEYS's resources.
const OtherKeys = 4

// KittyStack is one screen's stack of kitty keyboard flags.
type KittyStack struct {
	Flags uint8
	below []uint8
}

const (
	kittyDepth    = 32
	allKittyFlags = 31
)

// Push handles CSI > flags u. A full stack loses its oldest entry.
func (k *KittyStack) Push(flags int) {
	k.below = pushBounded(k.below, k.Flags, kittyDepth)
	k.Flags = uint8(flags & allKittyFlags)
}

// Pop handles CSI < n u.
func (k *KittyStack) Pop(n int) {
	if n > len(k.below) {
		*k = KittyStack{}
		return
	}
	kept := len(k.below) - n
	k.Flags, k.below = k.below[kept], k.below[:kept]
}

// Change handles CSI = flags ; how u.
func (k *KittyStack) Change(flags, how int) {
	switch bits := uint8(flags & allKittyFlags); how {
	case 1:
		k.Flags = bits
	case 2:
		k.Flags |= bits
	case 3:
		k.Flags &^= bits
	}
}

func pushBounded[T any](stack []T, top T, depth int) []T {
	if len(stack) == depth {
		stack = slices.Delete(stack, 0, 1)
	}
	return append(stack, top)
}
