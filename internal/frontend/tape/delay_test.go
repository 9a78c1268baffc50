package tape

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

// fakeProgram answers `wait input` for a program that is active until idleTime.
type fakeProgram struct {
	client.Transport
	idleTime time.Time
}

func (p fakeProgram) Call(_ context.Context, _ *protocol.Request, result any) error {
	result.(*protocol.SettleResult).Idle = !time.Now().Before(p.idleTime)
	return nil
}

func TestDelayIsRealOnlyWhileTheProgramIsActive(t *testing.T) {
	const delay = 5 * time.Second
	for _, testCase := range []struct {
		activeDuration time.Duration
		realTime       bool
		expected       time.Duration
	}{{0, false, 0}, {time.Second, false, time.Second}, {time.Hour, false, delay}, {0, true, delay}} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			terminal := &client.Terminal{Transport: fakeProgram{idleTime: start.Add(testCase.activeDuration)}}
			if err := spendDelay(t.Context(), terminal, delay, testCase.realTime); err != nil || time.Since(start) != testCase.expected {
				t.Errorf("%+v: took %v, %v", testCase, time.Since(start), err)
			}
		})
	}
}
