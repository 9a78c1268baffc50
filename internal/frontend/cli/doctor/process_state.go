package doctor

import (
	"runtime"
	"time"

	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// processStateTimeout is how long the trial shell may take to block on its terminal.
const processStateTimeout = 15 * time.Second

// checkProcessState reports whether the system shows what a child waits for.
func checkProcessState() protocol.Check {
	check := protocol.Check{Name: "process state", Status: statusAbsent, Detail: "unreadable, so waits go by the screen"}
	if runtime.GOOS != "linux" {
		return check
	}
	child, err := pty.Start(pty.Options{Path: "/bin/sh", Argv: []string{"sh", "-c", "read line"}, Cols: 80, Rows: 24})
	if err != nil {
		return check
	}
	defer child.Close()
	sample := child.Sample()
	for deadline := time.Now().Add(processStateTimeout); sample.IsRunning() && time.Now().Before(deadline); sample = child.Sample() {
		time.Sleep(time.Millisecond)
	}
	if len(sample.Processes) > 0 && sample.Processes[0].ReadsTerminal {
		check.Status, check.Detail = statusOK, "readable"
	}
	return check
}
