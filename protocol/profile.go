package protocol

// Timeouts are the default timeouts for each class of wait, in milliseconds.
// A nil field keeps its default.
type Timeouts struct {
	Command *int64 `json:"command,omitempty" help:"milliseconds to wait for a command to finish"`
	Exit    *int64 `json:"exit,omitempty" help:"milliseconds to wait for the program to exit"`
	Idle    *int64 `json:"idle,omitempty" help:"milliseconds to wait for the screen to stop changing"`
	Ready   *int64 `json:"ready,omitempty" help:"milliseconds to wait for a prompt"`
	Text    *int64 `json:"text,omitempty" help:"milliseconds to wait for text, a title or other state"`
}

// Profile holds the settings that a session starts with: those of
// tui-test.toml, with one profile chosen. An omitted field keeps its default.
type Profile struct {
	Scrollback         *int              `json:"scrollback,omitempty" max:"1000000" help:"rows kept beyond the screen"`
	Colors             map[string]string `json:"colors,omitempty" help:"hex colours for foreground, background, cursor and the sixteen named slots"`
	Timeouts           Timeouts          `json:"timeouts,omitzero" help:"default timeouts"`
	AbsenceWindow      *int64            `json:"absence_window,omitempty" max:"60000" help:"milliseconds after an input for which an absence check observes a periodic or opaque program; 500 by default"`
	Redact             []string          `json:"redact,omitempty" help:"values to mask in replies, images and recordings"`
	RedactPatterns     []string          `json:"redact_patterns,omitempty" help:"regular expressions to mask in replies, images and recordings"`
	SelectedStyle      *TextStyle        `json:"selected_style,omitempty" help:"the style of a selected line, which is otherwise inferred"`
	FocusedStyle       *TextStyle        `json:"focused_style,omitempty" help:"the style of the focused pane's border or title, which is otherwise inferred"`
	Recording          Recording         `json:"recording,omitzero" help:"the automatic recording, and the appearance of images"`
	Trace              Trace             `json:"trace,omitzero" help:"when and where traces are saved"`
	ScreenHistoryLimit *int              `json:"screen_history_limit,omitempty" max:"50" help:"recent screens kept for failure reports, 0 to 50"`
}

// Recording configures a session's automatic recording.
type Recording struct {
	Directory string      `json:"directory,omitempty" help:"where automatic recordings are kept"`
	Mode      string      `json:"mode,omitempty" help:"always (the default), on-failure or disabled"`
	Format    string      `json:"format,omitempty" help:"cast (asciicast v2, the default) or cast3"`
	MaxBytes  int64       `json:"max_bytes,omitempty" help:"size at which a recording is truncated"`
	Style     *ImageStyle `json:"style,omitempty" help:"the appearance of screenshots and videos"`
}

// Trace configures the saving of traces.
type Trace struct {
	Mode      string `json:"mode,omitempty" help:"off (the default), on or on-failure"`
	Directory string `json:"directory,omitempty" help:"where traces are saved"`
}
