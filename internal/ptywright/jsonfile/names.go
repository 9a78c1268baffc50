package jsonfile

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsModule reports whether path has the extension of a TypeScript or JavaScript module.
func IsModule(path string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"}, strings.ToLower(filepath.Ext(path)))
}

// MayBeScript reports whether a file is of a kind that can hold a script.
func MayBeScript(path string) bool {
	return IsModule(path) || strings.EqualFold(filepath.Ext(path), ".json")
}
