package inspect

import (
	"tuitest.example/tui-test/internal/engine/journal"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/protocol"
)

// GetOutput handles protocol.GetOutput.
func GetOutput(s *session.Session, _ *session.Call, args *protocol.Filter) (result protocol.Value[*string], err error) {
	filter, err := transcript.NewFilter(*args, 0)
	if span := s.Prompt.GetCommandOutput(); err == nil && span != nil {
		result.Value = new(string)
		*result.Value, result.OmittedCounts = s.GetSpanText(*span, filter)
	}
	return result, err
}

// readCursor is where the next `read` starts.
type readCursor transcript.Position

// Read handles protocol.Read.
func Read(s *session.Session, _ *session.Call, args *protocol.Filter) (result protocol.UnreadOutput, err error) {
	filter, err := transcript.NewFilter(*args, session.DefaultOutputBytes)
	if err != nil {
		return result, err
	}
	cursor := session.GetExtension[readCursor](s)
	span := transcript.Span{From: transcript.Position(*cursor), To: s.Transcript.End()}
	*cursor = readCursor(s.OutputPosition())
	result.Text, result.OmittedCounts = s.GetSpanText(span, filter)
	return result, nil
}

// GetJournal handles protocol.GetJournal.
func GetJournal(s *session.Session, _ *session.Call, _ *protocol.None) (protocol.Journal, error) {
	return protocol.Journal{Dropped: s.Journal.DroppedCount, Steps: journal.MaskSteps(s.CopySteps(), &s.Secrets)}, nil
}
