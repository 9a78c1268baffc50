// Package demo makes a video of a test. A Recorder stands between the test and
// its engine: it slows typing to a readable rate, and marks the pauses and
// overlays that exist only in the video. It never changes a call's result.
package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/frontend/timeline"
	"tuitest.example/tui-test/protocol"
)

// The pace of a video.
const (
	inputHold   = 600 * time.Millisecond // the screen before each input, unless a pause precedes it
	finalHold   = 3 * time.Second        // likewise, the last screen of each program
	pressHold   = 200 * time.Millisecond // a pressed mouse button
	typingDelay = 45 * time.Millisecond
	keyDelay    = 200 * time.Millisecond // between the keys of one `key press`
	// maxTypingDuration shortens the delay for long input, which is typed in real time.
	maxTypingDuration = 3 * time.Second
)

// Recorder is a client.Transport for one run of one test. Its calls must not overlap.
type Recorder struct {
	engine   client.Transport
	enabled  bool
	flags    protocol.DemoStyle // from the command line; they override args
	args     protocol.DemoArgs
	terminal *client.Terminal // the session that is recorded

	timeline   *timeline.Timeline
	overlay    scene.Overlay
	isPaused   bool // no input has followed the last pause
	profile    protocol.Profile
	recordings []*recording
	isLive     bool // the last of recordings belongs to an open session
	err        error
}

// recording is the cast of one spawn.
type recording struct {
	cast []byte
	// keySegments holds, for each `key press` in order, the labels of the segments that show its keys.
	keySegments [][]string
}

// NewRecorder wraps engine. Unless enabled, it only validates `demo` and `pause`.
func NewRecorder(engine client.Transport, enabled bool, flags protocol.DemoStyle) *Recorder {
	return &Recorder{
		engine: engine, enabled: enabled, flags: flags, timeline: timeline.New(),
		terminal: &client.Terminal{Transport: engine, Session: protocol.DefaultSession},
	}
}

func (r *Recorder) getStyle() protocol.DemoStyle {
	flags, args := r.flags, r.args
	return protocol.DemoStyle{
		Title: cmp.Or(flags.Title, args.Title), Theme: cmp.Or(flags.Theme, args.Theme),
		ShowKeys: flags.ShowKeys || args.ShowKeys, ShowPointer: flags.ShowPointer || args.ShowPointer,
	}
}

// Call implements client.Transport.
func (r *Recorder) Call(ctx context.Context, req *protocol.Request, result any) error {
	switch args := req.Args.(type) {
	case *protocol.DemoArgs:
		return r.configure(req, *args)
	case *protocol.PauseArgs:
		if r.isLive {
			r.holdScreen(ctx, protocol.Millis(args.Duration))
			r.isPaused = true
		}
		return nil
	}
	closeArgs, isClose := req.Args.(*protocol.CloseArgs)
	switch {
	case !r.enabled || req.Session != r.terminal.Session && (!isClose || !closeArgs.All):
	case req.Op.Spawns || req.Op == protocol.Restart.Spec:
		return r.spawn(ctx, req, result)
	case isClose:
		r.saveRecording(ctx)
	case r.isLive && req.Op.Group == protocol.GroupInput:
		r.presentInput(ctx, req)
	case r.isLive && req.Op == protocol.Scroll.Spec:
		r.presentInput(ctx, req)
		defer r.startSegment(ctx, replay.Segment{}) // with the new offset
	}
	return r.engine.Call(ctx, req, result)
}

// Close implements client.Transport.
func (r *Recorder) Close() error {
	r.saveRecording(context.Background())
	return r.engine.Close()
}

func (r *Recorder) configure(req *protocol.Request, args protocol.DemoArgs) error {
	if r.recordings != nil {
		return protocol.Usagef("demo must come before open or run")
	}
	if args.Output != "" {
		args.Output = req.Caller.Abs(args.Output)
	}
	r.args, r.terminal.Session = args, req.Session
	return CheckArgs(args)
}

