// Package hostrun builds the reports of a run of another test runner, the host:
// pytest, go test, Vitest or cargo test. A run's tests arrive one by one, from
// any number of processes.
package hostrun

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

const maxSourceFileBytes = 4 << 20

// Session is a closed session of a test.
type Session struct {
	*trace.Trace
	// Mask hides the session's secrets, which the test's source and the host's message may contain.
	Mask func(string) string
}

// testBuilder turns the host's result and the sessions into a test of a report.
type testBuilder struct {
	*protocol.ReportTestArgs
	root        protocol.Caller
	sessions    []Session // in the order that they started
	sourceLines map[string][]string
}

func (b *testBuilder) mask(text string) string {
	for _, session := range b.sessions {
		text = session.Mask(text)
	}
	return text
}

// parseLocation splits FILE:LINE, and makes the file relative to the root.
func (b *testBuilder) parseLocation(location string) (file string, line int) {
	index := strings.LastIndexByte(location, ':')
	if line, _ = strconv.Atoi(location[index+1:]); index < 0 || line <= 0 {
		return "", 0
	}
	return b.root.RelativePath(b.root.Abs(location[:index])), line
}

// resolveLocation returns a location in its relative form, and its line of code if the file is readable.
func (b *testBuilder) resolveLocation(location string) (relativeLocation, source string) {
	file, line := b.parseLocation(location)
	if line == 0 {
		return "", ""
	}
	lines, isCached := b.sourceLines[file]
	if !isCached {
		if info, err := os.Stat(b.root.Abs(file)); err == nil && info.Mode().IsRegular() && info.Size() <= maxSourceFileBytes {
			text, _ := files.ReadText(b.root.Abs(file))
			lines = strings.Split(text, "\n")
		}
		b.sourceLines[file] = lines
	}
	if line <= len(lines) {
		source = report.TruncateLine(b.mask(strings.TrimSpace(lines[line-1])))
	}
	return fmt.Sprintf("%s:%d", file, line), source
}

// build keeps the playback only of a test that failed.
func (b *testBuilder) build() (protocol.TestResult, report.Detail) {
	result := protocol.TestResult{
		Name: b.mask(b.Name), File: b.root.RelativePath(b.root.Abs(b.File)), Status: protocol.TestStatus(b.Status),
		Attempts: 1, DurationMS: float64(b.DurationMS), Rerun: b.mask(script.Join(b.Rerun)),
	}
	if result.Status != protocol.Failed {
		result.Error = b.mask(b.Message)
		return result, report.Detail{}
	}
	var detail report.Detail
	secretLocations := map[string]bool{} // source code may spell a secret with escapes, which masking would miss
	for _, session := range b.sessions {
		for _, step := range session.Steps {
			location, _ := b.resolveLocation(step.Location)
			secretLocations[location] = secretLocations[location] || step.Redacted || step.Args["secret"] == true
		}
	}
	resolve := func(location string) (string, string) {
		location, source := b.resolveLocation(location)
		if secretLocations[location] {
			source = ""
		}
		return location, source
	}
	for _, session := range b.sessions {
		session.Failed, detail.Context = new(true), session.Context
		playback := report.NewPlayback(session.Trace)
		for i, step := range session.Steps {
			playback.Steps[i].Location, playback.Steps[i].Source = resolve(step.Location)
		}
		detail.Sessions = append(detail.Sessions, playback)
	}
	failure, location := b.buildFailure()
	failure.Location, failure.Source = resolve(location)
	detail.Failure, result.Details, result.Error = failure, failure.Details, failure.Summary
	if file, line := b.parseLocation(location); line > 0 {
		result.File, result.Line, result.Error = file, line, failure.Location+": "+failure.Summary
	}
	return result, detail
}

// buildFailure blames a step only if its error is what the host reports, as a test may expect a step to fail.
func (b *testBuilder) buildFailure() (failure *report.Failure, location string) {
	message := strings.TrimSpace(b.mask(b.Message))
	hostLocation, _ := b.resolveLocation(b.Location)
	for sessionIndex, session := range slices.Backward(b.sessions) {
		for stepIndex, step := range slices.Backward(session.Steps) {
			if step.Error == "" {
				continue
			}
			failure = report.NewFailure(step.Error, step.Details, sessionIndex, stepIndex)
			stepLocation, _ := b.resolveLocation(step.Location)
			if failure.Summary != "" && strings.Contains(message, failure.Summary) || message == "" && hostLocation == stepLocation {
				failure.Line = report.TruncateLine(step.Line())
				return failure, cmp.Or(step.Location, b.Location)
			}
		}
	}
	summary, rest, _ := strings.Cut(cmp.Or(message, "the test failed"), "\n")
	failure = report.NewFailure(summary, nil, b.findLastUsedSession(), -1)
	failure.Message = strings.Trim(rest, "\n")
	return failure, b.Location
}

func (b *testBuilder) findLastUsedSession() (index int) {
	var latestMS float64
	for i, session := range b.sessions {
		for _, step := range session.Steps {
			if ms := float64(session.Started.UnixMicro())/1000 + step.EndMS; ms > latestMS && step.Operation != protocol.Verify.Name {
				index, latestMS = i, ms
			}
		}
	}
	return index
}
