package snapshot

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

// maxName leaves room for the extension in the 255 bytes that file systems allow.
const maxName = 250

// Path returns the file for a snapshot's name, which is always directly in
// dir/__snapshots__.
func Path(dir, name string) (string, error) {
	switch {
	case name == "":
		return "", errors.New("the snapshot needs a name")
	case len(name) > maxName:
		return "", fmt.Errorf("the snapshot's name is %d bytes long; the limit is %d", len(name), maxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", fmt.Errorf("the snapshot's name %q has a control character; use printable text", name)
	}
	file := strings.Map(func(c rune) rune {
		if strings.ContainsRune(` /\<>:"'|?*`, c) {
			return '-'
		}
		return c
	}, name)
	return filepath.Join(dir, "__snapshots__", file+".snap"), nil
}
