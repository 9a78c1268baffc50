package protocol

// How a client starts a daemon: it runs DaemonCommand with a DaemonSpec as
// JSON, and reads one line, which is DaemonReady or an error message.
const (
	DaemonCommand = "__daemon"
	DaemonReady   = "ready"
)

// DaemonSpec is a daemon's startup configuration.
type DaemonSpec struct {
	Session    string `json:"session"`
	Dir        string `json:"dir"`
	Recordings string `json:"recordings"`
	Verbose    bool   `json:"verbose,omitempty"`
	Stay       bool   `json:"stay,omitempty"` // keep running even if no terminal is opened
}
