package protocol

// Operations of the command line itself.
var (
	Batch = declare[BatchArgs, None](Spec{Name: "batch", Group: GroupTools, Local: true,
		Help: "Run command lines from a file or standard input, stopping at the first failure"})
	Usage = declare[None, None](Spec{Name: "usage", Group: GroupTools, Local: true,
		Help: "Print a cheat sheet"})
	AgentContext = declare[None, None](Spec{Name: "agent-context", Group: GroupTools, Local: true,
		Help: "Describe every command, flag and exit code as JSON"})
)

// Globals are the flags that every command takes.
type Globals struct {
	Session string `json:"session" min:"1" help:"the session's name, if not $TUI_TEST_SESSION or 'default'"`
	JSON    bool   `json:"json" help:"print the result, or the failure, as one line of JSON"`
	Verbose bool   `json:"verbose" flag:"verbose,v" help:"have a newly started daemon log all terminal traffic"`
	Show    bool   `json:"show" help:"after input or a wait, wait for the program to settle, then print the screen's changes"`

	FailureArtifacts         string   `json:"failure_artifacts" help:"write reports of a failed assertion under this directory"`
	FailureArtifactMode      string   `json:"failure_artifact_mode" enum:"all,text,html,svg,none" help:"which failure artifacts to write, if not all"`
	FailureArtifactRecording bool     `json:"failure_artifact_recording" requires:"failure-artifacts" help:"add the cast and the trace to the failure artifacts"`
	DiagnosticContext        []string `json:"diagnostic_context" help:"copy KEY=VALUE into the failure artifacts"`
	OperationName            string   `json:"operation_name" min:"1" help:"the command's name in failure details and traces"`
	ContextFile              string   `json:"context_file" min:"1" help:"a JSON file of artifact, trace and diagnostic settings"`
}

// BatchArgs names a file of command lines.
type BatchArgs struct {
	File string `json:"file" arg:"optional" help:"the file; standard input if absent or -"`
}
