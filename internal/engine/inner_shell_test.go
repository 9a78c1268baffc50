package engine

import (
	"strings"
	"testing"
	"time"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// runFakeLogin submits an ssh command that prints output after 2 s, and answers no input.
func runFakeLogin(t *testing.T, output string, test func(*fakeSession)) {
	runFake(t, session.Plan{Shell: "sh"}, func(f *fakeChild) {
		makeShell(f, func() {
			f.print(commandStartMark)
			f.main.Name, f.main.WaitsForOther, f.onInput = "ssh", true, nil
			if output != "" {
				f.after(2*time.Second, func() { f.print(output) })
			}
		})
	}, func(s *fakeSession) {
		s.submitText("ssh host")
		test(s)
	})
}

func TestInputWaitsForAnInnerShell(t *testing.T) {
	for _, c := range []struct {
		name, output string
		// The first write after the login command starts with data, after delay.
		data  string
		delay time.Duration
	}{
		{"a prompt gets the handshake", "me@host:~$ ", " eval ", 2040 * ms},
		{"a question gets the text", "Password: ", "t", 2250 * ms},
		{"an unknown prompt gets the text", ">>> ", "t", 2750 * ms},
		{"a silent login gets the text", "", "t", 20 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			runFakeLogin(t, c.output, func(s *fakeSession) {
				start, writeCount := time.Now(), readLocked(s.child, func() int { return len(s.child.writes) })
				s.submitText("text")
				write := readLocked(s.child, func() fakeWrite { return s.child.writes[writeCount] })
				if s.checkDuration(write.time.Sub(start), c.delay); !strings.HasPrefix(write.data, c.data) {
					t.Errorf("wrote %q, expected %q", write.data, c.data)
				}
			})
		})
	}
}

func TestUnansweredHandshakeIsNotRepeated(t *testing.T) {
	runFakeLogin(t, "me@host:~$ ", func(s *fakeSession) {
		writeCount := readLocked(s.child, func() int { return len(s.child.writes) })
		for range 2 {
			_, _, err := call(s, protocol.Exec, protocol.ExecArgs{Command: "true"})
			s.checkError(err, "tracking is unavailable")
		}
		if writes := readLocked(s.child, func() []fakeWrite { return s.child.writes[writeCount:] }); len(writes) != 1 {
			t.Errorf("got the writes %v, expected only the handshake's first line", writes)
		}
	})
}
