package protocol

// Operations with which the libraries isolate a test, as `isolate` does in a .tui file.
var (
	CreateWorkspace = declare[CreateWorkspaceArgs, Workspace](Spec{Name: "workspace.create", WireOnly: true,
		Help: "Create private work, home and temporary directories, and copy fixtures into them"})
	RemoveWorkspace = declare[RemoveWorkspaceArgs, None](Spec{Name: "workspace.remove", WireOnly: true,
		Help: "Close a workspace's sessions and delete its directories"})
)

// CreateWorkspaceArgs lists what a workspace starts with.
type CreateWorkspaceArgs struct {
	Paths     []string `json:"paths" help:"files and directories to copy; DIR/. is the contents of DIR, and ~/PATH goes to the private home"`
	Directory string   `json:"directory" help:"what the paths are relative to, if not the caller's directory"`
	KeepHome  bool     `json:"keep_home" help:"sessions keep the caller's HOME and XDG directories"`
}

// Workspace is a test's private directories. It lasts until it is removed, or its engine exits.
type Workspace struct {
	HomeDirectory string `json:"home_directory"`
	ID            string `json:"id"`
	WorkDirectory string `json:"work_directory"`
}

// RemoveWorkspaceArgs names a workspace.
type RemoveWorkspaceArgs struct {
	ID string `json:"id" help:"the id that workspace.create returned"`
}
