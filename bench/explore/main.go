// Command explore compares `tui-test explore` with Bombadil, on the programs with seeded defects.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // the harness is the vocabulary of the benchmarks
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
	"tuitest.example/tui-test/testprograms/seeded"
)

const bombadilPackage = "@antithesishq/bombadil@0.7.0"

var (
	duration      = flag.Duration("duration", 5*time.Second, "how long each tool explores each program")
	programFilter = flag.String("program", "curses", "count the defects of programs whose name contains this; empty for all")
)

// result is what one tool did with one program.
type result struct {
	stepCount  int
	hasFinding bool
}

func main() {
	flag.Parse()
	prefix := Must(filepath.Abs(".cache/bombadil"))
	Run("npm", "install", "--silent", "--prefix", prefix, bombadilPackage)
	bombadil := filepath.Join(prefix, "node_modules", ".bin", "bombadil")
	Main(func(b *Bench) {
		PrintHeading(fmt.Sprintf("Exploring, for %s each", *duration))
		ours, theirs := runExplore(b, "seeded-curses"), runBombadil(b, bombadil, "seeded-curses")
		ourRate, theirRate := float64(ours.stepCount)/duration.Seconds(), float64(theirs.stepCount)/duration.Seconds()
		Figure("steps a second, on a quiescent program", fmt.Sprintf("%.0f", ourRate), fmt.Sprintf("10x Bombadil's %.0f", theirRate), theirRate > 0 && ourRate >= 10*theirRate)
		var ourCount, theirCount, totalCount int
		for _, defect := range seeded.ListDefects() {
			if !strings.Contains(defect.Program, *programFilter) {
				continue
			}
			if totalCount++; runExplore(b, defect.Program, defect.Name).hasFinding {
				ourCount++
			}
			if runBombadil(b, bombadil, defect.Program, defect.Name).hasFinding {
				theirCount++
			}
		}
		Figure(fmt.Sprintf("seeded defects found, of %d", totalCount), fmt.Sprint(ourCount), fmt.Sprintf("twice Bombadil's %d", theirCount), ourCount >= max(2*theirCount, 1))
	}, "tools")
}

func runExplore(b *Bench, program string, args ...string) result {
	argv := []string{"explore", "--json", "--max-findings", "1", "--duration", fmt.Sprint(duration.Milliseconds()), "--output", filepath.Join(b.Dir, "explore"), "--", testenv.Find(program)}
	output, _ := exec.Command(b.Binary, append(argv, args...)...).Output() // a finding is exit 1
	var reply struct {
		Data    protocol.Exploration `json:"data"`
		Message string               `json:"message"`
	}
	if Check(protocol.Unmarshal(output, &reply)); reply.Message != "" {
		Check(fmt.Errorf("explore %s: %s", program, reply.Message))
	}
	return result{reply.Data.StepCount, len(reply.Data.Findings) > 0}
}

// runBombadil uses its default specification, and credits it with any violation.
func runBombadil(b *Bench, bombadil, program string, args ...string) (r result) {
	directory := Must(os.MkdirTemp(b.Dir, "bombadil"))
	defer os.RemoveAll(directory)
	argv := []string{"terminal", "test", "--time-limit", fmt.Sprintf("%.0fs", duration.Seconds()), "--output-path", directory, "--", testenv.Find(program)}
	command := exec.Command(bombadil, append(argv, args...)...)
	command.Dir = directory
	_ = command.Run() // its trace has the outcome
	trace := Must(os.Open(filepath.Join(directory, "trace.jsonl")))
	defer trace.Close()
	scanner := bufio.NewScanner(trace)
	for scanner.Buffer(nil, 1<<30); scanner.Scan(); r.stepCount++ {
		var entry struct {
			Violations []any `json:"violations"`
		}
		Check(protocol.Unmarshal(scanner.Bytes(), &entry))
		r.hasFinding = r.hasFinding || len(entry.Violations) > 0
	}
	Check(scanner.Err())
	return r
}
