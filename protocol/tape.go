package protocol

import (
	"fmt"
	"strings"
)

// Operations on VHS tapes.
var (
	TapeRun = declare[TapeRunArgs, TapeResult](Spec{Name: "tape.run", Group: GroupRecord, Local: true,
		Help: "Run a VHS tape in a private shell, and write its videos"})
	TapeCheck = declare[TapeArgs, TapeResult](Spec{Name: "tape.check", Group: GroupRecord, Local: true,
		Help: "Validate a VHS tape without starting or writing anything"})
)

// TapeArgs selects a tape.
type TapeArgs struct {
	File   string   `json:"file" arg:"required" min:"1" help:"the tape, or - for standard input"`
	Output []string `json:"output" flag:"output,o" min:"1" help:"write this file in place of the tape's videos"`
}

// TapeRunArgs selects a tape, and how its delays are spent.
type TapeRunArgs struct {
	TapeArgs
	RealTime bool `json:"real_time" help:"wait for the whole of every delay, even while the program is idle"`
}

// TapeResult describes what a tape wrote or, after a check, would write.
type TapeResult struct {
	Geometry TapeGeometry  `json:"geometry"`
	Output   string        `json:"output"`            // the path of the first output
	Outputs  []TapeOutput  `json:"outputs,omitempty"` // all of them, unless that is a single GIF
	Shell    string        `json:"shell"`
	Warnings []TapeMessage `json:"warnings"`
}

// FormatSummary returns the lines of plain output. verb says what was done to each output.
func (r *TapeResult) FormatSummary(verb string) string {
	outputs := r.Outputs
	if outputs == nil {
		outputs = []TapeOutput{{Format: "gif", Path: r.Output}}
	}
	var lines []string
	for _, output := range outputs {
		lines = append(lines, fmt.Sprintf("%s %s: %s", verb, strings.ToUpper(output.Format), output.Path))
	}
	size := r.Geometry
	lines = append(lines, "Shell: "+r.Shell,
		fmt.Sprintf("Terminal: %d columns x %d rows; %s: %d x %d pixels", size.Columns, size.Rows, strings.ToUpper(outputs[0].Format), size.Width, size.Height))
	for _, warning := range r.Warnings {
		lines = append(lines, "Warning: "+warning.String())
	}
	return strings.Join(lines, "\n")
}

// TapeGeometry is the size of the terminal in cells, and of the images in pixels.
type TapeGeometry struct {
	Columns int `json:"columns"`
	Height  int `json:"height"`
	Rows    int `json:"rows"`
	Width   int `json:"width"`
}

// TapeOutput is one file, or one directory of frames.
type TapeOutput struct {
	Format string `json:"format"` // gif, apng, mp4, webm, png, frames or text
	Path   string `json:"path"`
}

// TapeMessage is a warning or an error about a tape.
type TapeMessage struct {
	Kind     string        `json:"kind"`
	Location *TapeLocation `json:"location"`
	Message  string        `json:"message"`
}

func (m TapeMessage) String() string {
	if m.Location == nil {
		return m.Message
	}
	text := fmt.Sprintf("%v: %s", m.Location, m.Message)
	if source := m.Location.IncludedFrom; source != nil {
		firstLine, rest, _ := strings.Cut(text, "\n")
		return strings.TrimSuffix(fmt.Sprintf("%s (included from %v)\n%s", firstLine, source, rest), "\n")
	}
	return text
}

// TapeLocation is a position in a tape. Lines and columns count characters from 1.
type TapeLocation struct {
	Column       int           `json:"column"`
	IncludedFrom *TapeLocation `json:"included_from"` // the Source command, if any
	Line         int           `json:"line"`
	Path         string        `json:"path"`
}

func (l *TapeLocation) String() string { return fmt.Sprintf("%s:%d:%d", l.Path, l.Line, l.Column) }
