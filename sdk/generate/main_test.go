package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(testenv.Root())
	if err != nil {
		t.Fatal(err)
	}
	for path, expected := range files {
		actual, err := os.ReadFile(filepath.Join(testenv.Root(), path))
		if err != nil || strings.ReplaceAll(string(actual), "\r\n", "\n") != expected {
			t.Errorf("%s is out of date; run `make generate`", path)
		}
	}
}
