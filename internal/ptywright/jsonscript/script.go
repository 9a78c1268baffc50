// Package jsonscript reads ptywright's scripts, and turns their steps into
// operations on a session, or on a list of frames that stands in for one.
// Finding, scheduling and reporting them is the runner's. Only TypeScript
// scripts, custom steps and frame modules need Node.
package jsonscript

import (
	"cmp"
	"fmt"

	"tuitest.example/tui-test/internal/ptywright/golden"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jstext"
	"tuitest.example/tui-test/protocol"
)

// Script is a script file. Its paths start at the current directory.
type Script struct {
	Name         string `json:"name" help:"names its cast and report; the file's name if absent"`
	ArtifactsDir string `json:"artifactsDir" help:"where a run's files go"`
	Launch       Launch `json:"launch" need:"*"`
	Trace        Trace  `json:"trace"`
	Steps        []Step `json:"steps" need:"*" min:"1"`

	doc    *jsonfile.Document
	module string // the file, if it is one for Node
}

// Launch is what the steps run against.
type Launch struct {
	Backend        string            `json:"backend" enum:"pty,frames,ratatui,ink" help:"pty runs a program; the others show frames"`
	Command        string            `json:"command" help:"the program, run without a shell"`
	Args           []string          `json:"args"`
	Cwd            string            `json:"cwd"`
	Env            map[string]string `json:"env"`
	Term           string            `json:"name" help:"the value of TERM"`
	Cols           *int              `json:"cols"`
	Rows           *int              `json:"rows"`
	Frames         []any             `json:"frames" help:"strings, or objects with text, frame, snapshot or lastFrame"`
	Frame          *string           `json:"frame"`
	FramePath      string            `json:"framePath" help:"a file that is one frame"`
	FrameModule    string            `json:"frameModule" help:"a JavaScript or TypeScript module that exports frames"`
	AdvanceOnInput *bool             `json:"advanceOnInput" help:"false stays on the first frame"`
}

// Trace says what a run leaves in its artifacts directory.
type Trace struct {
	SaveCast   *bool  `json:"saveCast"`
	SaveReport *bool  `json:"saveReport"`
	CastPath   string `json:"castPath"`
	ReportPath string `json:"reportPath"`
}

// Step has the fields of every type of step.
type Step struct {
	Type      string  `json:"type" need:"*" enum:"sendText,pressKey,sendMouse,resize,mark,sleep,waitForText,waitForStableScreen,waitForExit,assert,assertSemantic,expectMeta,snapshot,expect,expectGolden,custom"`
	Text      *string `json:"text,omitempty" need:"sendText" help:"to send, or to look for"`
	Regex     string  `json:"regex,omitempty" help:"a JavaScript regex, without flags"`
	Enter     bool    `json:"enter,omitempty" help:"sendText: add a carriage return"`
	Key       string  `json:"key,omitempty" need:"pressKey" help:"such as Enter, Up or Ctrl+C"`
	Label     string  `json:"label,omitempty" help:"mark: its name in the cast"`
	MS        int64   `json:"ms,omitempty" need:"sleep" min:"0"`
	TimeoutMS *int64  `json:"timeoutMs,omitempty" min:"0"`
	QuietMS   *int64  `json:"quietMs,omitempty" min:"0" help:"waitForStableScreen: how long the text may not change"`
	ExitCode  *int    `json:"exitCode,omitempty"`
	Signal    any     `json:"signal,omitempty" help:"waitForExit: a number, or a name such as SIGTERM"`
	Mouse
	Meta
	protocol.Capture
	SaveAs      string   `json:"saveAs,omitempty" help:"snapshot: a name for later steps"`
	SaveTo      string   `json:"saveTo,omitempty" help:"snapshot: a file in the artifacts directory"`
	From        string   `json:"from,omitempty" help:"the snapshot to check; last if absent"`
	Equals      *string  `json:"equals,omitempty"`
	Contains    []string `json:"contains,omitempty"`
	NotContains []string `json:"notContains,omitempty"`
	Path        string   `json:"path,omitempty" need:"expectGolden" help:"the golden file"`
	Prompt      string   `json:"prompt,omitempty" need:"assertSemantic" help:"reported as unchecked"`
	Description string   `json:"description,omitempty"`
	Name        string   `json:"name,omitempty" need:"custom" help:"the handler"`
	Payload     any      `json:"payload,omitempty"`
}

// Meta is what expectMeta checks. A resize has its size too.
type Meta struct {
	BufferType string  `json:"bufferType,omitempty" enum:"normal,alternate"`
	Cols       int     `json:"cols,omitempty" need:"resize" min:"1"`
	Rows       int     `json:"rows,omitempty" need:"resize" min:"1"`
	Cursor     *Cursor `json:"cursor,omitempty" help:"counted from 1"`
}

// Cursor counts from 1.
type Cursor struct {
	X int `json:"x" need:"*" min:"1"`
	Y int `json:"y" need:"*" min:"1"`
}

func (l *Launch) runsProgram() bool { return l.Backend == "" || l.Backend == "pty" }

// Check implements jsonfile.Checker.
func (l *Launch) Check() error {
	switch {
	case l.runsProgram() && l.Command == "":
		return jsonfile.NewKeyError("command", "is missing; name a program, or choose the backend frames")
	case !l.runsProgram() && len(l.Frames) == 0 && l.Frame == nil && l.FramePath == "" && l.FrameModule == "":
		return jsonfile.NewKeyError("", "the backend %s needs frames, frame, framePath or frameModule", l.Backend)
	}
	for i, entry := range l.Frames {
		if _, err := getFrameText(entry); err != nil {
			return jsonfile.NewKeyError(fmt.Sprintf("frames[%d]", i), "%v", err)
		}
	}
	return nil
}

// Check implements jsonfile.Checker.
func (s *Step) Check() (err error) {
	if _, err := jstext.Compile(s.Regex, ""); err != nil {
		return jsonfile.NewKeyError("regex", "%v", err)
	}
	switch {
	case s.Type == "waitForText" || s.Type == "assert":
		_, err = jstext.CompilePattern(s.getText(), s.Regex)
	case s.Type == "pressKey":
		_, err = encodeKey(s.Key)
	case s.Type == "snapshot":
		_, err = golden.NewFormat(s.Capture)
	case s.Type == "expectMeta" && s.Meta == Meta{}:
		err = jsonfile.NewKeyError("", "expectMeta needs bufferType, cols, rows or cursor")
	case s.Type == "expect" && s.Equals == nil && len(s.Contains)+len(s.NotContains)+len(s.Regex) == 0:
		err = jsonfile.NewKeyError("", "expect needs equals, contains, notContains or regex")
	}
	return err
}

func (s *Step) getText() string { return *cmp.Or(s.Text, new("")) }