func (r *Recorder) spawn(ctx context.Context, req *protocol.Request, result any) error {
	wasLive := r.isLive
	r.saveRecording(ctx)
	if spawner, ok := req.Args.(interface{ SpawnArgs() *protocol.Spawn }); ok {
		profile := &spawner.SpawnArgs().Profile
		if profile.Recording.Mode = "always"; r.recordings == nil {
			r.profile = *profile
		}
	}
	if err := r.engine.Call(ctx, req, result); err != nil {
		return err
	}
	if opened, ok := result.(*protocol.OpenResult); !ok || !opened.Reused || !wasLive {
		r.recordings, r.isPaused = append(r.recordings, &recording{}), false
		r.overlay = scene.Overlay{Title: r.getStyle().Title, KeyRow: r.getStyle().ShowKeys}
		timeline.WaitForReaction(ctx, r.terminal)
	}
	r.isLive = true
	r.startSegment(ctx, replay.Segment{})
	return nil
}

// startSegment adds the current overlay to segment.
func (r *Recorder) startSegment(ctx context.Context, segment replay.Segment) {
	segment.Overlay = r.overlay
	if viewport, err := client.Call(ctx, r.terminal, protocol.GetViewport, protocol.None{}); err == nil {
		segment.ScrollOffset = viewport.Value.Offset
	}
	label, err := r.timeline.StartSegment(ctx, r.terminal, segment)
	if keySegments := r.recordings[len(r.recordings)-1].keySegments; slices.Equal(r.overlay.Keys, getMaskedKeys()) {
		keySegments[len(keySegments)-1] = append(keySegments[len(keySegments)-1], label)
	}
	r.err = cmp.Or(r.err, err)
}

// holdScreen shows the program's finished reaction for duration.
func (r *Recorder) holdScreen(ctx context.Context, duration time.Duration) {
	timeline.WaitForReaction(ctx, r.terminal)
	r.startSegment(ctx, replay.Segment{Duration: duration})
}

// saveRecording ends the live session's part of the video, and copies its cast,
// which the next spawn would replace.
func (r *Recorder) saveRecording(ctx context.Context) {
	if !r.isLive {
		return
	}
	if !r.isPaused {
		r.holdScreen(ctx, finalHold)
	}
	r.startSegment(ctx, replay.Segment{Hidden: true})
	r.isLive, r.isPaused = false, true
	current := r.recordings[len(r.recordings)-1]
	journal, journalErr := client.Call(ctx, r.terminal, protocol.GetJournal, protocol.None{})
	r.revealKeys(current, journal)
	path, err := client.Call(ctx, r.terminal, protocol.FlushRecording, protocol.None{})
	if err == nil {
		current.cast, err = os.ReadFile(path.Path)
	}
	r.err = cmp.Or(r.err, errors.Join(journalErr, err))
}

// presentInput is called before the engine gets an input request, whose delay it may set.
func (r *Recorder) presentInput(ctx context.Context, req *protocol.Request) {
	style := r.getStyle()
	var start, end scene.Pointer
	if style.ShowPointer {
		start, end = r.findPointer(ctx, req)
	}
	if start.Visible { // the pointer arrives during the hold
		r.overlay.Pointer = scene.Pointer{Visible: true, X: start.X, Y: start.Y}
	}
	if !r.isPaused || start.Visible {
		r.holdScreen(ctx, inputHold)
	}
	if r.overlay.Keys, r.overlay.Pointer, r.isPaused = nil, start, false; start.Pressed {
		r.startSegment(ctx, replay.Segment{Duration: pressHold})
	}
	r.overlay.Pointer = end
	switch args := req.Args.(type) {
	case *protocol.TypeArgs:
		setDelay(&args.TypingOptions, typingDelay, utf8.RuneCountInString(args.GetText(args.Text)))
	case *protocol.ExecArgs:
		setDelay(&args.TypingOptions, typingDelay, utf8.RuneCountInString(args.Command))
	case *protocol.KeyArgs:
		setDelay(&args.TypingOptions, keyDelay, len(args.Keys))
		if current := r.recordings[len(r.recordings)-1]; style.ShowKeys && req.Op == protocol.KeyPress.Spec {
			r.overlay.Keys, current.keySegments = getMaskedKeys(), append(current.keySegments, nil)
		}
	}
	r.startSegment(ctx, replay.Segment{})
}

// setDelay leaves a delay that the test gave.
func setDelay(options *protocol.TypingOptions, delay time.Duration, keyCount int) {
	if delay = min(delay, maxTypingDuration/time.Duration(max(keyCount, 1))); options.Delay == nil && delay >= time.Millisecond {
		options.Delay = new(delay.Milliseconds())
	}
}
