package protocol

// Operations on adapters, which classify a program's screen into named states. Only a server handles them.
var (
	AdapterList       = declareServed[None, PluginList]("adapter.list", "List the plugins")
	AdapterLive       = declareServed[None, LiveAdapters]("adapter.live", "List the adapters in use")
	AdapterStart      = declare[AdapterStartArgs, AdapterInfo](Spec{Name: "adapter.start", Group: GroupTools, WireOnly: true, Spawns: true, Help: "Start a plugin's program"})
	AdapterResume     = declare[AdapterResumeArgs, AdapterInfo](Spec{Name: "adapter.resume", Group: GroupTools, WireOnly: true, Spawns: true, Help: "Close an adapter, and start another"})
	AdapterAttach     = declareServed[AdapterAttachArgs, AdapterInfo]("adapter.attach", "Attach an adapter to an open session")
	AdapterState      = declareServed[AdapterID, ClassifyResult]("adapter.state", "Classify the program's state")
	AdapterSend       = declareServed[AdapterSendArgs, ClassifyResult]("adapter.send", "Execute an intent")
	AdapterWait       = declareServed[AdapterWaitArgs, AdapterWaitResult]("adapter.wait", "Wait until a matcher is satisfied")
	AdapterTurn       = declareServed[AdapterTurnArgs, AdapterWaitResult]("adapter.turn", "Execute an intent, and wait for its result")
	AdapterCancelWait = declareServed[CancelWaitArgs, WaitCancelled]("adapter.cancel_wait", "Cancel a wait or turn by its id")
	AdapterSnapshot   = declareServed[AdapterID, AdapterScreen]("adapter.snapshot", "Return the screen as plain and styled text")
	AdapterTranscript = declareServed[AdapterID, Text]("adapter.transcript", "Return the scrollback and the screen")
	AdapterInspect    = declareServed[AdapterID, Inspection]("adapter.inspect", "Return the state, and the observation that the plugin classified")
	AdapterClose      = declareServed[AdapterID, None]("adapter.close", "Close an adapter, and the program if the adapter started it")
)

func declareServed[A, R any](name, help string) Op[A, R] {
	return declare[A, R](Spec{Name: name, Help: help, Group: GroupTools, WireOnly: true})
}

// AdapterID names an adapter.
type AdapterID struct {
	Adapter string `json:"adapter" help:"the adapter's id"`
}

// Deadline is the timeout of an entire adapter call.
type Deadline struct {
	TimeoutMS *int64 `json:"timeout_ms" help:"milliseconds to wait; 120000 if absent"`
}

// AdapterStartArgs overrides a plugin's default target.
type AdapterStartArgs struct {
	PluginName
	Program string            `json:"program" help:"the program"`
	Args    []string          `json:"args" help:"its arguments"`
	Cwd     string            `json:"cwd" help:"the directory to start in"`
	Env     map[string]string `json:"env" help:"variables to set"`
	Rows    int               `json:"rows" help:"height in cells"`
	Cols    int               `json:"cols" help:"width in cells"`
	Deadline
}

// AdapterResumeArgs starts an adapter that replaces another.
type AdapterResumeArgs struct {
	AdapterStartArgs
	PriorAdapter string `json:"prior_adapter" help:"the adapter to close first, if it is live"`
}

// AdapterAttachArgs selects a session, and the plugin that classifies it.
type AdapterAttachArgs struct {
	Target string `json:"target" help:"a session of the server, or else of the command line"`
	Plugin string `json:"plugin" default:"terminal" help:"the plugin's name"`
}

// AdapterInfo describes an adapter.
type AdapterInfo struct {
	Adapter string          `json:"adapter"`
	CLI     bool            `json:"cli,omitempty"` // the session belongs to a CLI daemon
	Plugin  string          `json:"plugin"`
	Session string          `json:"session"`
	State   *Classification `json:"state,omitempty"`
}

