package tools

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/cast"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

func init() { bind(protocol.GetRecording, getRecording) }

func getRecording(ctx context.Context, in *invocation, a *protocol.RecordingArgs) error {
	name := cmp.Or(a.Session, in.Terminal.Session)
	in.Terminal.Session = name
	live, err := client.Call(ctx, in.Terminal, protocol.FlushRecording, protocol.None{})
	if protocol.KindOf(err) == protocol.KindUsage {
		return err
	}
	if err != nil && protocol.KindOf(err) != protocol.KindNoSession {
		in.PrintNote("the recording may lack its end: " + err.Error())
	}
	path := live.Path
	if path == "" {
		profile, err := in.LoadProfile(a.Config, a.Profile)
		if err != nil {
			return err
		}
		path = paths.Find().Recording(profile.Recording.Directory, name)
	}
	if err := cast.Copy(in.Stdout, path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return protocol.Errorf(protocol.KindNoSession, "no recording for session '%s'", name)
}
