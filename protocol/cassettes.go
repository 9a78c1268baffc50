package protocol

// Operations on .pty.json cassettes.
var (
	PtyRecord = declare[PtyRecordArgs, None](Spec{Name: "pty.record", Group: GroupRecord, Local: true,
		Help: "Run a program in this terminal, and save its raw stream as a cassette"})
	PtyReplay = declare[PtyReplayArgs, None](Spec{Name: "pty.replay", Group: GroupRecord, Local: true,
		Help: "Write a cassette's output"})
	PtyValidate = declare[CassetteFile, None](Spec{Name: "pty.validate", Group: GroupRecord, Local: true,
		Help: "Check a cassette"})
	PtyInspect = declare[CassetteFile, None](Spec{Name: "pty.inspect", Group: GroupRecord, Local: true,
		Help: "Count a cassette's events and bytes"})
)

// CassetteFile names a cassette.
type CassetteFile struct {
	File string `json:"file" arg:"required" help:"the .pty.json file"`
}

// PtyRecordArgs is a program to record.
type PtyRecordArgs struct {
	Program string   `json:"program" arg:"required" help:"the program, looked up on the PATH"`
	Args    []string `json:"args" arg:"verbatim" help:"its arguments"`
	Out     string   `json:"out" flag:"out,o" help:"the .pty.json file to write"`
	Cols    int      `json:"cols" min:"1" max:"2000" help:"width in cells, if not this terminal's or 80"`
	Rows    int      `json:"rows" min:"1" max:"1000" help:"height in cells, if not this terminal's or 24"`
	Term    string   `json:"term" default:"xterm-256color" help:"the value of TERM"`
	Cwd     string   `json:"cwd" help:"the directory to start in"`
	Env     []string `json:"env" help:"set a variable, as KEY=VALUE"`
}

// PtyReplayArgs is a cassette and its playback speed.
type PtyReplayArgs struct {
	CassetteFile
	Speed float64 `json:"speed" help:"divide the recorded delays by this factor; 0 omits them"`
}
