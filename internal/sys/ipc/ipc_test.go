package ipc_test

import (
	"errors"
	"io"
	"net"
	"testing"

	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/internal/testenv"
)

func TestListenerLifecycle(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	h := paths.At(t.TempDir())
	address := h.Socket("s")
	check(h.PrepareSocket("s"))
	listener, err := ipc.Listen(address)
	check(err)

	// A client may come before Accept, and what it wrote outlives its hanging up.
	client, err := ipc.Dial(address)
	check(err)
	server, err := listener.Accept()
	check(err)
	_, err = io.WriteString(client, "last words")
	check(errors.Join(err, client.Close()))
	if actual, err := io.ReadAll(server); string(actual) != "last words" || err != nil {
		t.Errorf("read %q, %v", actual, err)
	}
	check(server.Close())

	ended := make(chan error)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				ended <- err
				return
			}
			_ = conn.Close()
		}
	}()
	if !testenv.Wine() { // whose version 8 ignores FILE_FLAG_FIRST_PIPE_INSTANCE
		if _, err := ipc.Listen(address); err == nil {
			t.Error("a second listener took the address")
		}
	}
	check(listener.Close())
	if err := <-ended; !errors.Is(err, net.ErrClosed) {
		t.Errorf("Accept ended with %v", err)
	}
	if _, err := ipc.Dial(address); !errors.Is(err, ipc.ErrNoListener) {
		t.Errorf("Dial after Close: %v", err)
	}
}
