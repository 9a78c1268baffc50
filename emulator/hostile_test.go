// These tests use one goroutine and much output, so the race detector would only slow them.

//go:build !race

package emulator_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"tuitest.example/tui-test/emulator"
)

func getHeapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func checkMemory(t *testing.T, limit int, build func() emulator.Emulator) {
	t.Helper()
	before := getHeapInUse()
	e := build()
	if grown := getHeapInUse() - before; grown > limit {
		t.Errorf("holds %d KiB, expected at most %d", grown>>10, limit>>10)
	}
	runtime.KeepAlive(e)
}

func TestHugeParameters(t *testing.T) {
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		e := b.newFedEmulator(20, 5, "")
		for _, n := range []string{"99999999", "2147483647", "99999999999999999999999"} {
			for _, template := range strings.Split(sequences, " ") {
				feed(e, "\x1bcx\x1b"+strings.ReplaceAll(template, "#", n)+"\x18")
				checkContract(t, e)
			}
		}
		feed(e, "\x1bc\x1b["+strings.Repeat("0;", 10_000)+"mok")
		check(t, "text", joinRows(e), "ok")
	})
}

func TestFloodsHoldLittleMemory(t *testing.T) {
	kilobyte := strings.Repeat("x", 1000)
	runOnEveryBackend(t, func(t *testing.T, b backend) {
		limit := 16 << 20
		if isBackend(t, "ghostty") {
			limit += 12 << 20 // reserved at the start
		}
		for _, c := range []struct {
			name, start, each string // '#' in each is a counter
			count             int
		}{
			{"endless OSC", "\x1b]2;", kilobyte, 30_000},
			{"endless sixel", "\x1bPq", kilobyte, 30_000},
			{"colours", "", "\x1b[38;2;#;#;#mx", 100_000},
			{"links", "", "\x1b]8;;http://x/#" + kilobyte + "\ax\r", 20_000},
			{"clusters", "", "\re\u0301\u0302\u0303\u0304", 100_000},
			{"marks", "e", "\u0301\u0302\u0303\u0304", 100_000},
			{"stacks", "\x1b]2;" + kilobyte + "\a", "\x1b[22t\x1b[>1u", 50_000},
			{"modes", "", "\x1b[?1#h\x1b[?#s", 50_000},
			{"unread replies", "\x1b]52;c;" + strings.Repeat(kilobyte, 100) + "\a", "\x1b]52;c;?\a\x1b[6n", 50_000},
		} {
			t.Run(c.name, func(t *testing.T) {
				checkMemory(t, limit, func() emulator.Emulator {
					e := b.newFedEmulator(20, 5, c.start)
					var flood []byte
					for n := range c.count {
						if flood = append(flood, strings.ReplaceAll(c.each, "#", fmt.Sprint(n%251))...); len(flood) > 32<<10 {
							e.Feed(flood)
							flood = flood[:0]
						}
					}
					feed(e, "\x18\x1b[2J\x1b[3J\x1b[Hok")
					e.ReleaseFrame()
					check(t, "text", joinRows(e), "ok")
					return e
				})
			})
		}
	})
}

func TestHistoryMemoryIsProportionalToText(t *testing.T) {
	const lines, line = 100_000, "forty bytes of text on each of the lines\r\n"
	checkMemory(t, 2*lines*len(line), func() emulator.Emulator {
		e := newNative(emulator.Config{Cols: 400, Rows: 50, Scrollback: lines})
		feed(e, strings.Repeat(strings.Repeat("x", 400), lines)+strings.Repeat(line, 2*lines))
		return e
	})
}
