package sandbox

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"
)

const limitCheckInterval = 2 * time.Millisecond

// instructionCounter counts the interpreter's calls of Done, which precede each instruction. It
// stays done, so pcall cannot ignore the limit.
type instructionCounter struct {
	context.Context
	left  int
	spent chan struct{}
}

func newInstructionCounter() *instructionCounter {
	return &instructionCounter{context.Background(), MaxInstructions, make(chan struct{})}
}

// Done implements context.Context.
func (i *instructionCounter) Done() <-chan struct{} {
	if i.left--; i.left == -1 {
		close(i.spent)
	}
	return i.spent
}

// Err implements context.Context.
func (i *instructionCounter) Err() error {
	if i.left >= 0 {
		return nil
	}
	return fmt.Errorf("it ran more than %d instructions", MaxInstructions)
}

// enforceLimits ends the process if it uses too much time or memory before done is closed.
func enforceLimits(done <-chan struct{}) {
	ticks, late := time.Tick(limitCheckInterval), time.After(MaxTime)
	var used runtime.MemStats // linking runtime/metrics would slow the start of every CLI call
	for {
		select {
		case <-done:
			return
		case <-late:
			os.Exit(exitTime)
		case <-ticks:
			if runtime.ReadMemStats(&used); used.HeapAlloc+used.StackInuse > MaxMemory {
				os.Exit(exitMemory)
			}
		}
	}
}
