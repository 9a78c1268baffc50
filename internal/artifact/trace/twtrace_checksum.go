package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// verifyChecksums compares every member with its entry in COMMITTED.
func verifyChecksums(members fs.FS) error {
	var commit struct{ Checksums map[string]string }
	if err := decodeMember(members, commitName, &commit); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(commit.Checksums)) {
		// Other names are skipped, as they could point outside the trace.
		if !slices.Contains(listTermwrightMembers(), name) {
			continue
		}
		actual, err := hashMember(members, name)
		if err != nil {
			return err
		}
		if expected := commit.Checksums[name]; !strings.EqualFold(actual, expected) {
			return fmt.Errorf("%s is corrupt or was edited: its SHA-256 checksum is %s, but %s has %.64q", name, actual, commitName, expected)
		}
	}
	for _, name := range listTermwrightMembers() {
		if _, listed := commit.Checksums[name]; !listed && hasMember(members, name) {
			return fmt.Errorf("%s has no checksum in %s", name, commitName)
		}
	}
	return nil
}

func hashMember(members fs.FS, name string) (string, error) {
	member, err := openMember(members, name)
	if err != nil {
		return "", err
	}
	defer member.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, member); err != nil {
		return "", fmt.Errorf("%s is corrupt: %w", name, err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
