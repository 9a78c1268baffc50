// Package golden writes screens in the formats of JSON scripts, and compares
// text with the plain files that scripts and browser flows keep.
package golden

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// session is the session name in a view's header. It is constant, so that a view can be a golden file.
const session = "00000000-0000-0000-0000-000000000000"

// Screen is the source of a snapshot.
type Screen interface {
	Meta() protocol.ScreenMeta
	Rows(Layout) []string
	// StyleRuns has an entry for each visible row.
	StyleRuns() [][]StyleRun
}

// Layout says which rows to capture, and how.
type Layout struct{ History, Escapes, TrimRight bool }

type grid struct {
	protocol.ScreenMeta
	Lines     []string     `json:"lines"`
	StyleRuns [][]StyleRun `json:"styleRuns,omitempty"`
}

// Format is a checked Capture.
type Format struct {
	protocol.Capture
	masks jstext.Masks
}

// NewFormat refuses options that contradict each other.
func NewFormat(c protocol.Capture) (f Format, err error) {
	switch {
	case c.MaxLines > 0 && c.TailLines > 0:
		return f, protocol.Usagef("maxLines and tailLines cannot be used together")
	case c.Kind == "grid" && len(c.Mask) > 0:
		return f, protocol.Usagef("a grid cannot be masked; use the kind text or ansi")
	}
	c.Kind, c.Scope = cmp.Or(c.Kind, "text"), cmp.Or(c.Scope, "visible")
	f.Capture = c
	f.masks, err = jstext.CompileMasks(c.Mask)
	return f, err
}

// Text returns the snapshot that waits search.
func Text(s Screen, scope string) string {
	return strings.Join(trimBottom(s.Rows(Layout{History: scope == "buffer", TrimRight: true}), false), "\n")
}

func isEnabled(option *bool, byDefault bool) bool { return *cmp.Or(option, &byDefault) }

// Take makes a snapshot.
func (f Format) Take(s Screen) (taken protocol.CaptureResult, err error) {
	taken.Kind, taken.Meta = f.Kind, s.Meta()
	escapes := strings.HasSuffix(f.Kind, "ansi")
	rows := s.Rows(Layout{History: f.Scope == "buffer" && f.Kind != "grid", Escapes: escapes, TrimRight: isEnabled(f.TrimRight, !escapes)})
	if f.Kind == "grid" {
		g := grid{ScreenMeta: taken.Meta, Lines: rows}
		if f.IncludeStyles {
			g.StyleRuns = s.StyleRuns()
		}
		taken.Text, taken.Hash = jsonfile.Indented(g), jstext.Hash(jsonfile.Compact(g))
		return taken, nil
	}
	if isEnabled(f.TrimBottom, true) {
		rows = trimBottom(rows, escapes)
	}
	if f.MaxLines > 0 {
		rows = rows[:min(f.MaxLines, len(rows))]
	} else if f.TailLines > 0 {
		rows = rows[max(len(rows)-f.TailLines, 0):]
	}
	for i := range rows {
		if rows[i], err = f.masks.Apply(rows[i], getReplacement); err != nil {
			return taken, err
		}
	}
	taken.Text = strings.Join(rows, "\n")
	if taken.Hash = jstext.Hash(taken.Text); strings.HasPrefix(f.Kind, "view") {
		taken.Text = f.formatView(taken, rows)
	}
	return taken, nil
}

func trimBottom(rows []string, includesBlanks bool) []string {
	for len(rows) > 0 {
		if last := rows[len(rows)-1]; last != "" && (!includesBlanks || strings.TrimSpace(last) != "") {
			break
		}
		rows = rows[:len(rows)-1]
	}
	return rows
}

func getReplacement(rule protocol.MaskRule, match string) string {
	if !rule.PreserveLength {
		return rule.Or("<masked>")
	}
	first := []rune(strings.TrimSpace(rule.Or("")) + "█")[0]
	return strings.Repeat(string(first), jstext.Len(match))
}

func (f Format) formatView(taken protocol.CaptureResult, rows []string) string {
	var text strings.Builder
	m := taken.Meta
	fmt.Fprintf(&text, "session=%s scope=%s size=%dx%d buffer=%s cursor=%d,%d hash=%s",
		session, f.Scope, m.Cols, m.Rows, m.BufferType, m.CursorX+1, m.CursorY+1, taken.Hash)
	digits := max(2, len(strconv.Itoa(len(rows))))
	for i, row := range rows {
		if text.WriteByte('\n'); isEnabled(f.LineNumbers, true) {
			fmt.Fprintf(&text, "%0*d│ ", digits, i+1)
		}
		text.WriteString(row)
	}
	return text.String()
}
