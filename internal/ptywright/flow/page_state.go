package flow

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
)

const maxCells = 10_000

// pageState is the content of the terminal's root element, as page.js captures it.
type pageState struct {
	Cols, Rows string
	Entries    []entry
	Text       string // the root's, if it has no rows
	HTML, Raw  string // normalised, and as it is
}

// entry is a row, or a wide block of rows.
type entry struct {
	Cols, Kind string
	Row        *part
	Entries    []entry
}

type part struct {
	Text  string
	Cells int
	Parts []part
}

func (p *part) String() string {
	var text strings.Builder
	text.WriteString(strings.ReplaceAll(p.Text, "\u00a0", " "))
	for _, inner := range p.Parts {
		text.WriteString(inner.String())
	}
	return text.String() + strings.Repeat(" ", max(min(p.Cells, maxCells)-displaywidth.String(text.String()), 0))
}

func collectRows(entries []entry) (rows []string) {
	for _, e := range entries {
		if e.Row != nil {
			rows = append(rows, e.Row.String())
		}
		rows = append(rows, collectRows(e.Entries)...)
	}
	return rows
}

// getText returns the terminal's text, before any mask.
func (s *pageState) getText() string {
	return cmp.Or(strings.Join(collectRows(s.Entries), "\n"), (&part{Text: s.Text}).String())
}

func trimRight(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

func normalizeText(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = trimRight(lines[i])
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func defaultToUnknown(value string) string { return cmp.Or(value, "unknown") }

func formatLayout(entries []entry, indent string) string {
	var text strings.Builder
	for _, e := range entries {
		if e.Row != nil {
			fmt.Fprintf(&text, "\n%srow cols=%s text=%s", indent, defaultToUnknown(e.Cols), jsonfile.Compact(trimRight(e.Row.String())))
		} else {
			fmt.Fprintf(&text, "\n%[1]swide-block kind=%[2]s cols=%[3]s%[4]s\n%[1]send-wide-block",
				indent, jsonfile.Compact(defaultToUnknown(e.Kind)), defaultToUnknown(e.Cols), formatLayout(e.Entries, indent+"  "))
		}
	}
	return text.String()
}

// buildFrame returns the snapshots' texts.
func (s *pageState) buildFrame(masks jstext.Masks) (f Frame, err error) {
	layout := fmt.Sprintf("# terminal-layout v1 cols=%s rows=%s%s", defaultToUnknown(s.Cols), defaultToUnknown(s.Rows), formatLayout(s.Entries, ""))
	var errs [3]error
	f.TerminalText, errs[0] = masks.Apply(s.getText(), maskText)
	f.DOM, errs[1] = masks.Apply(s.HTML, maskHTML)
	f.Layout, errs[2] = masks.Apply(layout, maskText)
	f.TerminalText = normalizeText(f.TerminalText)
	f.TerminalHash, f.DOMHash = jstext.Hash(f.TerminalText), jstext.Hash(f.DOM)
	return f, cmp.Or(errs[:]...)
}
