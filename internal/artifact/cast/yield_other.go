//go:build !linux

package cast

func yieldCore() {}
