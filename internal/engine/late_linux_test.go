package engine

import (
	"cmp"
	"flag"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

var lateRounds = flag.Int("late", 0, "run every framework, cause and delay of TestLateErrors, and this many healthy runs of each framework")

// lateProgram is a real program that reports an error some time after a key.
type lateProgram struct {
	command string
	// maxTimerDelay is in milliseconds. A periodic program hides a timer beyond the window.
	maxTimerDelay int
}

func listLatePrograms() []lateProgram {
	programs := []lateProgram{{"late-python asyncio", 800}, {"late-python prompt_toolkit", 350}, {"late-ink", 800}, {"late-python textual", 350}, {"late-bubbletea", 350}}
	if *lateRounds > 0 {
		programs = append(programs, lateProgram{"late-ratatui", 350})
	}
	return programs
}

// startDelayServer answers each connection after the milliseconds that it sends.
func startDelayServer(t *testing.T) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go func() {
				var milliseconds time.Duration
				_, _ = fmt.Fscanln(connection, &milliseconds)
				time.AfterFunc(milliseconds*time.Millisecond, func() {
					fmt.Fprintln(connection)
					connection.Close()
				})
			}()
		}
	}()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// pressEnterAndCheck reports whether `expect text ERROR --not` passed before ERROR appeared.
func pressEnterAndCheck(t *testing.T, port string, argv ...string) (passed bool) {
	m := NewManager(Options{Home: paths.At(t.TempDir())})
	defer m.Close()
	ctx, terminal := t.Context(), &client.Terminal{Transport: m, Session: "s"}
	args := protocol.RunArgs{Program: testenv.Need(t, argv[0]), Args: argv[1:]}
	args.Env, args.TimeoutText = []string{"LATE_PORT=" + port}, new(int64(120000))
	_, runErr := client.Call(ctx, terminal, protocol.Run, args)
	_, readyErr := client.Call(ctx, terminal, protocol.ExpectText, protocol.ExpectTextArgs{Query: protocol.Query{Text: "ready"}})
	_, keyErr := client.Call(ctx, terminal, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"Enter"}})
	first, err := client.Call(ctx, terminal, protocol.WaitAny, protocol.ConditionsArgs{Conditions: []protocol.Condition{
		{Method: protocol.ExpectText.Name, Params: map[string]any{"text": "ERROR", "not": true}},
		{Method: protocol.ExpectText.Name, Params: map[string]any{"text": "ERROR"}},
	}})
	if err := cmp.Or(runErr, readyErr, keyErr, err); err != nil {
		t.Fatal(err)
	}
	if text, _ := client.Call(ctx, terminal, protocol.GetText, protocol.TextArgs{}); first.Index == 0 && !strings.Contains(text.Text, "Saving") {
		t.Errorf("the check passed before the program reacted:\n%s", text.Text)
	}
	return first.Index == 0
}

func TestLateErrors(t *testing.T) {
	port, delays := startDelayServer(t), []int{100}
	if *lateRounds > 0 {
		delays = []int{100, 350, 800}
	}
	for _, program := range listLatePrograms() {
		t.Run(program.command, func(t *testing.T) {
			t.Parallel()
			for _, cause := range []string{"timer", "cpu", "child", "socket"} {
				for _, delay := range delays {
					if (cause != "timer" || delay <= program.maxTimerDelay) && pressEnterAndCheck(t, port, append(strings.Fields(program.command), cause, strconv.Itoa(delay))...) {
						t.Errorf("an error from %s after %d ms passed", cause, delay)
					}
				}
			}
			for range max(*lateRounds, 1) {
				if !pressEnterAndCheck(t, port, append(strings.Fields(program.command), "none", "0")...) {
					t.Error("the healthy program failed")
				}
			}
		})
	}
}
