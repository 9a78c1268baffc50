//go:build !linux

package warmup

func mapHeap() {}
