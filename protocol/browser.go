package protocol

// Operations on terminals that are embedded in a web page.
var (
	BrowserRun = declare[BrowserRunArgs, TestRun](Spec{Name: "browser.run", Group: GroupTools, Local: true,
		Help: "Drive a web page's terminal in Chromium through a flow file"})
	BrowserReplay = declare[BrowserReplayArgs, TestRun](Spec{Name: "browser.replay", Group: GroupTools, Local: true,
		Help: "Compare the frames that flows stored with their baselines, without a browser"})
	BrowserPromote = declare[BrowserPromoteArgs, TestRun](Spec{Name: "browser.promote", Group: GroupTools, Local: true,
		Help: "Replay a run's cassette and, if it passes, add it to the project's cassettes"})
	BrowserRecord = declare[BrowserRecordArgs, Path](Spec{Name: "browser.record", Group: GroupTools, Local: true,
		Help: "Open a flow's page, and write what you type and click there as a new flow"})
	BrowserInit = declare[BrowserInitArgs, Path](Spec{Name: "browser.init", Group: GroupTools, Local: true,
		Help: "Write a flow file to start from"})
)

// Baselines holds the options of every command that compares a flow's snapshots.
type Baselines struct {
	Update      bool   `json:"update" flag:"update,u,update-snapshots" help:"write baselines that are missing or differ"`
	SnapshotDir string `json:"snapshot_dir" help:"the directory of baselines, instead of the flow's"`
	Output      string `json:"output" flag:"output,artifacts-dir,artifacts-root" help:"the directory for the run's files, instead of the flow's"`
	Config      string `json:"config" help:"the tui-test.toml to read"`
}

// BrowserRunArgs is a flow to run.
type BrowserRunArgs struct {
	Flow   string `json:"flow" arg:"required" help:"the flow file"`
	Headed bool   `json:"headed" help:"show the browser's window"`
	Baselines
}

// BrowserReplayArgs selects the cassettes to replay.
type BrowserReplayArgs struct {
	Path string `json:"path" arg:"optional" help:"a cassette, or a directory to search; the project's cassettes if absent"`
	Baselines
}

// BrowserPromoteArgs is a cassette to keep.
type BrowserPromoteArgs struct {
	Path string `json:"path" arg:"required" help:"a cassette, or the directory of the run that wrote it"`
	Baselines
}

// BrowserRecordArgs is a page to record on.
type BrowserRecordArgs struct {
	Flow     string `json:"flow" arg:"required" help:"the flow file whose launch settings are used"`
	Out      string `json:"out" flag:"out,o" help:"the flow file to write"`
	Force    bool   `json:"force" help:"replace that file if it exists"`
	Duration int64  `json:"duration" flag:"duration,duration-ms" help:"stop after this many milliseconds, and not only at Ctrl+C or when the window closes"`
	Headless bool   `json:"headless" help:"show no window"`
	Config   string `json:"config" help:"the tui-test.toml to read"`
}

// BrowserInitArgs is a flow to write.
type BrowserInitArgs struct {
	Flavor string `json:"flavor" arg:"required" enum:"generic,codex,claude,droid,droidx" help:"the agent whose masks it uses"`
	File   string `json:"file" arg:"required" help:"the flow file to write"`
	Force  bool   `json:"force" help:"replace it if it exists"`
}
