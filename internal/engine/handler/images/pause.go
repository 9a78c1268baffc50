package images

import (
	"time"

	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// A pause is a pair of markers in the clip. The cast itself never pauses; the export omits what lies between them.
const (
	pauseLabel  = "tui-test: record pause"
	resumeLabel = "tui-test: record resume"
)

func getPauseSegments() map[string]replay.Segment {
	return map[string]replay.Segment{pauseLabel: {Hidden: true}, resumeLabel: {}}
}

func newNoRecordingError() error {
	return protocol.Usagef("no recording is active; `record start OUT` begins one")
}

// PauseRecording handles protocol.RecordPause.
func PauseRecording(s *session.Session, _ *session.Call, _ *protocol.None) error {
	return setPaused(s, true, pauseLabel, "the recording is already paused")
}

// ResumeRecording handles protocol.RecordResume.
func ResumeRecording(s *session.Session, _ *session.Call, _ *protocol.None) error {
	return setPaused(s, false, resumeLabel, "the recording is not paused")
}

func setPaused(s *session.Session, isPaused bool, label, unchangedMessage string) error {
	r := session.GetExtension[state](s).activeRecording
	switch {
	case s.Recorder.Clip == nil:
		return newNoRecordingError()
	case !r.options.Format.IsVideo():
		return protocol.Usagef("a cast recording cannot be paused or resumed; record a video, such as a GIF")
	case r.isPaused == isPaused:
		return protocol.Usagef("%s", unchangedMessage)
	}
	r.isPaused = isPaused
	s.Recorder.FlushBufferedOutput()
	s.Recorder.Clip.Mark(time.Now(), label)
	return nil
}

// AddMarker handles protocol.RecordMarker.
func AddMarker(s *session.Session, _ *session.Call, args *protocol.MarkArgs) error {
	s.Recorder.RecordUnmaskedMarker(args.Label)
	return nil
}
