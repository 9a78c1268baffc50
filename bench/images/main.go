// Images times screenshots and video export beside the original tui-test, at
// 80x30 with default options. Both record the same program as it runs. Ours is
// timed through the command line, the original inside Python. It needs ffmpeg.
//
//	go run ./bench/images [flags]
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"tuitest.example/tui-test/bench/harness"
)

const screenshotRounds = 100

// export is one video, and how many times faster and smaller ours must be.
type export struct {
	scenario, format string
	faster, smaller  float64
}

func main() {
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "seed of the generated output; a fresh one by default")
	rounds := flag.Int("rounds", 1, "exports of each video, of which the median counts")
	scenario := flag.String("play", "", "be the recorded program: typing or scrolling")
	flag.Parse()
	if *scenario != "" {
		play(*scenario, *seed)
		return
	}
	harness.Main(func(b *harness.Bench) {
		c := comparison{b, harness.StartDriver(b.Python, "bench/images/original.py"), *seed}
		defer c.original.Close()
		harness.PrintHeading(fmt.Sprintf("Images at 80x30, seed %d", *seed))
		c.screenshot()
		for _, e := range []export{
			{"typing", "gif", 20, 10}, {"typing", "apng", 20, 10}, {"typing", "mp4", 2, 0},
			{"scrolling", "gif", 10, 1}, {"scrolling", "apng", 2, 1}, {"scrolling", "mp4", 2, 0},
		} {
			c.video(e, *rounds)
		}
	})
}

type comparison struct {
	*harness.Bench
	original *harness.Driver
	seed     uint64
}

// startCurrent and startOriginal run a scenario as far as its first screen.
func (c comparison) startCurrent(scenario string) {
	c.CLI(append([]string{"run", "--restart", "--"}, c.program(scenario)...)...)
	c.CLI("expect", "bell", "1")
}

func (c comparison) startOriginal(scenario string) { c.original.Work("start", c.program(scenario))() }

func (c comparison) program(scenario string) []string {
	return []string{harness.Must(os.Executable()), "-play", scenario, "-seed", fmt.Sprint(c.seed)}
}

func (c comparison) paths(format string) (original, current string) {
	return filepath.Join(c.Dir, "theirs."+format), filepath.Join(c.Dir, "ours."+format)
}

func (c comparison) screenshot() {
	original, current := c.paths("png")
	c.startOriginal("scrolling")
	c.startCurrent("scrolling")
	took := harness.MeasureMedians(screenshotRounds, c.original.Work("screenshot", original), harness.TimeAll(func() { c.CLI("screenshot", current) }))
	harness.PrintSpeedup("PNG of a full coloured screen", "original", took[0], took[1], 2)
	printSizes(original, current, 0)
}

func (c comparison) video(e export, rounds int) {
	original, current := c.paths(e.format)
	took := harness.MeasureMedians(rounds, func() time.Duration {
		c.startOriginal(e.scenario)
		return c.original.Work("record", original)()
	}, func() time.Duration {
		c.startCurrent(e.scenario)
		c.CLI("record", "start", current)
		c.CLI("submit")
		c.CLI("expect", "bell", "2", "--timeout", "30000")
		return harness.TimeAll(func() { c.CLI("record", "stop") })()
	})
	harness.PrintSpeedup(fmt.Sprintf("export %v of %s as %s", scenarioDuration, e.scenario, e.format), "original", took[0], took[1], e.faster)
	printSizes(original, current, e.smaller)
}

func printSizes(theirPath, ourPath string, target float64) {
	original, current := harness.Must(os.Stat(theirPath)).Size(), harness.Must(os.Stat(ourPath)).Size()
	ratio, goal := float64(original)/float64(current), ""
	if target > 0 {
		goal = fmt.Sprintf("%gx smaller", target)
	}
	harness.Figure(fmt.Sprintf("  size: %.2fx smaller than %d kB", ratio, original/1000), fmt.Sprintf("%d kB", current/1000), goal, ratio >= target)
}
