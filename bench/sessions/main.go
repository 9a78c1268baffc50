// Sessions times the command line and the daemon beside the original's engine,
// tmux, and a reader that discards. It needs Linux, python3 and tmux.
//
//	go run ./bench/sessions [-seed N] [SECTION...]
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	. "tuitest.example/tui-test/bench/harness" //nolint:revive,staticcheck // its words are this program's vocabulary
	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

//go:embed original.py
var originalDriver []byte

type bench struct {
	*Bench
	seed     uint64
	original *Driver
	term     *client.Terminal // the default session, over one open connection
}

func main() {
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "seed of the generated output; a fresh one by default")
	flag.Parse()
	Main(func(base *Bench) {
		daemons := client.NewDaemons()
		daemons.Executable = base.Engine
		b := &bench{base, *seed, StartDriver(base.Python, base.File("original.py", originalDriver)), &client.Terminal{Transport: daemons, Session: protocol.DefaultSession}}
		defer b.original.Close()
		b.tmux("new-session", "-d", "-x", "80", "-y", "30", "bash --norc")
		defer b.tmux("kill-server")
		fmt.Printf("Medians, with an empty home directory; seed %d\n", *seed)
		for _, section := range []struct {
			name string
			run  func()
		}{{"steps", b.steps}, {"floods", b.floods}, {"history", b.history}, {"shells", b.shells}, {"growth", b.growth}} {
			if flag.NArg() == 0 || slices.Contains(flag.Args(), section.name) {
				section.run()
			}
		}
	})
}

func (b *bench) tmux(args ...string) {
	Run(append([]string{"tmux", "-S", filepath.Join(b.Dir, "tmux"), "-f", "/dev/null"}, args...)...)
}

func do[A, R any](b *bench, op protocol.Op[A, R], args A) R {
	return Must(client.Call(context.Background(), b.term, op, args))
}

func newLongWait() protocol.Wait { return protocol.Wait{Timeout: new(int64(600_000))} }

// reopen starts a new shell in both engines.
func (b *bench) reopen() protocol.OpenResult {
	b.original.Work("reopen")()
	do(b, protocol.Close, protocol.CloseArgs{})
	return do(b, protocol.Open, protocol.OpenArgs{})
}

func (b *bench) command(line string) Timed {
	return TimeAll(func() {
		do(b, protocol.Submit, protocol.TypeArgs{Text: line})
		do(b, protocol.WaitCommand, newLongWait())
	})
}
