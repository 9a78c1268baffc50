package protocol

// Operations that send the program input.
var (
	Type = declare[TypeArgs, InputResult](Spec{Name: "type", Group: GroupInput,
		Help: "Type text, key by key, without Enter"})
	Submit = declare[TypeArgs, InputResult](Spec{Name: "submit", Group: GroupInput,
		Help: "Type text, then press Enter"})
	Exec = declare[ExecArgs, ExecResult](Spec{Name: "exec", Group: GroupInput, Timeout: TimeoutCommand,
		Help: "Run a command at the prompt, wait for it, and print its output"})
	Paste = declare[PasteArgs, InputResult](Spec{Name: "paste", Group: GroupInput,
		Help: "Paste text, bracketed if the program enabled that mode"})
	Write = declare[WriteArgs, InputResult](Spec{Name: "write", Group: GroupInput,
		Help: "Write bytes to the terminal unchanged"})

	KeyPress = declare[KeyArgs, InputResult](Spec{Name: "key.press", Alias: "press", Group: GroupInput,
		Help: "Press and release keys, such as Enter, Ctrl+C or F5"})
	KeyDown = declare[KeyArgs, InputResult](Spec{Name: "key.down", Group: GroupInput,
		Help: "Press keys without releasing them"})
	KeyRepeat = declare[KeyArgs, InputResult](Spec{Name: "key.repeat", Group: GroupInput,
		Help: "Repeat keys, as when they are held"})
	KeyUp = declare[KeyArgs, InputResult](Spec{Name: "key.up", Group: GroupInput,
		Help: "Release keys"})
	Focus = declare[FocusArgs, InputResult](Spec{Name: "focus", Group: GroupInput,
		Help: "Tell the program that the terminal gained or lost focus"})

	SetClipboard = declare[ClipboardText, None](Spec{Name: "clipboard.set", Group: GroupInput, WireOnly: true,
		Help: "Set the session's clipboard, which the program can read with OSC 52"})

	Resize = declare[ResizeArgs, None](Spec{Name: "resize", Group: GroupInput,
		Help: "Change the terminal's size"})
	Signal = declare[SignalArgs, None](Spec{Name: "signal", Group: GroupInput,
		Help: "Send a signal: INT to the foreground job, any other to the child"})
	Kill = declare[None, None](Spec{Name: "kill", Group: GroupInput,
		Help: "Kill the child; its screen stays readable"})
)

// TextSource selects an alternative to the positional text argument.
type TextSource struct {
	Stdin  bool   `json:"-" flag:"stdin" conflicts:"file" help:"read the text from standard input"`
	File   string `json:"-" flag:"file" help:"read the text from a file"`
	Bytes  []byte `json:"bytes" flag:"-" help:"instead of text that is not UTF-8, its bytes in base64"`
	Secret bool   `json:"secret" help:"keep the text out of replies, recordings, logs and errors"`
}

// GetText returns the bytes if there are any, and otherwise text.
func (s *TextSource) GetText(text string) string {
	if s.Bytes != nil {
		return string(s.Bytes)
	}
	return text
}

// TextProvider is arguments that hold text for the program.
type TextProvider interface {
	TextArgs() (*string, *TextSource)
}

// TypingOptions sets the time between keys.
type TypingOptions struct {
	Delay *int64 `json:"delay" max:"60000" help:"milliseconds between keys, instead of the default delays"`
}

// TypeArgs is text to type.
type TypeArgs struct {
	Text        string `json:"text" arg:"optional" help:"the text"`
	EmptyPrompt bool   `json:"empty_prompt,omitzero" help:"fail if a shell's prompt already holds text, as exec does"`
	TextSource
	TypingOptions
}

// TextArgs implements TextProvider.
func (a *TypeArgs) TextArgs() (*string, *TextSource) { return &a.Text, &a.TextSource }

// PasteArgs is text to paste.
type PasteArgs struct {
	Text string `json:"text" arg:"optional" help:"the text"`
	TextSource
}

// TextArgs implements TextProvider.
func (a *PasteArgs) TextArgs() (*string, *TextSource) { return &a.Text, &a.TextSource }

// WriteArgs is bytes to write.
type WriteArgs struct {
	Data string `json:"data" arg:"optional" help:"the bytes; escapes are not interpreted"`
	TextSource
}

// TextArgs implements TextProvider.
func (a *WriteArgs) TextArgs() (*string, *TextSource) { return &a.Data, &a.TextSource }

// ExecArgs is a command to run.
type ExecArgs struct {
	Command string `json:"command" arg:"required" help:"the command line"`
	Check   bool   `json:"check" help:"fail unless the command exits with 0"`
	TypingOptions
	Filter
	Wait
}

// ExecResult is a command's exit code and output.
type ExecResult struct {
	ExitCode *int `json:"exit_code"`
	OmittedCounts
	Output string `json:"output"`
	Warnings
}

// FormatText implements TextFormatter.
func (e ExecResult) FormatText() string { return e.Output }

// KeyArgs is keys to send.
type KeyArgs struct {
	Keys []string `json:"keys" arg:"verbatim" help:"key names, characters or combinations; a word is typed"`
	TypingOptions
}

// FocusArgs specifies whether focus was gained or lost.
type FocusArgs struct {
	Direction string `json:"direction" arg:"required" enum:"in,out" help:"gained or lost"`
}

// InputResult is the result of input.
type InputResult struct {
	Sent *bool `json:"sent,omitempty"` // false when the program had exited, or had not enabled this kind of input
	Warnings
}

// FormatText implements TextFormatter.
func (InputResult) FormatText() string { return "" }

// ClipboardText is the new content of the clipboard.
type ClipboardText struct {
	Text string `json:"text" help:"the text"`
}

// ResizeArgs is a new size.
type ResizeArgs struct {
	Cols int `json:"cols" arg:"required" min:"1" max:"2000" help:"width in cells"`
	Rows int `json:"rows" arg:"required" min:"1" max:"1000" help:"height in cells"`
}

// SignalArgs names a signal.
type SignalArgs struct {
	Name string `json:"name" arg:"required" enum:"INT,TERM,KILL,QUIT,HUP,USR1,USR2,STOP,CONT" prefix:"SIG" help:"the signal"`
}
