// Package monitor displays a session in the caller's terminal, and can forward that terminal's
// keyboard and mouse. It paints cells and never passes the child's output through, so the terminal
// receives none of the child's queries. Input uses the write operation, so it is journaled.
package monitor

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/protocol"
)

const (
	frameInterval = time.Second / 30
	// noSessionPollInterval is how often a daemon that holds no terminal is asked again.
	noSessionPollInterval = 100 * time.Millisecond
)

// Options selects how the viewer controls the session.
type Options struct {
	Interactive bool // forward input
	Fit         bool // resize the session to the console's available size
	UntilExit   bool // leave when the child exits
}

// Outcome is the reason that the viewer exited. It is zero if the user quit.
type Outcome struct {
	Ended  bool           // the session was closed
	Exited *int           // the child's status, with UntilExit
	Signal syscall.Signal // the signal that the viewer received
}

type viewer struct {
	Options
	terminal *client.Terminal
	console  *Console
	painter  painter
	keys     keyDecoder
	sender   *sender

	frame         protocol.Frame
	replies       chan reply // for the latest frame request only
	cancelRequest context.CancelFunc
}

type reply struct {
	frame protocol.Frame
	err   error
}

// Run displays the session until the user quits, then restores the console.
func Run(ctx context.Context, terminal *client.Terminal, console *Console, o Options) (outcome Outcome, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	typed, release, err := console.enterRawMode()
	if err != nil {
		return outcome, err
	}
	v := &viewer{
		Options: o, terminal: terminal, console: console,
		painter: painter{out: console.out, interactive: o.Interactive}, sender: newSender(ctx, terminal),
	}
	defer func() { err = errors.Join(err, v.sender.finish()) }()
	defer release()
	defer v.painter.leave()
	v.painter.enter()
	return v.runEventLoop(ctx, typed, signals)
}

func (v *viewer) runEventLoop(ctx context.Context, typed <-chan []byte, signals <-chan os.Signal) (Outcome, error) {
	resized := v.console.watchResizes(ctx)
	v.handleResize(ctx)
	var stalled <-chan time.Time
	for {
		select {
		case r := <-v.replies:
			if outcome, isFinished, err := v.showFrame(ctx, r); isFinished {
				return outcome, err
			}
		case <-resized:
			if v.Fit {
				v.sender.resize(v.console.GetAvailableSize())
			}
			v.handleResize(ctx)
		case p, open := <-typed:
			if !open || v.handleKeys(v.keys.decode(p, false)) {
				return Outcome{}, nil
			}
			if stalled = nil; v.keys.pending != "" {
				stalled = time.After(escapeSequenceTimeout)
			}
		case <-stalled:
			if v.handleKeys(v.keys.decode(nil, true)) {
				return Outcome{}, nil
			}
		case v.painter.notice = <-v.sender.failures:
			v.painter.paint(&v.frame)
		case sig := <-signals:
			return Outcome{Signal: sig.(syscall.Signal)}, nil
		case <-ctx.Done():
			return Outcome{}, nil
		}
	}
}

// handleResize clears the console and repaints at its new size.
func (v *viewer) handleResize(ctx context.Context) {
	v.painter.reset(v.console.GetAvailableSize())
	v.frame.Revision = ""
	v.requestFrame(ctx, 0)
}

// requestFrame asks for the next frame, after a pause that bounds the frame rate.
func (v *viewer) requestFrame(ctx context.Context, pause time.Duration) {
	if v.cancelRequest != nil {
		v.cancelRequest()
	}
	ctx, v.cancelRequest = context.WithCancel(ctx)
	replies := make(chan reply, 1)
	v.replies = replies
	room := v.painter.availableSize
	args := protocol.FrameArgs{Since: v.frame.Revision, Cols: room.Cols, Rows: room.Rows, Left: v.frame.Left, Top: v.frame.Top}
	time.AfterFunc(pause, func() {
		frame, err := client.Call(ctx, v.terminal, protocol.NextFrame, args)
		replies <- reply{frame, err}
	})
}

func (v *viewer) showFrame(ctx context.Context, r reply) (outcome Outcome, isFinished bool, err error) {
	if r.err == nil {
		v.frame = r.frame
		v.painter.paint(&v.frame)
		v.requestFrame(ctx, frameInterval)
		return Outcome{Exited: v.frame.Exited}, v.UntilExit && v.frame.Exited != nil, nil
	}
	if !isSessionGone(r.err) {
		return outcome, true, r.err
	}
	// A daemon is without a terminal before the first open, and during a restart.
	if _, err := client.Call(ctx, v.terminal, protocol.DaemonStatus, protocol.None{}); isSessionGone(err) {
		return Outcome{Ended: true}, true, nil
	}
	v.frame = protocol.Frame{}
	v.painter.paint(&v.frame)
	v.requestFrame(ctx, noSessionPollInterval)
	return outcome, false, nil
}

func isSessionGone(err error) bool {
	return protocol.KindOf(err) == protocol.KindNoSession || protocol.ReasonOf(err) == protocol.ReasonConnectionLost
}

// handleKeys acts on keys, and reports whether the user asked to leave.
func (v *viewer) handleKeys(keys []key) (leave bool) {
	var forwarded []byte
	for _, k := range keys {
		if leave = k.isDetach() || !v.Interactive && k.isQuit(); leave {
			break
		}
		forwarded = append(forwarded, k.encodeForProgram(&v.frame, v.painter.getVisibleSize(&v.frame))...)
	}
	if v.Interactive && len(forwarded) > 0 {
		v.painter.notice = ""
		v.sender.write(forwarded)
	}
	return leave
}
