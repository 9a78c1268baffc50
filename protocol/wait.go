package protocol

// Operations that wait for something to happen.
var (
	WaitCommand = declare[Wait, None](Spec{Name: "wait.command", Group: GroupWait, Timeout: TimeoutCommand,
		Help: "Until the submitted command has finished"})
	WaitInput = declare[Wait, SettleResult](Spec{Name: "wait.input", Group: GroupWait, Timeout: TimeoutText,
		Help: "Until the program has reacted to the last input"})
	WaitIdle = declare[IdleArgs, None](Spec{Name: "wait.idle", Group: GroupWait, Timeout: TimeoutIdle,
		Help: "Until the screen has not changed for 250 ms"})
	WaitExit = declare[Wait, None](Spec{Name: "wait.exit", Group: GroupWait, Timeout: TimeoutExit,
		Help: "Until the child has exited"})
	WaitReady = declare[Wait, None](Spec{Name: "wait.ready", Group: GroupWait, Timeout: TimeoutReady,
		Help: "Until the shell shows a prompt"})
	WaitText = declare[ExpectTextArgs, AssertionResult](Spec{Name: "wait.text", Group: GroupWait, Timeout: TimeoutText,
		Help: "Until text is on the screen; the same as expect text"})
	WaitQuery = declare[ExpectQueryArgs, AssertionResult](Spec{Name: "wait.query", Group: GroupWait, Local: true, Timeout: TimeoutText,
		Help: "Like wait text, with a JSON query"})
	WaitTitle = declare[TitleArgs, AssertionResult](Spec{Name: "wait.title", Group: GroupWait, Timeout: TimeoutText,
		Help: "Until the window title matches"})
	WaitBell = declare[Wait, None](Spec{Name: "wait.bell", Group: GroupWait, Timeout: TimeoutText,
		Help: "Until a bell has rung since the last input"})
	WaitClipboard = declare[ClipboardArgs, AssertionResult](Spec{Name: "wait.clipboard", Group: GroupWait, Timeout: TimeoutText,
		Help: "Until the clipboard contains some text, or has changed"})
)

// SettleResult holds the evidence that the program has reacted.
type SettleResult struct {
	Evidence Evidence `json:"evidence"`
	// Idle means that no process has a timer or any other pending work, however far off.
	Idle bool `json:"idle,omitempty"`
	// WaitedFor describes the last pending work, if there was any.
	WaitedFor string `json:"waited_for,omitempty"`
}

// FormatText implements TextFormatter.
func (SettleResult) FormatText() string { return "" }

// Evidence is an observation that a program has processed its input.
type Evidence string

// The kinds of evidence, from most to least reliable.
const (
	EvidenceExit      Evidence = "exit"      // the child has exited
	EvidencePrompt    Evidence = "prompt"    // the shell is back at a prompt
	EvidenceReading   Evidence = "reading"   // it consumed the input and is blocked reading again
	EvidenceIdle      Evidence = "idle"      // no process of the session has pending work
	EvidenceQuiet     Evidence = "quiet"     // the screen changed, then stopped changing
	EvidenceChanging  Evidence = "changing"  // the screen changed, and is still changing
	EvidenceUnchanged Evidence = "unchanged" // the screen did not change
)

// IdleArgs selects the part of the screen that must not change.
type IdleArgs struct {
	MaskOptions
	Wait
}

// ClipboardArgs is the expected clipboard content.
type ClipboardArgs struct {
	Text  *string `json:"text" arg:"optional" help:"text that it must contain"`
	Regex bool    `json:"regex" help:"the text is a regular expression"`
	Wait
}
