package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/protocol"
)

func (b *bench) steps() {
	PrintHeading("Steps")
	do(b, protocol.Close, protocol.CloseArgs{})
	t := MeasureMedians(30, b.original.Work("workflow"), TimeAll(func() {
		b.CLI("open")
		b.CLI("submit", "echo hello")
		b.CLI("wait", "command")
		b.CLI("expect", "text", "hello")
		b.CLI("expect", "exit-code", "0")
		b.CLI("close")
	}))
	PrintSpeedup("six-line workflow, six CLI calls", "original", t[0], t[1], 5)

	b.reopen()
	// The original takes either 1 or 51 ms, so each sample is a mean.
	t = MeasureMedians(7, Mean(20, b.original.Work("command", "true")), Mean(20, b.command("true")))
	PrintSpeedup("submit + wait command, open connection", "original", t[0], t[1], 25)

	// These use no pipes, whose creation would be a large part of the time.
	bare := func(argv ...string) Timed {
		argv[0] = Must(exec.LookPath(argv[0]))
		return TimeAll(func() { Check(exec.Command(argv[0], argv[1:]...).Run()) })
	}
	t = MeasureMedians(500, bare("tmux", "-S", filepath.Join(b.Dir, "tmux"), "capture-pane", "-p"), bare(b.Binary, "text"))
	Within("one bare CLI call", "tmux", t[0], t[1], 1.3)
	// A file that was just written lies in memory in larger pieces than one that was read back.
	reread := filepath.Join(b.Dir, "reread")
	Run("install", b.Binary, reread)
	Run("sync", reread)
	Run("dd", "if="+reread, "iflag=nocache", "count=0")
	t = MeasureMedians(500, bare("tmux", "-S", filepath.Join(b.Dir, "tmux"), "capture-pane", "-p"), bare(reread, "text"))
	Within("the same, as after a reboot", "tmux", t[0], t[1], 1.3)

	const commands = 100
	var lines strings.Builder
	for n := range commands {
		fmt.Fprintf(&lines, "submit 'echo %d'\nexpect exit-code 0\n", n)
	}
	file := b.File("batch", []byte(lines.String()))
	t = MeasureMedians(5, TimeAll(func() {
		for n := range commands {
			b.tmux("send-keys", fmt.Sprintf("echo %d && tmux wait-for -S done", n), "Enter", ";", "wait-for", "done")
		}
	}), TimeAll(func() { b.CLI("batch", file) }))
	PrintSpeedup("100 checked commands through batch", "tmux", t[0], t[1], 2)
}
