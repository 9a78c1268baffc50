package demo

import (
	"context"
	"fmt"
	"slices"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// getMaskedKeys returns what a `key press` shows unless revealKeys finds its keys in the journal.
func getMaskedKeys() []string { return []string{"•••"} }

// revealKeys takes the names of pressed keys from the journal, not from the
// requests, because the engine may learn only later that they typed a password.
func (r *Recorder) revealKeys(current *recording, journal protocol.Journal) {
	steps := slices.DeleteFunc(journal.Steps, func(step protocol.Step) bool { return step.Operation != protocol.KeyPress.Name })
	// The journal drops its oldest steps, so the two lists are aligned at their ends.
	for index, labels := range current.keySegments {
		stepIndex := index + len(steps) - len(current.keySegments)
		if stepIndex < 0 {
			continue
		}
		keys := getMaskedKeys()
		if names, found := steps[stepIndex].Args["keys"].([]any); found {
			keys = nil
			for _, name := range names {
				keys = append(keys, fmt.Sprint(name))
			}
		}
		for _, label := range labels {
			segment := r.timeline.Edits.Segments[label]
			segment.Overlay.Keys = keys
			r.timeline.Edits.Segments[label] = segment
		}
	}
}

// findPointer returns the pointer before and after a request. Both are invisible
// unless it is a mouse operation.
func (r *Recorder) findPointer(ctx context.Context, req *protocol.Request) (start, end scene.Pointer) {
	newPointer := func(x, y int, pressed bool) scene.Pointer {
		return scene.Pointer{Visible: true, Pressed: pressed, X: x, Y: y}
	}
	switch args := req.Args.(type) {
	case *protocol.ClickTextArgs:
		return r.findClickTarget(ctx, args.Query, args.Wait)
	case *protocol.MouseClickArgs:
		if args.OnText != "" {
			return r.findClickTarget(ctx, protocol.Query{Text: args.OnText}, protocol.Wait{})
		}
		return newPointer(args.X, args.Y, true), newPointer(args.X, args.Y, false)
	case *protocol.MouseDragArgs:
		return newPointer(args.X1, args.Y1, true), newPointer(args.X2, args.Y2, false)
	case *protocol.MouseButtonArgs:
		return newPointer(args.X, args.Y, true), newPointer(args.X, args.Y, req.Op == protocol.MouseDown.Spec)
	case *protocol.MouseMoveArgs:
		end = newPointer(args.X, args.Y, r.overlay.Pointer.Pressed)
	case *protocol.MouseScrollArgs:
		end = newPointer(args.X, args.Y, false)
	}
	return end, end
}

// findClickTarget waits for the text as the click will. If it is not found, the click reports that.
func (r *Recorder) findClickTarget(ctx context.Context, query protocol.Query, wait protocol.Wait) (start, end scene.Pointer) {
	_, _ = client.Call(ctx, r.terminal, protocol.WaitText, protocol.ExpectTextArgs{Query: query, Wait: wait})
	found, _ := client.Call(ctx, r.terminal, protocol.FindText, query)
	if len(found.Matches) > 0 {
		x, y := locator.GetMiddleCell(found.Matches[0])
		start, end = scene.Pointer{Visible: true, Pressed: true, X: x, Y: y}, scene.Pointer{Visible: true, X: x, Y: y}
	}
	return start, end
}
