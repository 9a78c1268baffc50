package inspect

import (
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// ResolveText handles protocol.ResolveText.
func ResolveText(s *session.Session, c *session.Call, query *protocol.Query) (protocol.Matches, error) {
	match, err := FindOne(s, c, query)
	return protocol.Matches{Matches: []protocol.Match{match}}, err
}
