//go:build !linux

package reaper

// Prestart does nothing: only Linux has subreapers.
func Prestart() {}
