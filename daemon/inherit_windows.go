package daemon

// closeInheritedFiles has nothing to do: the client passes down no handle of its own.
func closeInheritedFiles() {}
