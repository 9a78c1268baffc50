// Package tape runs VHS tapes. Prepare parses and validates a tape, and starts
// nothing. Plan.Run performs its commands on a client.Transport while the
// session records a cast, then has package render draw that cast. The package
// holds no terminal logic.
package tape

import (
	"cmp"
	"io"
	"os"
	"slices"
	"time"

	"tuitest.example/tui-test/internal/artifact/render"
	"tuitest.example/tui-test/internal/artifact/render/glyph"
	"tuitest.example/tui-test/internal/artifact/render/replay"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/pty"
	"tuitest.example/tui-test/protocol"
)

// Plan is a tape that has passed validation.
type Plan struct {
	*tape
	caller    protocol.Caller
	layout    *layout
	shellPath string
}

// Prepare reads and validates the tape that args names. Relative paths start at
// caller.Dir, and the shell inherits caller.Env.
func Prepare(args protocol.TapeArgs, caller protocol.Caller, stdin io.Reader) (*Plan, *Error) {
	name, source := "<stdin>", stdin
	if args.File != "-" {
		name = caller.Abs(args.File)
		file, err := os.Open(name)
		if err != nil {
			return nil, newError(&location{Path: name, Line: 1, Column: 1}, kindSource, "cannot read the tape: %v", err)
		}
		defer file.Close()
		source = file
	}
	parsed, err := parse(name, source, caller.Dir)
	if err != nil {
		return nil, err
	}
	p := &Plan{tape: parsed, caller: caller}
	if err := p.collectOutputs(args.Output); err != nil {
		return nil, err
	}
	if p.layout, err = p.newLayout(); err != nil {
		return nil, err
	}
	return p, cmp.Or(p.checkActions(), p.checkEnvironment(), p.checkOutputs())
}

// collectOutputs applies the paths of --output, and adds the screenshots.
func (p *Plan) collectOutputs(replacements []string) *Error {
	if len(replacements) > 0 {
		p.outputs = slices.DeleteFunc(p.outputs, func(o output) bool { return o.format.IsVideo() })
	}
	for _, path := range replacements {
		if err := p.addOutput(path, p.caller.Dir, nil); err != nil {
			return err
		}
	}
	screenshotPaths := map[string]bool{}
	for _, a := range p.actions {
		if a.name == "Screenshot" && !screenshotPaths[a.text] {
			p.outputs, screenshotPaths[a.text] = append(p.outputs, output{render.PNG, a.text, a.location}), true
		}
	}
	if len(p.outputs) == 0 {
		return newError(p.start, kindSyntax, "the tape has no output; add a line such as `Output demo.gif` at the top, or pass --output")
	}
	return nil
}

func (p *Plan) checkActions() *Error {
	var shownSeconds float64
	isHidden, showsAnything := false, false
	for _, a := range p.actions {
		switch {
		case a.name == "Hide" || a.name == "Show":
			isHidden = a.name == "Hide"
		case !isHidden && a.name != "Copy":
			showsAnything = true
			if shownSeconds += a.getTotalDelay(); shownSeconds/p.playbackSpeed > replay.MaxVideoDuration.Seconds() {
				return newPreflightError(a.location, "the video would last over %v hours", replay.MaxVideoDuration.Hours())
			}
		}
	}
	if !showsAnything && slices.ContainsFunc(p.outputs, func(o output) bool { return o.format != render.PNG }) {
		return newPreflightError(p.start, "the tape shows nothing; add a command such as Type or Sleep that is not between Hide and Show")
	}
	return nil
}

// getTotalDelay returns the seconds that an action is known to take.
func (a action) getTotalDelay() float64 {
	switch a.name {
	case "Wait":
		return 0
	case "Type":
		return a.duration.Seconds() * float64(len([]rune(a.text)))
	}
	return float64(a.duration) / float64(time.Second) * float64(a.count)
}

// checkEnvironment finds the shell, the required programs and the font.
func (p *Plan) checkEnvironment() *Error {
	p.caller.Env = environ.List(p.caller.Env).Without(getOverriddenVariables()...)
	p.env = environ.List(p.env).Without(getOverriddenVariables()...)
	getenv := environ.List(p.caller.Env).With(p.env...).Get
	var err error
	if p.shellPath, err = pty.LookPath(p.shell, p.caller.Dir, getenv); err != nil {
		return newPreflightError(p.findSetting("Shell"), "the shell %s is not on the PATH; install it, or choose another with Set Shell", p.shell)
	}
	for _, program := range p.requirements {
		if _, err := pty.LookPath(program.text, p.caller.Dir, getenv); err != nil {
			return newPreflightError(program.location, "the required program %v is not on the PATH", program)
		}
	}
	if !glyph.HasFamily(p.fontFamily) {
		return newPreflightError(p.findSetting("FontFamily"), "the font %.80q is not installed; install it, or remove this line to use the built-in JetBrains Mono", p.fontFamily)
	}
	return nil
}

func (p *Plan) checkOutputs() *Error {
	for _, o := range p.outputs {
		_, err := p.newRenderOptions(o.format)
		if err = cmp.Or(err, o.checkReplaceable()); err != nil {
			return newPreflightError(o.location, "cannot write %s: %v", o.path, err)
		}
	}
	return nil
}

// Describe returns what the plan writes.
func (p *Plan) Describe() protocol.TapeResult {
	result := protocol.TapeResult{Geometry: p.layout.TapeGeometry, Output: p.outputs[0].path, Shell: p.shellPath}
	if len(p.outputs) > 1 || p.outputs[0].format != render.GIF {
		for _, o := range p.outputs {
			result.Outputs = append(result.Outputs, protocol.TapeOutput{Format: string(o.format), Path: o.path})
		}
	}
	result.Warnings = []protocol.TapeMessage{{Kind: "NativeGrid", Location: p.start, Message: "cells are drawn without a browser, so their size can differ from VHS's"}}
	if p.cursorBlink {
		result.Warnings = append(result.Warnings, protocol.TapeMessage{
			Kind: "CursorBlinkPermission", Location: p.findSetting("CursorBlink"), Message: "the cursor blinks only while the program selects a blinking shape",
		})
	}
	result.Warnings = append(result.Warnings, p.warnings...)
	return result
}
