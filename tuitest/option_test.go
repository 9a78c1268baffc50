package tuitest

import (
	"maps"
	"reflect"
	"testing"
	"time"

	"tuitest.example/tui-test/protocol"
)

// TestOptionsReachTheWire gives options to the arguments of an operation that takes them.
func TestOptionsReachTheWire(t *testing.T) {
	for _, c := range []struct {
		op       *protocol.Spec
		opts     []Option
		expected string
	}{
		{protocol.ExpectText.Spec, []Option{New(), Stream(), Full(), Not(), Normalize()}, `{"full":true,"new":true,"not":true,"stream":true,"whitespace":"normalize"}`},
		{protocol.ExpectSnapshot.Spec, []Option{Update(true), IncludeTitle(), IncludeStyle()}, `{"include_style":true,"include_title":true,"update":true}`},
		{protocol.Type.Spec, []Option{Secret(), Delay(1500 * time.Microsecond)}, `{"delay":2,"secret":true}`},
		{protocol.Exec.Spec, []Option{Check()}, `{"check":true}`},
		{protocol.MouseClick.Spec, []Option{Button("right"), Clicks(2), Alt(), Ctrl(), Shift()}, `{"alt":true,"button":"right","clicks":2,"ctrl":true,"shift":true}`},
		{protocol.Screenshot.Spec, []Option{Zoom(1.5), Background("#102030"), Transparent()}, `{"background":"#102030","transparent":true,"zoom":1.5}`},
		{protocol.RecordStart.Spec, []Option{FPS(12), Speed(2), IdleTimeLimit(time.Second / 2)}, `{"fps":12,"idle_time_limit":0.5,"speed":2}`},
		{protocol.Open.Spec, []Option{Shell("zsh"), NoRC(), Backend("charm"), Dir("d"), Replace()}, `{"backend":"charm","cwd":"d","no_rc":true,"restart":true,"shell":"zsh"}`},
		{protocol.Run.Spec, []Option{Redact("a"), Redact("b"), RedactPattern("c+"), UnsetEnv("D")}, `{"redact":["a","b"],"redact_pattern":["c+"],"unset_env":["D"]}`},
		{protocol.Run.Spec, []Option{WaitReady(false), Profile(protocol.Profile{Scrollback: new(5)})}, `{"no_wait_ready":true,"profile":{"scrollback":5}}`},
		{protocol.Restart.Spec, []Option{Grace(time.Second)}, `{"graceful_timeout":1000}`},
	} {
		args := reflect.New(c.op.Args).Interface()
		unset := protocol.WireArgs(args)
		if err := apply(args, c.op.Name, c.opts); err != nil {
			t.Error(err)
		}
		set := protocol.WireArgs(args)
		maps.DeleteFunc(set, func(key string, _ any) bool { return unset[key] != nil })
		if got, err := protocol.Marshal(set); err != nil || string(got) != c.expected {
			t.Errorf("%s gets %s, %v; expected %s", c.op.Name, got, err, c.expected)
		}
	}
}
