package inspect

import (
	"slices"

	"tuitest.example/tui-test/internal/engine/probe"
	"tuitest.example/tui-test/internal/engine/search"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/engine/terminal"
	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/protocol"
)

// FindText handles protocol.FindText.
func FindText(s *session.Session, c *session.Call, query *protocol.Query) (protocol.Matches, error) {
	target, err := search.New(s, c, query, false)
	if err != nil {
		return protocol.Matches{}, err
	}
	if target.Find(); target.FindError != nil || target.IsTreeMissing() {
		return protocol.Matches{}, s.Fail(c, target.DescribeFailure(""))
	}
	return protocol.Matches{Matches: target.PrepareMatches(target.Matches)}, nil
}

// FindOne handles protocol.FindOne.
func FindOne(s *session.Session, c *session.Call, query *protocol.Query) (protocol.Match, error) {
	target, err := search.New(s, c, query, true)
	if err != nil {
		return protocol.Match{}, err
	}
	if target.Find(); len(target.Matches) == 0 || target.FindError != nil {
		return protocol.Match{}, s.Fail(c, target.DescribeFailure("no match found for "+target.String()))
	}
	return target.PrepareMatches(target.Matches)[0], nil
}

// HighlightText handles protocol.HighlightText.
func HighlightText(s *session.Session, c *session.Call, args *protocol.HighlightArgs) (protocol.Matches, error) {
	target, err := search.New(s, c, &args.Query, false)
	if err != nil {
		return protocol.Matches{}, err
	}
	target.IncludeEcho = true
	if err := target.WaitUntilPresent(c, "timed out after "+session.FormatDuration(c.Timeout)+" waiting for a "+target.String()+" match to highlight"); err != nil {
		return protocol.Matches{}, err
	}
	s.Highlights = nil
	for _, m := range target.Matches {
		for _, span := range m.Spans {
			span.Row -= target.GetRowOffset()
			s.Highlights = append(s.Highlights, span)
		}
	}
	s.Notify()
	return protocol.Matches{Matches: target.PrepareMatches(target.Matches)}, nil
}

// GetTree handles protocol.GetTree.
func GetTree(s *session.Session, c *session.Call, args *protocol.TreeArgs) (result protocol.Tree, err error) {
	var nodes []*semantic.Node
	if args.Given() || args.Locator != nil {
		target, err := search.WaitForNodes(s, c, &args.NodeArgs, false)
		if err != nil {
			return result, err
		}
		nodes = s.Semantic.Tree.GetSubtrees(target.GetNodes())
	} else {
		err = s.WaitUntil(c, c.Timeout, func(o *probe.Observation) (bool, error) {
			if s.Semantic.Tree == nil && s.IsReady() {
				return false, terminal.ErrTimedOut // no program is running that could send one
			}
			return s.Semantic.Tree != nil && (s.HasReacted(o) && s.IsTreeCurrent(o) || o.DeadlineExpired), nil
		})
		if err != nil {
			return result, s.Explain(c, err, func() session.Failure { return search.DescribeMissingTree(s) })
		}
		nodes = s.Semantic.Tree.Nodes
	}
	return protocol.Tree{Nodes: semantic.List(nodes, args.All || slices.Contains(args.State, "hidden"), s.Secrets.Declared.String)}, nil
}

// GetProgramLog returns the log records of an instrumented program, masked.
func GetProgramLog(s *session.Session) []protocol.LogRecord {
	records := []protocol.LogRecord{}
	if channel := s.Semantic.Channel; channel != nil {
		records = append(records, channel.Log...)
	}
	for i := range records {
		r := &records[i]
		r.Message = s.Secrets.MaskText(r.Message)
		s.Secrets.MaskJSON(r.Attrs)
	}
	return records
}
