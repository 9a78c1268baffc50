package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"

	"tuitest.example/tui-test/bench/emulator/corpus"
	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // as in main.go
	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const floodSize = 16_000_000

// output writes a file that a terminal turns into one kind of output.
func (b *bench) output(kind corpus.Kind, size int) string {
	return b.File(string(kind), bytes.ReplaceAll(corpus.Generate(kind, b.seed, 80, 30, size), []byte("\r\n"), []byte("\n")))
}

// discard is the baseline for any terminal: it reads output and drops it.
func discard(path string) Timed {
	return TimeAll(func() {
		cat := exec.Command("cat", path)
		master := Must(pty.Start(cat))
		defer master.Close()
		for buf := make([]byte, 64<<10); ; {
			if _, err := master.Read(buf); err != nil {
				break
			}
		}
		Check(cat.Wait())
	})
}

func (b *bench) floods() {
	PrintHeading("Floods: cat of 16 MB with the recording on")
	for _, kind := range corpus.Kinds {
		path := b.output(kind, floodSize)
		b.reopen()
		t := MeasureMedians(15, discard(path), b.original.Work("command", "cat "+path), b.command("cat "+path))
		Within(string(kind), "discard", t[0], t[2], 1.15)
		PrintSpeedup("", "original", t[1], t[2], 2)
	}

	PrintHeading("During a flood")
	cat := b.command("cat " + b.output(corpus.Logs, floodSize))
	t := MeasureMedians(11, cat, func() time.Duration {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		never := protocol.ExpectTextArgs{Text: "never printed", Wait: newLongWait()}
		go func() { _, _ = client.Call(ctx, b.term, protocol.ExpectText, never) }()
		return cat()
	})
	Within("logs, with an expect text pending", "without", t[0], t[1], 1.1)

	daemon := b.reopen().PID
	do(b, protocol.Submit, protocol.TypeArgs{Text: "yes"})
	state := TimeAll(func() { do(b, protocol.GetState, protocol.None{}) })
	var times []time.Duration
	for start := time.Now(); time.Since(start) < 5*time.Second; time.Sleep(5 * time.Millisecond) {
		times = append(times, state())
	}
	p99 := GetPercentile(times, 99)
	Figure("state during yes, 99th percentile", Millis(p99), "10 ms", p99 < 10*time.Millisecond)
	memory("daemon's memory during yes", daemon, 100)
}

func memory(work string, pid int, target float64) {
	_, line, _ := strings.Cut(string(Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmRSS:")
	var kib float64
	Must(fmt.Sscan(line, &kib))
	Figure(work, fmt.Sprintf("%.1f MiB", kib/1024), fmt.Sprintf("%g MiB", target), kib/1024 <= target)
}

func (b *bench) history() {
	PrintHeading("10,000 lines of history")
	daemon := b.reopen().PID
	cat := "cat " + b.output(corpus.Logs, 1_000_000)
	b.command(cat)()
	b.original.Work("command", cat)()
	if rows := do(b, protocol.GetViewport, protocol.None{}).Value.History; rows != 10000 {
		Check(fmt.Errorf("the history has %d rows", rows))
	}
	memory("daemon's memory", daemon, 30)
	for _, text := range []string{"never printed", "INFO"} {
		var hits int
		t := MeasureMedians(15, b.original.Work("search", text), TimeAll(func() {
			hits = len(do(b, protocol.FindText, protocol.Query{Text: text, Full: true}).Matches)
		}))
		PrintSpeedup(fmt.Sprintf("find text --full, %d hits", hits), "original", t[0], t[1], 10)
	}
}
