package protocol

import (
	"fmt"
	"slices"
	"strings"
)

// Look serves `text --since`, `--show` and the MCP tools.
var Look = declare[LookArgs, Changes](Spec{Name: "look", Group: GroupInspect, Timeout: TimeoutText, WireOnly: true, ReadOnly: true,
	Help: "Return the changes since a revision, optionally after the program has settled"})

// SinceLast means the revision that the previous Look call with this value returned.
const SinceLast = "last"

// The values of LookArgs.Show.
const (
	ShowChanges = "changes"
	ShowScreen  = "screen"
	ShowNone    = "none"
)

// The values of LookArgs.Format.
const (
	FormatBrief  = "brief"
	FormatPlain  = "plain"
	FormatStyles = "styles"
	FormatANSI   = "ansi"
)

// LookArgs holds the caller's last revision and the format of the reply.
type LookArgs struct {
	Since         string `json:"since" help:"the revision that the caller has seen, or last; if absent, the whole screen is returned"`
	OutputSince   string `json:"output_since" help:"the revision up to which the caller has received command output, if later than since"`
	Show          string `json:"show" default:"changes" enum:"changes,screen,none" help:"which rows to return"`
	Settle        bool   `json:"settle" help:"first wait until the program settles; a timeout is not an error"`
	RequireChange bool   `json:"news,omitempty" help:"with settle, a program whose activity is unknown is not settled until its screen differs from since"`
	Format        string `json:"format" default:"brief" enum:"brief,plain,styles,ansi" help:"tag distinguishing styles (brief), none (plain) or all (styles), or use escape sequences (ansi)"`
	MaskOptions
	Filter
	Wait
}

// Changes is the difference between a session's current state and an earlier revision.
type Changes struct {
	// Above is text that scrolled past between the two revisions.
	Above   string         `json:"above,omitempty"`
	Busy    bool           `json:"busy,omitempty"` // the program had not settled at the timeout
	Command *CommandResult `json:"command,omitempty"`
	Cursor  Cursor         `json:"cursor"`
	Exited  *int           `json:"exited"`
	Nodes   []string       `json:"nodes,omitempty"` // lines of the tree; + is added, ~ changed and - removed
	Program Program        `json:"program"`
	ScreenDelta
	Revision string `json:"revision"`
	Size     Size   `json:"size"`
	Warnings
}

// CommandResult is a shell command that has ended, with the output not yet reported.
type CommandResult struct {
	ExitCode *int `json:"exit_code"`
	OmittedCounts
	Output string `json:"output"`
}

// ScreenDelta turns one screen into another: first by moving rows, then by replacing some.
type ScreenDelta struct {
	Moved *RowShift `json:"moved,omitempty"`
	Runs  []Rows    `json:"rows,omitempty"`
	Whole bool      `json:"whole,omitempty"` // it starts from a blank screen
}

// RowShift says that the rows from First to Last show what was By rows further down.
type RowShift struct {
	By    int `json:"by"`
	First int `json:"first"`
	Last  int `json:"last"`
}

// Rows is a run of adjacent rows with identical text.
type Rows struct {
	First int    `json:"first"`
	Last  int    `json:"last"`
	Text  string `json:"text"`
}

// Lines formats the changes, with each row prefixed by its index.
func (r ScreenDelta) Lines() []string { return r.formatRows(false) }

// formatRows writes "3|text". That would read as a column if the rows or the
// adjacent text are a table, so then it writes "«row 3»text".
func (r ScreenDelta) formatRows(besideTable bool) (lines []string) {
	format := "%s|%s"
	if besideTable || slices.ContainsFunc(r.Runs, func(run Rows) bool { return hasPipeColumns(run.Text) }) {
		format = "«row %s»%s"
	}
	if r.Whole {
		lines = append(lines, "screen:")
	}
	if m := r.Moved; m != nil {
		direction := "up"
		if m.By < 0 {
			direction = "down"
		}
		lines = append(lines, fmt.Sprintf("rows %d-%d moved %s %d", m.First+m.By, m.Last+m.By, direction, max(m.By, -m.By)))
	}
	for _, run := range r.Runs {
		number := fmt.Sprint(run.First)
		if run.First != run.Last {
			number += fmt.Sprint("-", run.Last)
		}
		lines = append(lines, fmt.Sprintf(format, number, run.Text))
	}
	return lines
}

// hasPipeColumns reports whether a line of text has "|" after a leading number,
// or attached to the end of a field, as in "1 | a" and "a|b".
func hasPipeColumns(text string) bool {
	for line := range strings.Lines(text) {
		field, _, found := strings.Cut(line, "|")
		if found && strings.TrimSpace(field) != "" && (strings.Trim(field, " -0123456789") == "" || !strings.HasSuffix(field, " ")) {
			return true
		}
	}
	return false
}

// Lines formats the exit code, then the output.
func (r *CommandResult) Lines() []string {
	lines := []string{"exit code unknown"}
	if r.ExitCode != nil {
		lines[0] = fmt.Sprint("exit code ", *r.ExitCode)
	}
	if hasPipeColumns(r.Output) {
		lines = append(lines, "output:") // so that "1|a" is not read as row 1
	}
	if r.Output != "" {
		lines = append(lines, r.Output)
	}
	return lines
}

// Status is the program, the cursor and the revision in one line.
func (c Changes) Status() string {
	activity := c.Program.Activity.Describe()
	switch {
	case c.Exited != nil:
		activity = fmt.Sprint("exited with ", *c.Exited)
	case c.Busy && c.Program.Activity == Running:
		activity = "still running"
	}
	cursor := "hidden"
	if c.Cursor.Visible {
		cursor = fmt.Sprintf("x=%d y=%d", c.Cursor.X, c.Cursor.Y)
	}
	return fmt.Sprintf("[%s %s; %dx%d; cursor %s; rev %s]", c.Program.Name, activity, c.Size.Cols, c.Size.Rows, cursor, c.Revision)
}

// FormatText implements TextFormatter.
func (c Changes) FormatText() string {
	var lines []string
	if c.Command != nil {
		lines = c.Command.Lines()
	}
	if c.Above != "" {
		lines = append(lines, "scrolled past:", c.Above)
	}
	if lines = append(lines, c.formatRows(slices.ContainsFunc(lines, hasPipeColumns))...); c.Nodes != nil {
		lines = append(append(lines, "tree:"), c.Nodes...)
	}
	return strings.Join(append(lines, c.Status()), "\n")
}

// LookAfterWaitTimeoutMS is the timeout of a Look call that follows a wait. It is short
// because the awaited condition already holds, and a running server never settles.
const LookAfterWaitTimeoutMS = 250
