package engine

import (
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
	"tuitest.example/tui-test/protocol"
)

func TestClosedSessionsLeaveNoGoroutineOrDescriptor(t *testing.T) {
	testenv.Need(t, "sh")
	m := NewManager(Options{Home: paths.At(t.TempDir())})
	defer m.Close()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	round := func(i int) {
		ctx, term := t.Context(), &client.Terminal{Transport: m, Session: strconv.Itoa(i)}
		args := protocol.RunArgs{Program: "sh", Args: []string{"-c", `printf 'up\033[6n\033[?2026h'; read x`}}
		args.Backend = []string{"native", "charm"}[i%2]
		check(client.Call(ctx, term, protocol.Run, args))
		check(client.Call(ctx, term, protocol.KeyPress, protocol.KeyArgs{Keys: []string{"a"}}))
		check(client.Call(ctx, term, protocol.Close, protocol.CloseArgs{}))
	}
	held := func() (goroutines, descriptors int) {
		open, err := os.ReadDir("/proc/self/fd")
		check(nil, err)
		return runtime.NumGoroutine(), len(open)
	}
	round(0)
	goroutines, descriptors := held()
	for i := range 20 {
		round(i)
	}
	for deadline := time.Now().Add(10 * time.Second); ; runtime.Gosched() {
		g, d := held()
		if g <= goroutines && d <= descriptors {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("goroutines went from %d to %d, descriptors from %d to %d", goroutines, g, descriptors, d)
		}
	}
}
