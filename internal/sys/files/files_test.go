package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "a.txt")
	if _, err := ReadText(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("reading a missing file: %v", err)
	}
	for written, expected := range map[string]string{"é\n": "é\n", "\xff\xfe\xe9\x00": "é"} {
		if err := WriteText(path, written); err != nil {
			t.Fatal(err)
		}
		if actual, err := ReadText(path); actual != expected {
			t.Errorf("read %q, %v", actual, err)
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if err := WriteText(path, "old"); err != nil {
		t.Fatal(err)
	}
	err := Replace(path, 0o666, func(*os.File) error { return os.ErrInvalid })
	entries, _ := os.ReadDir(filepath.Dir(path))
	if text, _ := ReadText(path); !errors.Is(err, os.ErrInvalid) || text != "old" || len(entries) != 1 {
		t.Errorf("got %v and %q, among %v", err, text, entries)
	}
}
