package shellinteg

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxEcho is far more than anyone types on a line.
const maxEcho = 64 << 10

// An echo recovers a command's text from what the shell drew after its prompt. It is a fallback:
// correct for plain typing, but not for an editor that repaints.
type echo struct {
	on    bool
	drawn []byte
}

func (e *echo) start() { e.on, e.drawn = true, e.drawn[:0] }

func (e *echo) write(p []byte) {
	if e.on = e.on && len(e.drawn)+len(p) <= maxEcho; e.on {
		e.drawn = append(e.drawn, p...)
	}
}

// stop returns the text drawn since start, or nil if it was not kept.
func (e *echo) stop() *string {
	if !e.on {
		return nil
	}
	e.on = false
	var text []byte
	for _, b := range stripEscapes(e.drawn) {
		switch {
		case b == '\b':
			_, size := utf8.DecodeLastRune(text)
			text = text[:len(text)-size]
		case b >= ' ' || b == '\n' || b == '\t':
			text = append(text, b)
		}
	}
	return new(strings.TrimSpace(string(text)))
}

func stripEscapes(p []byte) []byte {
	const osc, csi, other = `\][^\a\x1b]*(\a|\x1b\\)`, `\[[ -?]*[@-~]`, `[ -/]*[0-~]`
	return regexp.MustCompile(`\x1b(`+osc+"|"+csi+"|"+other+")").ReplaceAll(p, nil)
}
