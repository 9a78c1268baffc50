package resultdir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/ptywright/bundle"
	"tuitest.example/tui-test/internal/screen/snapshot"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Merge writes one report for the runs in several results directories, with
// copies of their traces and pending snapshots. The runs are taken to be parallel.
func Merge(caller protocol.Caller, args *protocol.ReportMergeArgs, getenv func(string) string) (*protocol.TestRun, error) {
	if err := checkDistinct(caller, append([]string{args.Output}, args.Directories...)); err != nil {
		return nil, err
	}
	spool, err := report.NewSpool("")
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	suites := make([]*report.Suite, len(args.Directories))
	for i, name := range args.Directories {
		if suites[i], err = report.ReadSuite(caller.Abs(name), spool); err != nil {
			return nil, protocol.Usagef("cannot merge %s: %v; give the directory that a test run wrote", name, err)
		}
	}
	output, err := Open(caller.Abs(args.Output))
	if err != nil {
		return nil, protocol.Usagef("cannot write reports: %v; choose another --output", err)
	}
	defer output.Close()
	merged := &report.Suite{Title: "Tests", Tests: []protocol.TestResult{}}
	for i, suite := range suites {
		if err := output.copyAttachments(caller, args.Directories[i], i+1, suite); err != nil {
			return nil, protocol.Usagef("cannot merge %s: %v", args.Directories[i], err)
		}
		for testIndex, test := range suite.Tests {
			merged.Add(test, suite.Details[testIndex])
		}
		merged.DurationMS = max(merged.DurationMS, suite.DurationMS)
		merged.Obsolete, merged.Pending, merged.Written = union(merged.Obsolete, suite.Obsolete), union(merged.Pending, suite.Pending), union(merged.Written, suite.Written)
	}
	reportPaths, err := merged.Write(caller, output.Path)
	if err != nil {
		return nil, err
	}
	output.AddFiles(reportPaths...)
	if github := report.DetectGitHubActions(getenv); github != nil { // the runs have printed their annotations
		err = github.WriteJobSummary(merged, output.Path)
	}
	return &merged.TestRun, errors.Join(err, output.WriteManifest(protocol.ReportMerge.Command(), merged.Failed == 0, map[string]bundle.Command{}))
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// checkDistinct rejects an input that is given twice, or that is also the output, which is cleared.
func checkDistinct(caller protocol.Caller, names []string) error {
	infos := make([]fs.FileInfo, len(names))
	for i, name := range names {
		infos[i], _ = os.Stat(caller.Abs(name)) // a missing input is reported when it is read
		switch earlier := slices.IndexFunc(infos[:i], func(info fs.FileInfo) bool { return os.SameFile(info, infos[i]) }); {
		case earlier == 0:
			return protocol.Usagef("%s is both an input and the output; choose another --output", name)
		case earlier > 0:
			return protocol.Usagef("%s and %s are the same directory; give each run once", names[earlier], name)
		}
	}
	return nil
}

// copyAttachments copies a run's traces and pending snapshots, and points its tests at the copies.
func (d *Directory) copyAttachments(caller protocol.Caller, inputName string, inputNumber int, suite *report.Suite) error {
	input, err := os.OpenRoot(caller.Abs(inputName))
	if err != nil {
		return err
	}
	defer input.Close()
	for i := range suite.Tests {
		test := &suite.Tests[i]
		tracePaths := test.Traces
		test.Traces = nil
		for _, tracePath := range tracePaths {
			name := path.Base(tracePath) // the directory may have been moved since the run
			copyPath, err := d.copyFile(input, path.Join("traces", name), path.Join("traces", fmt.Sprintf("%d-%s", inputNumber, name)))
			if errors.Is(err, fs.ErrNotExist) {
				test.Warnings = append(test.Warnings, fmt.Sprintf("the trace %s is missing from %s", name, inputName))
			} else if err != nil {
				return err
			} else {
				test.Traces = append(test.Traces, caller.RelativePath(copyPath))
			}
		}
	}
	return fs.WalkDir(input.FS(), snapshot.ResultsSubdirectory, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && entry.Type().IsRegular() {
			_, err = d.copyFile(input, name, name)
		}
		return err
	})
}

func (d *Directory) copyFile(input *os.Root, name, copyName string) (copyPath string, err error) {
	source, err := input.Open(name)
	if err != nil {
		return "", err
	}
	defer source.Close()
	return d.WriteFile(copyName, func(path string) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return files.Replace(path, 0o600, func(file *os.File) error {
			_, err := io.Copy(file, source)
			return err
		})
	})
}
