//go:build !linux && !windows

package load

// macOS reports idle time only through Mach calls, which need cgo.
func readSample() sample { return sample{} }

func isMemoryLow() bool { return false }
