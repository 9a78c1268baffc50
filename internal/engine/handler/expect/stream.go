package expect

import (
	"reflect"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/engine/crash"
	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// streamState is the output that `expect text --stream` has not consumed.
type streamState struct {
	*transcript.Stream
	offset int64
	// lastMatched is the request that consumed last. Rechecking it for a hold duration must not consume again.
	lastMatched *protocol.Request
}

// update feeds the stream all new output except the command lines typed at prompts.
func (st *streamState) update(s *session.Session) {
	if st.Stream == nil {
		st.Stream = transcript.NewStream()
	}
	feedTo := func(end int64) {
		if end > st.offset {
			raw, lost := s.Transcript.Slice(st.offset, end)
			if lost > 0 {
				st.Feed([]byte{ansi.CAN}) // the end of an open sequence may have been lost
				st.IsTruncated = true
			}
			st.Feed(raw)
			st.offset = end
		}
	}
	echoes, typingOffset := s.Prompt.GetEchoSpans()
	for _, echo := range echoes {
		if echo.To > st.offset {
			feedTo(echo.From.Offset)
			st.Feed([]byte("\n"))
			st.offset = echo.To
		}
	}
	if typingOffset >= 0 {
		feedTo(typingOffset)
	} else {
		feedTo(s.Transcript.End())
	}
}

func expectStream(s *session.Session, c *session.Call, args *protocol.ExpectTextArgs) (result protocol.AssertionResult, err error) {
	if plain := (protocol.Query{Text: args.Text, Regex: args.Regex, Whitespace: "exact"}); args.New || args.Count != nil || !reflect.DeepEqual(args.Query, plain) {
		return result, protocol.Usagef("the stream does not support style or position filters").WithHint(protocol.HintStreamOptions)
	}
	pattern, err := textmatch.Compile(args.Text, args.Regex)
	if err != nil {
		return result, protocol.AsUsage(err)
	}
	stream := session.GetExtension[streamState](s)
	if args.Not {
		err = stream.expectAbsent(s, c, args.Text, pattern, &result.Warnings)
		return result, err
	}
	if stream.lastMatched == c.Request {
		return result, nil
	}
	deadline := time.Now().Add(c.Timeout)
	err = s.WaitUntil(c, c.Timeout, func(*probe.Observation) (bool, error) {
		stream.update(s)
		match, err := pattern.FindIndexBefore(stream.Text(), deadline)
		if err != nil {
			return false, terminal.ErrTimedOut
		}
		if match != nil {
			stream.Consume(match[1])
			stream.lastMatched = c.Request
		}
		return match != nil, nil
	})
	return result, s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetState(c, err, "'"+args.Text+"'", "part of the output"), Body: stream.formatUnconsumed(s)}
	})
}

// expectAbsent fails as soon as pattern matches, because printed text stays in the stream. It consumes nothing.
func (st *streamState) expectAbsent(s *session.Session, c *session.Call, text string, pattern *textmatch.Pattern, warnings *protocol.Warnings) error {
	var shutdown crash.ShutdownWatcher
	deadline := time.Now().Add(c.Timeout)
	err := s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
		isSettled := !s.IsShuttingDown(o, &shutdown) && s.CanTrustAbsence(o, warnings)
		st.update(s)
		switch match, err := pattern.FindIndexBefore(st.Text(), deadline); {
		case err != nil:
			return false, terminal.ErrTimedOut
		case match != nil:
			return false, s.Fail(c, session.Failure{Reason: protocol.ReasonUnexpectedMatch, Summary: "the output contained '" + text + "'", Body: st.formatUnconsumed(s)})
		case st.IsTruncated:
			return false, s.Fail(c, session.Failure{Reason: protocol.ReasonOutputDropped, Summary: "cannot confirm that '" + text + "' is absent: the start of the output was dropped"})
		}
		return isSettled, nil
	})
	if err == nil {
		return checkNoCrash(s, c, "'"+text+"'")
	}
	return s.Explain(c, err, func() session.Failure {
		return session.Failure{Summary: session.DescribeUnmetState(c, err, "'"+text+"'", "absent from the output")}
	})
}

func (st *streamState) formatUnconsumed(s *session.Session) string {
	return "--- not yet consumed ---\n" + s.Excerpt(string(st.Text()), session.FailureOutputBytes) + "\n---"
}
