package protocol

// Operations for the steps of a JSON script that have no equivalent operation.
// They use JavaScript regexes and the script format's key names.
var (
	ScriptCapture = declare[Capture, CaptureResult](Spec{Name: "script.snapshot", Group: GroupInspect, WireOnly: true, ReadOnly: true,
		Help: "Return the screen in a JSON script's golden format, once the program has reacted"})
	ScriptText = declare[ScriptTextArgs, AssertionResult](Spec{Name: "script.text", Group: GroupWait, WireOnly: true, Timeout: TimeoutText,
		Help: "Until a script's text snapshot contains a literal or matches a JavaScript regex"})
	ScriptStable = declare[ScriptStableArgs, None](Spec{Name: "script.stable", Group: GroupWait, WireOnly: true, Timeout: TimeoutIdle,
		Help: "Until the screen's text, ignoring colours, has not changed for a duration"})
)

// Capture holds the options for converting a screen to text.
type Capture struct {
	Kind          string     `json:"kind,omitempty" need:"snapshot" enum:"text,ansi,view,view_ansi,grid" help:"the snapshot's format"`
	Scope         string     `json:"scope,omitempty" enum:"visible,buffer" help:"the screen only, or with the scrollback"`
	TrimRight     *bool      `json:"trimRight,omitempty" help:"drop blanks at the end of each row; the default unless the kind has escapes"`
	TrimBottom    *bool      `json:"trimBottom,omitempty" help:"drop empty rows at the end; the default"`
	MaxLines      int        `json:"maxLines,omitempty" min:"1" help:"keep only the first rows"`
	TailLines     int        `json:"tailLines,omitempty" min:"1" help:"keep only the last rows"`
	LineNumbers   *bool      `json:"lineNumbers,omitempty" help:"number a view's rows; the default"`
	IncludeStyles bool       `json:"includeStyles,omitempty" help:"list a grid's styles"`
	Mask          []MaskRule `json:"mask,omitempty" help:"rules that mask nondeterministic text"`
}

// MaskRule replaces whatever matches a JavaScript regex.
type MaskRule struct {
	Regex          string  `json:"regex" need:"*" help:"a JavaScript regex"`
	Flags          string  `json:"flags,omitempty" help:"its flags"`
	Replacement    *string `json:"replacement,omitempty" help:"the literal replacement text"`
	PreserveLength bool    `json:"preserveLength,omitempty" help:"make the replacement as long as the match"`
}

// Or returns the replacement, or a default if the rule has none.
func (r MaskRule) Or(text string) string {
	if r.Replacement != nil {
		return *r.Replacement
	}
	return text
}

// CaptureResult is a screen as text.
type CaptureResult struct {
	Hash string     `json:"hash"`
	Kind string     `json:"kind"`
	Meta ScreenMeta `json:"meta"`
	Text string     `json:"text"`
}

// ScreenMeta is a screen apart from its cells, in the order of a grid's keys.
type ScreenMeta struct {
	Cols       int    `json:"cols"`
	Rows       int    `json:"rows"`
	BufferType string `json:"bufferType"` // normal or alternate
	CursorX    int    `json:"cursorX"`
	CursorY    int    `json:"cursorY"`
	ViewportY  int    `json:"viewportY"` // rows of scrollback
}

// ScriptTextArgs is a literal and a regex, of which either may match.
type ScriptTextArgs struct {
	Text  string `json:"text" help:"a literal"`
	Regex string `json:"regex" help:"a JavaScript regex"`
	Scope string `json:"scope" enum:"visible,buffer" help:"the screen only, or with the scrollback"`
	Once  bool   `json:"once" help:"check only once, after the program has reacted"`
	Wait
}

// ScriptStableArgs is the duration for which the text must not change.
type ScriptStableArgs struct {
	Quiet int64 `json:"quiet" help:"milliseconds without a change"`
	Wait
}
