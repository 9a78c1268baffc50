package protocol

// Operations on the always-on recording.
var (
	GetRecording = declare[RecordingArgs, None](Spec{Name: "get-recording", Group: GroupRecord, Local: true,
		Help: "Print the session's asciicast recording, even after it has closed"})
	FlushRecording = declare[None, Path](Spec{Name: "recording.flush", Group: GroupRecord, WireOnly: true, ReadOnly: true,
		Help: "Flush the recording to disk, and return its path"})
)

// RecordingArgs selects a recording.
type RecordingArgs struct {
	Session string `json:"session" min:"1" arg:"optional" help:"the session, instead of --session"`
	Config  string `json:"config" min:"1" help:"the tui-test.toml that sets the recording directory"`
	Profile string `json:"profile" min:"1" help:"the profile to use from it"`
}

// Path is a file that an operation wrote.
type Path struct {
	Path string `json:"path"`
}
