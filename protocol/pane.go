package protocol

import (
	"cmp"
	"fmt"
	"strings"
)

// Operations on panes and lines.
var (
	GetPanes = declare[None, PaneList](Spec{Name: "get.panes", Group: GroupInspect, ReadOnly: true,
		Help: "The panes that the screen's borders form"})
	ExpectPane = declare[PaneArgs, AssertionResult](Spec{Name: "expect.pane", Group: GroupExpect, Timeout: TimeoutText,
		Help: "A pane exists, or has the focus"})
	ExpectLines = declare[LinesArgs, AssertionResult](Spec{Name: "expect.lines", Group: GroupExpect, Timeout: TimeoutText,
		Help: "Each non-blank line of the screen or a pane contains its pattern"})
)

// PaneScope limits an operation to a pane or a line, which is found again on each screen.
type PaneScope struct {
	Pane     string `json:"pane,omitempty" min:"1" conflicts:"full" help:"only this pane: part of its title, a /regex/ or its index"`
	Focused  bool   `json:"focused,omitempty" conflicts:"full" help:"only the focused pane"`
	Border   bool   `json:"border,omitempty" help:"include the pane's border, with its title and footer"`
	Line     *int   `json:"line,omitempty" min:"-65535" max:"65535" conflicts:"full" help:"only this line, from 0; -1 is the last with text"`
	Selected bool   `json:"selected,omitempty" conflicts:"full" help:"only the selected line"`
}

// Pane is a box on the screen, or an area between dividers.
type Pane struct {
	Border       string `json:"border"`  // light, heavy, double, rounded, ascii or divider
	Covered      bool   `json:"covered"` // a popup hides part of it
	Focused      bool   `json:"focused"`
	Footer       string `json:"footer"`
	Index        int    `json:"index"`
	Region       Region `json:"region"`        // of its content
	SelectedLine *int   `json:"selected_line"` // nil unless exactly one line is set apart
	Title        string `json:"title"`
}

// PaneList lists panes from top to bottom, then from left to right.
type PaneList struct {
	Value []Pane `json:"value"`
}

// FormatText implements TextFormatter.
func (l PaneList) FormatText() string {
	lines := make([]string, len(l.Value))
	for index, p := range l.Value {
		lines[index] = fmt.Sprintf("%d %q at %d,%d,%d,%d, %s", p.Index, p.Title, p.Region.X, p.Region.Y, p.Region.W, p.Region.H, p.Border)
		if p.Footer != "" {
			lines[index] += fmt.Sprintf(", footer %q", p.Footer)
		}
		if p.Focused {
			lines[index] += ", focused"
		}
		if p.SelectedLine != nil {
			lines[index] += fmt.Sprintf(", line %d selected", *p.SelectedLine)
		}
		if p.Covered {
			lines[index] += ", covered"
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "the screen has no panes")
}

// PaneArgs is a pane that must, or must not, exist or have the focus.
type PaneArgs struct {
	Title   string `json:"title" arg:"required" min:"1" help:"part of its title, a /regex/ or its index"`
	Focused bool   `json:"focused" help:"it must have the focus"`
	Not     bool   `json:"not" help:"it must be absent or, with --focused, another pane must have the focus"`
	Hold
	Wait
}

// LinesArgs is a pattern for each non-blank line.
type LinesArgs struct {
	Patterns []string `json:"patterns" arg:"optional" help:"text that each line must contain, in order; with none, all lines must be blank"`
	Regex    bool     `json:"regex" help:"the patterns are regular expressions"`
	Word     bool     `json:"word" help:"a match may not start or end inside a word"`
	RegionOptions
	Hold
	Wait
}
