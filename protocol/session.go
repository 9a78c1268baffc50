package protocol

// Operations that start and end sessions.
var (
	Open = declare[OpenArgs, OpenResult](Spec{Name: "open", Spawns: true,
		Help: "Start a shell, or reuse the live session"})
	Run = declare[RunArgs, OpenResult](Spec{Name: "run", Spawns: true,
		Help: "Start a program, or reuse the live session"})
	Restart = declare[RestartArgs, OpenResult](Spec{Name: "restart",
		Help: "Terminate the child and start it again with the same arguments"})
	Close = declare[CloseArgs, SavedTrace](Spec{Name: "close",
		Help: "End the session and every process that it started"})
	Interrupt = declare[None, None](Spec{Name: "interrupt",
		Help: "Kill the child and cancel the session's waits; the screen stays readable"})
	Sessions = declare[None, SessionList](Spec{Name: "sessions", ReadOnly: true,
		Help: "List the active sessions"})
	DaemonStart = declare[None, None](Spec{Name: "daemon.start", Local: true,
		Help: "Start the session's daemon without a terminal"})
	DaemonStatus = declare[None, Status](Spec{Name: "daemon.status", ReadOnly: true,
		Help: "Show the daemon's pid, version and log"})
	DaemonStop = declare[StopArgs, None](Spec{Name: "daemon.stop", Local: true,
		Help: "Stop the daemon named by --session, or all of them"})
)

// Spawn holds the options that open and run share.
type Spawn struct {
	Backend     string   `json:"backend" default:"native" enum:"native,charm,alacritty,ghostty,rio,xtermjs" help:"the emulator (xtermjs is an alias of native)"`
	Cols        int      `json:"cols" default:"80" min:"1" max:"2000" help:"width in cells"`
	Rows        int      `json:"rows" default:"30" min:"1" max:"1000" help:"height in cells"`
	Cwd         string   `json:"cwd" min:"1" help:"the directory to start in, if not the caller's"`
	Env         []string `json:"env" help:"set a variable, as KEY=VALUE"`
	UnsetEnv    []string `json:"unset_env" help:"remove a variable"`
	WaitReady   bool     `json:"wait_ready" conflicts:"no-wait-ready" help:"fail unless a prompt appears"`
	NoWaitReady bool     `json:"no_wait_ready" help:"do not wait for a prompt"`
	Restart     bool     `json:"restart" flag:"restart,force" help:"replace a live session"`

	Config      string  `json:"-" flag:"config" min:"1" help:"the tui-test.toml to read"`
	ProfileName string  `json:"-" flag:"profile" min:"1" help:"the profile to use from it"`
	Profile     Profile `json:"profile" flag:"-" help:"settings, as a profile of tui-test.toml holds them"`

	RecordingMode string `json:"recording_mode" enum:"disabled,on-failure,always" help:"when to keep the automatic recording, which every trace includes"`

	TimeoutText    *int64 `json:"timeout_text" listed:"text" help:"the session's timeout for text, in milliseconds"`
	TimeoutIdle    *int64 `json:"timeout_idle" listed:"idle" help:"the session's timeout for an idle screen"`
	TimeoutCommand *int64 `json:"timeout_command" listed:"command" help:"the session's timeout for a command"`
	TimeoutExit    *int64 `json:"timeout_exit" listed:"exit" help:"the session's timeout for the child's exit"`
	TimeoutReady   *int64 `json:"timeout_ready" listed:"ready" help:"the session's timeout for a prompt"`

	Redact             []string `json:"redact" help:"mask this value in replies, images and recordings"`
	RedactPattern      []string `json:"redact_pattern" help:"mask whatever matches this regex"`
	ScreenHistoryLimit *int     `json:"screen_history_limit" max:"50" help:"recent screens to keep for reports"`

	Workspace           string   `json:"workspace" flag:"-" help:"the id of a workspace to run in, from workspace.create"`
	Sandbox             []string `json:"sandbox,omitempty" flag:"-" help:"run in a sandbox in which only these absolute directories are writable"`
	SnapshotDirectories []string `json:"snapshot_directories" flag:"-" help:"where to look for __snapshots__, if not in the caller's directory; a new snapshot goes in the first"`

	Strict    bool       `json:"strict" flag:"-" help:"the session belongs to a test: undelivered input fails, and so does closing or replacing it after an unexpected death"`
	Artifacts *Artifacts `json:"artifacts" flag:"-" help:"the files to write for each failed assertion"`
}

// SpawnArgs returns the part that open and run share.
func (s *Spawn) SpawnArgs() *Spawn { return s }

// OpenArgs starts a shell.
type OpenArgs struct {
	Shell string `json:"shell" enum:"bash,zsh,fish,powershell,pwsh,cmd,xonsh,elvish,nushell" help:"the shell, if not the platform's default"`
	NoRC  bool   `json:"no_rc" help:"skip the user's start-up files"`
	Spawn
}

// RunArgs starts a program.
type RunArgs struct {
	Program string   `json:"program" arg:"required" help:"the program, looked up on the PATH"`
	Args    []string `json:"args" arg:"verbatim" help:"its arguments; if the first is also a flag of tui-test, such as --env or --json, put -- before PROGRAM"`
	Attach  bool     `json:"-" flag:"attach" help:"use it from this terminal, and exit with its status"`
	Replay  bool     `json:"replay" conflicts:"attach" help:"PROGRAM is a .pty.json cassette; show its output, and run nothing"`
	Raw     bool     `json:"raw" help:"start with no echo or line editing, and with line feeds that return the cursor"`
	Spawn
}

// OpenResult describes the session after open, run or restart.
type OpenResult struct {
	PID       int    `json:"pid"` // of the daemon
	Ready     bool   `json:"ready"`
	Recording string `json:"recording"`
	Reused    bool   `json:"reused,omitempty"`
	Session   string `json:"session"`
	ShellPID  int    `json:"shell_pid"`
	Warnings
}

// RestartArgs holds the timeout for the old child's exit.
type RestartArgs struct {
	GracefulTimeout *int64 `json:"graceful_timeout" default:"5000" help:"milliseconds that the child has to exit after Ctrl+C"`
}

// CloseArgs selects the sessions to end.
type CloseArgs struct {
	All bool `json:"all" conflicts:"failed" help:"every session"`
	Outcome
}

// StopArgs selects the daemons to stop.
type StopArgs struct {
	All bool `json:"all" help:"every session"`
}

// SessionList holds sorted session names.
type SessionList struct {
	Sessions []string `json:"sessions"`
}

// Status describes a daemon, and its terminal if it has one.
type Status struct {
	Cols            int       `json:"cols,omitempty"`
	Exited          *int      `json:"exited"`
	Log             *string   `json:"log"`
	PID             int       `json:"pid"`
	ProtocolVersion int       `json:"protocol_version"`
	Rows            int       `json:"rows,omitempty"`
	Session         string    `json:"session"`
	Shell           *string   `json:"shell"`
	ShellPID        *int      `json:"shell_pid"`
	Timeouts        *Timeouts `json:"timeouts,omitempty"`
	Version         string    `json:"version"`
}

// Warnings is part of a result that succeeded in a way the caller may not expect.
type Warnings struct {
	Warning string `json:"warning,omitempty"`
}

// GetWarning implements WarningReporter.
func (w Warnings) GetWarning() string { return w.Warning }

// AddWarning adds a line to the warning, unless line is empty.
func (w *Warnings) AddWarning(line string) {
	if w.Warning != "" && line != "" {
		w.Warning += "\n"
	}
	w.Warning += line
}
