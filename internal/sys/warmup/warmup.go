// Package warmup takes in two steps the stack and heap that the start of other
// packages would take in a hundred, which saves a command-line call a twentieth of
// its time. It changes nothing else.
//
// It must import next to nothing. Go starts ready packages in order of path, so
// this one then comes before "unicode", which all the costly ones wait for.
package warmup

func init() {
	_ = growStack(0)
	mapHeap()
}

// growStack has a large frame, and needs to do nothing with it. Growing a stack
// walks every frame on it, which costs least while there are few.
//
//go:noinline
func growStack(i int) byte {
	var frame [24 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
