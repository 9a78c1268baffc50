package pty

// SignalName gives "": no process dies of a signal here.
func SignalName(int) string { return "" }
