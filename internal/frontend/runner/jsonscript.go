package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jsonscript"
	"tuitest.example/tui-test/protocol"
)

// loadScript adds the steps of a JSON or TypeScript script.
func (o *Options) loadScript(ctx context.Context, t *Test) *LocatedError {
	s, err := jsonscript.Load(ctx, protocol.Caller{Dir: o.Dir, Env: o.Env}, t.File)
	if err != nil {
		fault := jsonfile.AsError(err)
		return Location{t.File, fault.Line}.errorf("%s", fault.Describe())
	}
	artifactDirectory := filepath.Join(o.resolvePath(o.Output), "tests", strings.NewReplacer("/", "__", ":", "").Replace(o.getRelativePath(t.File)))
	t.Steps = []Step{{Location: Location{t.File, s.Line("launch")}, execute: func(ctx context.Context, a *Attempt) error {
		a.script = s.NewRun(jsonscript.Options{
			Caller: protocol.Caller{Dir: o.Dir, Env: a.env}, Terminal: a.Terminal, Artifacts: artifactDirectory, Handlers: o.Steps, Update: o.Update,
		})
		return a.script.Launch(ctx)
	}}}
	for i := range s.Steps {
		location := Location{t.File, s.Line(fmt.Sprintf("steps[%d]", i))}
		t.Steps = append(t.Steps, Step{Location: location, execute: func(ctx context.Context, a *Attempt) error { return a.script.Step(ctx, i) }})
	}
	return nil
}

// finishScript must be called after the attempt's sessions have closed.
func (a *Attempt) finishScript() {
	if a.script == nil {
		return
	}
	a.setError(a.script.End(a.traces, a.err != nil))
	for _, path := range a.script.Goldens {
		a.run.addWrittenSnapshot(path, "")
	}
	a.run.results.AddFiles(a.script.Files...)
}
