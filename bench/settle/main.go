// Command settle times the checks that wait for a program to settle.
package main

import (
	"cmp"
	"strings"
	"time"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // the harness is the vocabulary of the benchmarks
	"tuitest.example/tui-test/internal/testenv"
)

func main() {
	Main(func(b *Bench) {
		PrintHeading("Settling, through batch; medians")
		// Each target is a fraction of the fixed delay that the step would take without process state.
		const notError, waitInput = "key press Enter\nexpect text ERROR --not\n", "key press j\nwait input\nkey press k\nwait input\n"
		const textFile = "testprograms/README.md"
		timeSteps(b, "a key and --not, asyncio", notError, 10*time.Millisecond, "late-python", "asyncio", "none", "0")
		timeSteps(b, "a key and --not, Node", notError, 10*time.Millisecond, "node", "-e", `process.stdin.setRawMode(true).on("data", () => console.log("Saving")); console.log("ready")`)
		timeSteps(b, "a key and --not, Ink with no redraw", notError, 10*time.Millisecond, "late-ink", "none", "0")
		timeSteps(b, "a key and --not, Ink with a redraw", "key press +\nexpect text ERROR --not\n", 10*time.Millisecond, "ink-app")
		timeSteps(b, "a key and wait input, vim", waitInput, 5500*time.Microsecond, "vim", "--clean", "-n", textFile)
		timeSteps(b, "a key and wait input, Neovim", waitInput, 5500*time.Microsecond, "nvim", "--clean", "-n", textFile)
		timeSteps(b, "a key and wait input, Bubble Tea", waitInput, 50*time.Millisecond, "bubbletea-list")
	}, "tools")
}

// timeSteps reports the time of one key and its check.
func timeSteps(b *Bench, name, lines string, target time.Duration, program string, args ...string) {
	const repeatCount = 20
	b.CLI(append([]string{"run", "--restart", "--", cmp.Or(testenv.Find(program), program)}, args...)...)
	b.CLI("expect", "text", `\w`, "--regex")
	b.CLI("wait", "idle")
	file := b.File("steps", []byte(strings.Repeat(lines, repeatCount)))
	perKey := MeasureMedians(5, TimeAll(func() { b.CLI("batch", file) }))[0] / time.Duration(repeatCount*strings.Count(lines, "key press"))
	Figure(name, Millis(perKey), "at most "+Millis(target), perKey <= target)
}
