package tape

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/artifact/render/scene"
	"tuitest.example/tui-test/internal/format/config"
	"tuitest.example/tui-test/internal/frontend/timeline"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

// Run executes the tape on a transport from newEngine, whose files go under the
// given home. It replaces the outputs only after all of them have been rendered.
// With realTime, it waits out every delay.
func (p *Plan) Run(ctx context.Context, newEngine func(paths.Home) client.Transport, realTime bool) (failure *Error) {
	cleanUp := func(release func() error) {
		if err := release(); err != nil && failure == nil {
			failure = newExecutionError(nil, err)
		} else if err != nil {
			failure.CleanupErrors = append(failure.CleanupErrors, err.Error())
		}
	}
	for _, o := range p.outputs {
		if err := o.acquireLock(); err != nil {
			return newPreflightError(o.location, "cannot write %s: %v", o.path, err)
		}
		defer cleanUp(o.releaseLock)
	}
	temporaryDirectory, err := os.MkdirTemp("", "tui-test-tape")
	if err != nil {
		return newPreflightError(nil, "%v", err)
	}
	defer cleanUp(func() error { return os.RemoveAll(temporaryDirectory) })

	terminal := &client.Terminal{Transport: newEngine(paths.At(temporaryDirectory)), Session: protocol.DefaultSession, Dir: p.caller.Dir, Env: p.caller.Env}
	r := &executor{Plan: p, terminal: terminal, timeline: timeline.New(), realTime: realTime, screenshotPaths: map[string]string{}}
	castPath := filepath.Join(temporaryDirectory, "tape.cast")
	failure = r.recordActions(ctx, castPath)
	if cleanUp(terminal.Transport.Close); failure != nil {
		return failure
	}
	if failure = r.renderOutputs(ctx, castPath); failure != nil {
		return failure
	}
	for _, o := range p.outputs {
		if err := o.commit(); err != nil {
			return newExecutionError(o.location, err)
		}
	}
	return nil
}

// renderOutputs writes every output to its staging path.
func (r *executor) renderOutputs(ctx context.Context, castPath string) *Error {
	file, err := os.Open(castPath)
	if err != nil {
		return newExecutionError(nil, err)
	}
	defer file.Close()
	cast, err := replay.Open(ctx, file)
	if err == nil {
		cast.Edits = r.timeline.Edits
		cast.Palette, err = config.Palette(r.colors)
	}
	if err != nil {
		return newExecutionError(nil, err)
	}
	renderer := &render.Renderer{Style: r.layout.style}
	for _, o := range r.outputs {
		if err := r.renderOutput(ctx, renderer, cast, o); err != nil {
			return newExecutionError(o.location, fmt.Errorf("cannot write %s: %w", o.path, err))
		}
	}
	if err := r.renderScreenshots(ctx, renderer, cast); err != nil {
		return newExecutionError(nil, fmt.Errorf("cannot write a screenshot: %w", err))
	}
	return nil
}

func (r *executor) renderOutput(ctx context.Context, renderer *render.Renderer, cast *replay.Cast, o output) error {
	options, err := r.newRenderOptions(o.format)
	if err != nil {
		return err
	}
	var result protocol.ImageResult
	switch stagingPath := o.getSiblingPath(stagingSuffix); {
	case o.format == formatText:
		err = os.WriteFile(stagingPath, r.textOutput, 0o666)
	case o.format == formatFrames:
		if err = os.Mkdir(stagingPath, 0o777); err == nil {
			result, err = renderer.WriteFrames(ctx, stagingPath, cast, options)
		}
	case o.format.IsVideo():
		result, err = renderer.Video(ctx, stagingPath, cast, options)
	}
	r.addFontWarning(result)
	return err
}

// renderScreenshots draws all of them in one pass over the cast.
func (r *executor) renderScreenshots(ctx context.Context, renderer *render.Renderer, cast *replay.Cast) error {
	options, err := r.newRenderOptions(render.PNG)
	if err != nil || len(r.screenshotPaths) == 0 {
		return err
	}
	isScreenshot := func(label string) bool { return r.screenshotPaths[label] != "" }
	return cast.CaptureAtMarkers(ctx, isScreenshot, func(label string, s *scene.Scene) error {
		result, err := renderer.Still(r.screenshotPaths[label]+stagingSuffix, s, options)
		r.addFontWarning(result)
		return err
	})
}

func (r *executor) addFontWarning(result protocol.ImageResult) {
	warning := protocol.TapeMessage{Kind: "MissingGlyph", Location: r.findSetting("FontFamily"), Message: result.Warning}
	if result.Warning != "" && !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}
