package protocol

// Operations on the output directory of a test run or a browser flow.
var (
	BundleInspect = declare[BundleDir, None](Spec{Name: "bundle.inspect", Group: GroupTools, Local: true,
		Help: "Describe a run's directory: its result, files and commands"})
	BundleValidate = declare[BundleDir, None](Spec{Name: "bundle.validate", Group: GroupTools, Local: true,
		Help: "Check a run's directory against the sizes and hashes in its manifest"})
	BundleCommands = declare[BundleCommandArgs, None](Spec{Name: "bundle.commands", Group: GroupTools, Local: true,
		Help: "Print the commands that repeat a run, with its directory's current path"})
	BundleExec = declare[BundleCommandArgs, None](Spec{Name: "bundle.exec", Group: GroupTools, Local: true,
		Help: "Check a run's directory, then run one of its commands"})
)

// BundleDir names a run's directory.
type BundleDir struct {
	Dir string `json:"dir" arg:"required" help:"the output directory, or a file directly in it"`
}

// BundleCommandArgs selects one of a bundle's commands.
type BundleCommandArgs struct {
	BundleDir
	Command string `json:"command" help:"its name: rerun, update or replay"`
}
