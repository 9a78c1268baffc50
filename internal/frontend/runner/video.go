package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/frontend/demo"
	"tuitest.example/tui-test/protocol"
)

func (r *run) checkVideoFlags() error {
	switch {
	case !r.Record && r.DemoStyle != protocol.DemoStyle{}:
		return protocol.Usagef("--title, --theme, --show-keys and --show-pointer need --record")
	case r.Record && r.Debugger != nil:
		return protocol.Usagef("--record cannot be used with --debug or --break")
	}
	return demo.CheckArgs(protocol.DemoArgs{DemoStyle: r.DemoStyle})
}

// attachRecorder puts a recorder between the test and its engine. Without
// --record, that only accepts the test's demo and pause lines.
func (a *Attempt) attachRecorder() {
	a.recorder = demo.NewRecorder(a.engine, a.run.Record, a.run.DemoStyle)
	a.engine = a.recorder
}

// saveVideo renders an attempt that passed. A video that cannot be written fails the job.
func (r *run) saveVideo(ctx context.Context, j *job, a *Attempt) {
	if !r.Record || a.err != nil {
		return
	}
	if !a.recorder.HasRecording() {
		j.result.Warnings = append(j.result.Warnings, j.result.File+": there is no video, as the test did not start the default session; name another with `demo --session NAME`")
		return
	}
	var result protocol.ImageResult
	writeVideo := func(path string) (err error) {
		result, err = a.recorder.WriteVideo(ctx, path)
		return err
	}
	var err error
	if path := a.recorder.GetOutputPath(); path != "" {
		err = writeVideo(path)
	} else {
		_, err = r.results.WriteFile(filepath.Join("videos", formatVideoName(j)), writeVideo)
	}
	if err != nil {
		r.setFailure(j, Location{File: j.File}, report.NewFailure("the test passed, but its video was not written: "+err.Error(), nil, 0, -1))
		return
	}
	if j.result.Video = r.getRelativePath(result.Path); result.Warning != "" {
		j.result.Warnings = append(j.result.Warnings, j.result.File+": "+result.Warning)
	}
}

func formatVideoName(j *job) string {
	stem := strings.TrimSuffix(filepath.Base(j.File), filepath.Ext(j.File))
	words := strings.FieldsFunc(stem, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' })
	return fmt.Sprintf("%d-%.50s.gif", j.number, strings.Join(words, "-"))
}
