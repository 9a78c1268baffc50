package protocol

// ExpectFile is the assertion on a file.
var ExpectFile = declare[FileArgs, FileResult](Spec{Name: "expect.file", Group: GroupExpect, Timeout: TimeoutText,
	Help: "A file exists, with some content, or is absent"})

// FileArgs is a file and its expected state.
type FileArgs struct {
	Path     string   `json:"path" arg:"required" min:"1" help:"the file; ~/ is the session's home"`
	Contains []string `json:"contains" help:"it must contain this text"`
	Regex    []string `json:"regex" help:"it must match this regular expression"`
	Not      bool     `json:"not" help:"it must exist, and match no --contains or --regex"`
	Absent   bool     `json:"absent" help:"it must not exist"`
	Snapshot string   `json:"snapshot" min:"1" help:"it must equal __snapshots__/NAME.snap"`
	Mask     []string `json:"mask" help:"ignore text that matches this regex"`
	UpdateOptions
	Hold
	Wait
}

// FileResult is a pass. With a snapshot, it has the status of SnapshotResult.
type FileResult struct {
	Status string `json:"status,omitempty"`
	Warnings
}

// GetStatus returns the snapshot's status.
func (r FileResult) GetStatus() string { return r.Status }

// FormatText implements TextFormatter.
func (r FileResult) FormatText() string { return r.Status }
