package session

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/paths"
)

// SemanticState is what an instrumented program has reported about its widgets.
type SemanticState struct {
	Channel *semantic.Channel // nil if it could not be opened
	Tree    *semantic.Tree

	treeTime    time.Time
	treeAtInput *semantic.Tree // valid if Tree arrived after the last input
}

var channelCount atomic.Int64

// open returns the variables that offer a side channel to the child. A session
// without one works as it does for any program that is not instrumented.
func (st *SemanticState) open(home paths.Home, plan *Plan) (env []string) {
	const endpointVariable = "TERMWRIGHT_ENDPOINT"
	if slices.Contains(plan.UnsetEnv, endpointVariable) || environ.List(plan.Env).Get(endpointVariable) != "" {
		return nil
	}
	name := fmt.Sprintf(".%d-%d%s", os.Getpid(), channelCount.Add(1), paths.ChannelSuffix)
	if home.PrepareSocket(name) != nil {
		return nil
	}
	if st.Channel, _ = semantic.Listen(home.Socket(name)); st.Channel == nil {
		return nil
	}
	return st.Channel.Env()
}

func (st *SemanticState) close() {
	if st.Channel != nil {
		st.Channel.Close()
	}
}

func (s *Session) serveSemanticChannel() {
	st := &s.Semantic
	if st.Channel == nil {
		return
	}
	s.FeedEmulator = func(p []byte) { st.Channel.Feed(s.Emulator, p) }
	st.Channel.Serve(s.Mutex(), func() {
		st.treeAtInput = s.GetTreeAtInput()
		st.Tree, st.treeTime = st.Channel.Tree, time.Now()
		s.Notify()
	})
}

// IsTreeCurrent reports whether no newer tree is expected.
func (s *Session) IsTreeCurrent(o *probe.Observation) bool {
	return s.Semantic.Channel == nil || o.Reached(s.Semantic.Channel.GetPendingDeadline())
}

// GetTreeAtInput returns the tree as it was when the last input was sent.
func (s *Session) GetTreeAtInput() *semantic.Tree {
	if s.Semantic.treeTime.After(s.Settle.Input.Time) {
		return s.Semantic.treeAtInput
	}
	return s.Semantic.Tree
}
