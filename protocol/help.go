package protocol

// Operations for setup and diagnostics.
var (
	Skill = declare[SkillArgs, None](Spec{Name: "skill", Group: GroupTools, Local: true,
		Help: "Print a short guide for coding agents, or install it as a skill"})
	Completions = declare[CompletionsArgs, None](Spec{Name: "completions", Group: GroupTools, Local: true,
		Help: "Print the script that makes a shell complete tui-test's commands"})
	Logs = declare[LogsArgs, None](Spec{Name: "logs", Group: GroupTools, Local: true,
		Help: "Print the log of a session that was started with --verbose"})
	Doctor = declare[None, DoctorReport](Spec{Name: "doctor", Group: GroupTools, Local: true,
		Help: "Check the directories, the config, each shell and the daemons"})
)

// SkillArgs specifies whether to install the guide, and where.
type SkillArgs struct {
	Add  bool   `json:"add" help:"write it to BASE/DIR/skills/tui-test/SKILL.md, prompting for --base and --dir if absent"`
	Base string `json:"base" requires:"add" enum:"project,home" help:"install for this project or for the current user"`
	Dir  string `json:"dir" requires:"add" enum:".agents,.claude" help:"the directory that the agent reads"`
}

// CompletionsArgs names a shell, or holds a line that its script wants completed.
type CompletionsArgs struct {
	Shell string   `json:"shell" arg:"required" enum:"bash,zsh,fish,elvish,powershell" help:"the shell"`
	Word  *string  `json:"word" help:"used by the script: list the completions of this word"`
	Words []string `json:"words" arg:"optional" requires:"word" help:"the words before --word"`
}

// LogsArgs selects lines of a log.
type LogsArgs struct {
	Lines  *int   `json:"lines" flag:"lines,n" default:"200" max:"2147483647" help:"how many lines from the end, 0 for all"`
	Filter string `json:"filter" help:"only lines that match this regex"`
	Follow bool   `json:"follow" flag:"follow,f" help:"keep printing new lines until the daemon stops"`
}

// DoctorReport holds the results of doctor's checks.
type DoctorReport struct {
	Checks []Check `json:"checks"`
	OK     bool    `json:"ok"`
}

// Check is the result of one check.
type Check struct {
	Detail string `json:"detail"`
	Name   string `json:"name"`
	Status string `json:"status"` // ok, absent or problem
}
