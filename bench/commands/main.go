// Commands times every command through each interface, on the usual terminal and
// on a far larger one, beside the original's engine and tmux. It needs Linux,
// python3, node, cargo, tmux, Chromium and `make tools`.
//
//	go run ./bench/commands [-seed N] [-only REGEX] [-size small|large]
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // its words are this program's vocabulary
	"tuitest.example/tui-test/internal/testenv"
)

const (
	// maxTurnDuration limits row.repeats, since slow steps vary less.
	maxTurnDuration = 300 * time.Millisecond
	// maxRepeatedDuration is the time above which steps run only once.
	maxRepeatedDuration = 2 * time.Second
)

type size struct {
	name                string
	cols, rows, history int
}

func main() {
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "seed of the generated output; a fresh one by default")
	only := flag.String("only", "", "time only the rows that match this regex")
	oneSize := flag.String("size", "", "small or large; both by default")
	flag.Parse()
	Main(func(b *Bench) {
		Check(os.Setenv("PATH", filepath.Dir(b.Binary)+":"+testenv.Path()))
		Check(os.Setenv("TUI_TEST_BIN", b.Binary))
		Check(os.Chdir(b.Dir))
		for name, script := range scripts {
			b.File(name, []byte(script))
		}
		for _, s := range []size{{"small", 80, 30, 10_000}, {"large", 400, 120, 100_000}} {
			if *oneSize == "" || *oneSize == s.name {
				fmt.Printf("\nMilliseconds at %dx%d with %d lines of history; seed %d\n", s.cols, s.rows, s.history, *seed)
				compare(b, s, rows(s, writeLogFile(b, s, *seed)), Must(regexp.Compile(*only)))
			}
		}
		if missing := listUntimedCommands(rows(size{}, "")); missing != "" {
			fmt.Println("\nNot timed:", missing)
		}
	}, "node", "rust-driver")
}

func compare(b *Bench, s size, rows []row, only *regexp.Regexp) {
	b.File("tui-test.toml", fmt.Appendf(nil, "[profiles.default]\nscrollback = %d\n", s.history))
	all := listContenders(b, s)
	for _, c := range all {
		defer c.close()
	}
	table := newTable(all)
	for _, r := range rows {
		if r.setUp || only.MatchString(r.title()) {
			if times := measure(all, r); !r.setUp {
				table.add(r, times)
			}
		}
	}
	table.summarize()
}

// measure returns each contender's time for a row, or 0 where it has no such steps. The contenders
// alternate, and each sample is the mean of a few milliseconds of calls.
func measure(all []contender, r row) []time.Duration {
	turns := make([]Timed, len(all))
	for i, c := range all {
		timeSteps := func(repeats int) time.Duration {
			if r.before != nil {
				r.before()
				repeats = 1
			}
			return c.time(r.getSteps(c.name), repeats)
		}
		switch first := timeSteps(1); {
		case first == 0:
			turns[i] = func() time.Duration { return 0 }
		case first > maxRepeatedDuration:
			turns[i] = func() time.Duration { return first }
		default:
			repeats := max(1, min(20, int(4*time.Millisecond/first)), min(r.repeats, int(maxTurnDuration/first)))
			turns[i] = func() time.Duration { return timeSteps(repeats) }
		}
	}
	if r.setUp {
		return nil
	}
	return MeasureMedians(5, turns...)
}

// contender is one way to carry out steps, on a terminal of its own.
type contender struct {
	name string
	// time returns the mean time of the steps, or 0 if it lacks one of them.
	time  func(steps []step, repeats int) time.Duration
	close func()
}

// newInProcessTimer builds a contender's timer from its function that prepares one step, which
// returns nil for an unsupported step.
func newInProcessTimer(prepare func(step) func()) func([]step, int) time.Duration {
	return func(steps []step, repeats int) time.Duration {
		works := make([]func(), len(steps))
		for i, s := range steps {
			works[i] = prepare(s)
		}
		if slices.ContainsFunc(works, func(work func()) bool { return work == nil }) {
			return 0
		}
		return Mean(repeats, TimeAll(func() {
			for _, work := range works {
				work()
			}
		}))()
	}
}
