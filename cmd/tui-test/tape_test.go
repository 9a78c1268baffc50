//go:build linux

package main

import (
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/testenv"
)

func TestTapeManualExamples(t *testing.T) {
	t.Parallel()
	examples := testenv.Examples(t, "tapes.md", "tape")
	cmd := exec.Command("tui-test", "tape", "run", "-")
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(examples[1]+examples[0])
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	file, err := os.Open(filepath.Join(cmd.Dir, "demo.gif"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	video, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	centiseconds := 0
	for _, delay := range video.Delay {
		centiseconds += delay
	}
	if video.Config.Width != 900 || video.Config.Height != 400 || centiseconds < 675 || len(video.Image) < 10 {
		t.Errorf("got %dx%d, %d frames, %d centiseconds", video.Config.Width, video.Config.Height, len(video.Image), centiseconds)
	}
}
