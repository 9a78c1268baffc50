package tools

import (
	"context"
	"path/filepath"
	"strings"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/artifact/trace"
	"tuitest.example/tui-test/protocol"
)

func init() {
	bind(protocol.TraceOverview, func(_ context.Context, in *invocation, a *protocol.TraceFile) error {
		return in.readTrace(*a, func(t *trace.Trace) (any, error) { return t.Overview(), nil })
	})
	bind(protocol.TraceFrame, func(_ context.Context, in *invocation, a *protocol.TraceFrameArgs) error {
		return in.readTrace(a.TraceFile, func(t *trace.Trace) (any, error) {
			if a.Since != "" {
				return t.Diff(a.Since, a.At)
			}
			return t.Frame(a.At, a.TextArgs)
		})
	})
	bind(protocol.TraceDiff, func(_ context.Context, in *invocation, a *protocol.TraceDiffArgs) error {
		return in.readTrace(a.TraceFile, func(t *trace.Trace) (any, error) { return t.Diff(a.From, a.To) })
	})
	bind(protocol.TraceReport, func(_ context.Context, in *invocation, a *protocol.TraceReportArgs) error {
		return in.readTrace(a.TraceFile, func(t *trace.Trace) (any, error) { return in.reportTrace(t, a.Out) })
	})
}

func (in *invocation) readTrace(file protocol.TraceFile, read func(*trace.Trace) (any, error)) error {
	t, err := trace.Open(in.ResolvePath(file.File))
	if err != nil {
		return err
	}
	result, err := read(t)
	if err != nil {
		return protocol.Usagef("%s: %v", file.File, err)
	}
	return in.Print(result)
}

func (in *invocation) reportTrace(t *trace.Trace, out string) (any, error) {
	suite := report.NewTraceSuite(t)
	var content string
	switch extension := strings.ToLower(filepath.Ext(out)); {
	case out == "":
		return &protocol.Text{Text: strings.TrimSpace(suite.Markdown())}, nil
	case extension == ".md":
		content = suite.Markdown()
	case extension == ".html":
		content = suite.HTML()
	default:
		return nil, protocol.Usagef("a report is a .html or a .md file, not %s", out)
	}
	path, err := filepath.Abs(in.ResolvePath(out))
	if err == nil {
		err = report.WriteFile(path, content)
	}
	return protocol.Path{Path: path}, err
}
