package flow

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/protocol"
)

const defaultCassetteDir = "tests/agent-cassettes"

type loaded struct {
	*Cassette
	source source
}

// load reads a cassette, or those under a directory less any copies that replays made.
func (o *Options) load(path string) (all []loaded, err error) {
	root := o.Abs(path)
	if run, ok := strings.CutSuffix(root, ".agent-run.json"); ok { // ptywright stores a run's record beside its cassette
		root = run + cassetteSuffix
	}
	var files []string
	if err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (file == root || strings.HasSuffix(file, cassetteSuffix)) {
			files = append(files, file)
		}
		return err
	}); err != nil || files == nil {
		return nil, protocol.Usagef("there is no %s file at %s; `tui-test browser run` writes one", cassetteSuffix, path)
	}
	depth := func(file string) int { return strings.Count(file, string(filepath.Separator)) }
	slices.SortStableFunc(files, func(a, b string) int { return depth(a) - depth(b) })
	seen := map[string]bool{}
	for _, file := range files {
		c := loaded{Cassette: new(Cassette)}
		if c.source, err = o.read(jsonfile.CassetteLimits, file, "spec.steps", c.Cassette); err != nil {
			return nil, err
		}
		if run := c.Name + c.CreatedAt + jsonfile.Compact(c.Frames); !seen[run] {
			seen[run], all = true, append(all, c)
		}
	}
	return all, nil
}

// Replay compares the frames of each cassette under a path with their baselines.
func Replay(ctx context.Context, o Options, path string) (report.Outcome, error) {
	path = cmp.Or(path, o.RelativePath(o.Abs(cmp.Or(o.Settings.CassetteDir, defaultCassetteDir))))
	all, err := o.load(path)
	if err != nil {
		return report.Outcome{}, err
	}
	if o.SnapshotDir != "" && len(all) > 1 {
		return report.Outcome{}, protocol.Usagef("--snapshot-dir is for one flow's baselines, and %s holds %d cassettes", path, len(all))
	}
	return o.replay(ctx, protocol.BrowserReplay.Spec, path, all)
}

func (o *Options) replay(ctx context.Context, op *protocol.Spec, path string, all []loaded) (report.Outcome, error) {
	defaultPath := cmp.Or(o.Settings.ArtifactsRoot, ".tmp/agent") + "-replay"
	r, err := o.newRun("Replay", cmp.Or(o.Output, defaultPath), append(strings.Fields(op.Command()), path)...)
	if err != nil {
		return report.Outcome{}, err
	}
	defer r.results.Close()
	o.Settings.Mask = nil // the frames are masked already
	for _, c := range all {
		c.Spec.Name = c.Name
		o.applyDefaults(&c.Spec)
		r.total += len(c.Spec.Viewports)
	}
	for i, c := range all {
		dir := filepath.Join(r.results.Path, fmt.Sprintf("%d-%s", i+1, getStem(c.Name)))
		if err := r.saveCassette(dir, c.Cassette); err != nil {
			return report.Outcome{}, err
		}
		for _, v := range c.Spec.Viewports {
			t := &viewportRun{run: r, flow: &c.Spec, source: c.source, viewport: v, dir: dir}
			t.play(ctx, c.findClosestFrame(v), time.Now())
		}
	}
	return r.finish(op)
}

// Promote replays one cassette against the project's baselines, and if it passes
// copies it to the project's cassettes. It returns that copy's path.
func Promote(ctx context.Context, o Options, path string) (outcome report.Outcome, kept string, err error) {
	all, err := o.load(path)
	if err != nil {
		return outcome, "", err
	}
	if len(all) > 1 {
		return outcome, "", protocol.Usagef("%s holds %d cassettes; name one, such as %s", path, len(all), all[0].source.Name)
	}
	c := all[0]
	o.SnapshotDir = cmp.Or(o.SnapshotDir, o.resolveFlowDirectory(o.Settings.SnapshotDir, "tests/agent-snapshots", c.Name))
	if outcome, err = o.replay(ctx, protocol.BrowserPromote.Spec, path, all); err != nil || outcome.Failed+outcome.Skipped > 0 {
		return outcome, "", err
	}
	kept = filepath.Join(o.resolveFlowDirectory(o.Settings.CassetteDir, defaultCassetteDir, c.Name), getStem(c.Name)+cassetteSuffix)
	if _, err := os.Lstat(o.Abs(kept)); err == nil {
		if previous := new(Cassette); jsonfile.CassetteLimits.Read(o.Abs(kept), kept, previous) != nil || previous.Name != c.Name {
			return outcome, "", protocol.Usagef("%s exists, and is not a cassette of the flow %q; move or delete it", kept, c.Name)
		}
	}
	return outcome, kept, jsonfile.Write(o.Abs(kept), c.Cassette)
}
