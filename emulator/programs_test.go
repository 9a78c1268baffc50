package emulator_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each NAME.raw is what a program wrote to an 80x30 terminal while keys were
// pressed. NAME.txt is tmux's capture-pane after the same bytes; for tmux itself,
// which draws with side margins that it cannot show, after the same keys.
func TestRealPrograms(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		for _, name := range strings.Fields("vim less htop tmux nano fzf bubbletea textual ink") {
			t.Run(name, func(t *testing.T) {
				if name == "tmux" && isBackend(t, "alacritty", "rio") {
					t.Skip("the recording uses left and right margins, which this emulator lacks")
				}
				screen, got := b.newFedEmulator(80, 30, readRecording(t, name+".raw")).Snapshot(), ""
				for y := range 30 {
					got += strings.TrimRight(string(screen.AppendText(nil, y)), " ") + "\n"
				}
				requireEqual(t, got, readRecording(t, name+".txt"))
			})
		}
	})
}

func readRecording(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "programs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
