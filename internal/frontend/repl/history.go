package repl

import (
	"os"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/sys/paths"
)

const maxHistoryLines = 1000

// history is the lines entered in this and earlier REPL sessions. Errors on its file are ignored,
// as the prompt works without it.
type history struct {
	path  string
	lines []string
}

func loadHistory() *history {
	dir := paths.Find().Dir
	_ = paths.MakePrivate(dir)
	h := &history{path: filepath.Join(dir, "repl-history")}
	text, _ := os.ReadFile(h.path)
	h.lines = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(h.lines) > 2*maxHistoryLines {
		h.lines = h.lines[len(h.lines)-maxHistoryLines:]
		_ = os.WriteFile(h.path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

func (h *history) add(line string) {
	if strings.TrimSpace(line) == "" || len(h.lines) > 0 && h.lines[len(h.lines)-1] == line {
		return
	}
	h.lines = append(h.lines, line)
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

// Len implements readline.IHistory.
func (h *history) Len() int { return len(h.lines) }

// At implements readline.IHistory.
func (h *history) At(i int) string { return h.lines[i] }