// LiveAdapter is an adapter in use.
type LiveAdapter struct {
	AdapterInfo
	Finished bool `json:"finished"`
}

// LiveAdapters lists adapters, oldest first.
type LiveAdapters struct {
	Adapters []LiveAdapter `json:"adapters"`
}

// Classification is a plugin's result for an observation.
type Classification struct {
	Candidates []StateCandidate `json:"candidates,omitempty"`
	Confidence float64          `json:"confidence"`
	Events     []map[string]any `json:"events,omitempty"` // each is delivered once
	Evidence   string           `json:"evidence,omitempty"`
	Metadata   any              `json:"metadata,omitempty"`
	Sequence   uint64           `json:"sequence"` // rises when the screen changes
	State      string           `json:"state"`
}

// StateCandidate is another state that a plugin considered.
type StateCandidate struct {
	Confidence float64 `json:"confidence"`
	State      string  `json:"state"`
}

// ClassifyResult is a program's state.
type ClassifyResult struct {
	State Classification `json:"state"`
}

// AdapterObservation is the terminal state that is passed to a plugin.
type AdapterObservation struct {
	Activity        Activity `json:"activity"`
	AlternateScreen bool     `json:"alternate_screen"`
	BodyText        string   `json:"body_text"`
	Cursor          Cursor   `json:"cursor"`
	ExitCode        *int     `json:"exit_code"`
	LastIntent      string   `json:"last_intent,omitempty"`
	Line            string   `json:"line"` // the cursor's row
	Screen          string   `json:"screen"`
	StatusText      string   `json:"status_text"`
	Title           *string  `json:"title"`
}

// Inspection is a state, with the observation that it was derived from.
type Inspection struct {
	AdapterInfo
	Look AdapterObservation `json:"look"`
}

// AdapterScreen is the screen, as text and as rows with ANSI styles.
type AdapterScreen struct {
	Cursor    Cursor   `json:"cursor"`
	Lines     []string `json:"lines"`
	PlainText string   `json:"plain_text"`
	Size      Size     `json:"size"`
}

// PluginCall is a call of one of a plugin's functions.
type PluginCall struct {
	Intent string         `json:"intent" help:"the function's name"`
	Params map[string]any `json:"params" help:"the function's arguments"`
}

// AdapterSendArgs is an intent to execute.
type AdapterSendArgs struct {
	AdapterID
	PluginCall
	Deadline
}

// AdapterMatcher is a condition to wait for.
type AdapterMatcher struct {
	Type  string `json:"type"`
	Value any    `json:"value,omitempty"`
}

// AdapterWaitOptions is a matcher, or the plugin function that returns one.
type AdapterWaitOptions struct {
	Matcher *AdapterMatcher `json:"matcher" help:"the condition to wait for, instead of the plugin's"`
	PluginCall
	Deadline
	WaitID string `json:"wait_id" help:"an id for adapter.cancel_wait"`
}

// AdapterWaitArgs is the condition that an adapter waits for.
type AdapterWaitArgs struct {
	AdapterID
	AdapterWaitOptions
}

// AdapterTurnArgs is an intent, and the wait after it.
type AdapterTurnArgs struct {
	AdapterID
	Send PluginCall         `json:"send" help:"the intent"`
	Wait AdapterWaitOptions `json:"wait" help:"the condition that ends the turn"`
}

// AdapterWaitResult is how a wait or turn ended.
type AdapterWaitResult struct {
	Matched AdapterMatcher `json:"matched"` // for an "any" matcher, the alternative that matched
	Output  *string        `json:"output,omitempty"`
	State   Classification `json:"state"`
}

// CancelWaitArgs names a wait.
type CancelWaitArgs struct {
	WaitID string `json:"wait_id" help:"the id that the wait was given"`
}

// WaitCancelled says whether the wait was running.
type WaitCancelled struct {
	Cancelled bool `json:"cancelled"`
}
