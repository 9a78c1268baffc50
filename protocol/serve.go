package protocol

// Operations for libraries and other programs that own private sessions.
var (
	Serve = declare[ServeArgs, None](Spec{Name: "serve", Group: GroupTools, Local: true,
		Help: "Serve private sessions over JSON-RPC"})
	ReadRecording = declare[None, RecordingText](Spec{Name: "recording.read", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Return the session's asciicast recording, even after it has closed"})
	GetCapabilities = declare[None, Capabilities](Spec{Name: "server.capabilities", Group: GroupTools, WireOnly: true, ReadOnly: true,
		Help: "Describe the server: its version, methods and notifications"})
	Subscribe = declare[SubscribeArgs, None](Spec{Name: "server.subscribe", Group: GroupTools, WireOnly: true, ReadOnly: true,
		Help: "Choose the notifications that this connection is sent"})
	Unsubscribe = declare[None, None](Spec{Name: "server.unsubscribe", Group: GroupTools, WireOnly: true, ReadOnly: true,
		Help: "Stop this connection's notifications"})
	WaitAny = declare[ConditionsArgs, ConditionsResult](Spec{Name: "wait.any", Group: GroupWait, WireOnly: true, Timeout: TimeoutText,
		Help: "Until one of several conditions is true"})
	WaitAll = declare[ConditionsArgs, ConditionsResult](Spec{Name: "wait.all", Group: GroupWait, WireOnly: true, Timeout: TimeoutText,
		Help: "Until several conditions are true at once"})
)

// The notifications. Their params are an Event.
const (
	EventChanged = "session.changed"
	EventOutput  = "session.output"
	EventExited  = "session.exited"
)

// Events lists the notifications.
func Events() []string { return []string{EventChanged, EventOutput, EventExited} }

// ServeArgs specifies where a server listens.
type ServeArgs struct {
	Stdio   bool   `json:"stdio" conflicts:"socket" help:"serve one client on standard input and output, until the input ends"`
	Socket  string `json:"socket" help:"serve any number of clients on this socket, until stopped"`
	Framing string `json:"framing" default:"ndjson" enum:"ndjson,lsp" help:"one message per line, or a Content-Length header before each"`

	Plugin          []string `json:"plugin" help:"load an adapter's plugin from this directory or manifest"`
	AllowPluginLoad bool     `json:"allow_plugin_load" help:"let clients load and unload plugins"`
}

// RecordingText is a whole asciicast file.
type RecordingText struct {
	Text string `json:"text"`
}

// Capabilities describes a server.
type Capabilities struct {
	Framing       []string `json:"framing"`
	Methods       []string `json:"methods"`
	Name          string   `json:"name"`
	Notifications []string `json:"notifications"`
	Revision      int      `json:"revision"`
	Version       string   `json:"version"`
}

// SubscribeArgs filters the notifications.
type SubscribeArgs struct {
	Sessions []string `json:"sessions" help:"only these sessions, which need not be open yet"`
	Events   []string `json:"events" help:"only these notifications"`
}

// Event is the payload of a notification.
type Event struct {
	Dropped  bool   `json:"dropped,omitempty"`   // output before this was lost, as the client fell behind
	ExitCode *int   `json:"exit_code,omitempty"` // in session.exited
	Output   string `json:"output,omitempty"`    // in session.output
	Sequence uint64 `json:"sequence"`            // increases with each change to the session
	Session  string `json:"session"`
}

// Condition is a request for any wait or expectation.
type Condition struct {
	Method string         `json:"method" help:"the operation, such as wait.text"`
	Params map[string]any `json:"params,omitempty" help:"its arguments"`
}

// ConditionsArgs is conditions to wait for at once. Without a timeout, the
// longest of theirs applies.
type ConditionsArgs struct {
	Conditions []Condition `json:"conditions" help:"the waits and expectations"`
	Wait
}

// ConditionsResult reports which conditions were true.
type ConditionsResult struct {
	Index   int   `json:"index"`   // of the first true condition
	Results []any `json:"results"` // each one's result, or null
}
