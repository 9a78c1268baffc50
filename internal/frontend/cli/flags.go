package cli

import (
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"tuitest.example/tui-test/internal/frontend/cli/synopsis"
	"tuitest.example/tui-test/protocol"
)

// paramFlag adapts a declared parameter to urfave.Flag. The library's own flag
// types are not used, because protocol.Param converts and validates values in
// the same way for every front end.
type paramFlag struct {
	parser *parser
	param  *protocol.Param
	target any // a pointer to the struct that has the parameter's field
}

// buildFlags returns a flag for each field of target that declares one.
func (p *parser) buildFlags(target any) []urfave.Flag {
	params := getParams(target)
	flags, storage := make([]urfave.Flag, 0, len(params)), make([]paramFlag, len(params))
	for i := range params {
		if params[i].Flags != nil {
			storage[i] = paramFlag{p, &params[i], target}
			flags = append(flags, &storage[i])
		}
	}
	return flags
}

func (f *paramFlag) Names() []string  { return f.param.Flags }
func (f *paramFlag) IsBoolFlag() bool { return f.param.IsSwitch() }
func (f *paramFlag) IsVisible() bool  { return true }
func (f *paramFlag) IsLocal() bool    { return false } // so that a command inherits the global flags
func (f *paramFlag) IsSet() bool      { return slices.Contains(f.parser.setParams, f.param) }
func (f *paramFlag) Get() any         { return f.param.Field(f.target).Interface() }
func (f *paramFlag) PreParse() error  { return nil }
func (f *paramFlag) PostParse() error { return nil }

// Set leaves an error with the parser. The library would stop at it, and
// replace it with a message that quotes the value.
func (f *paramFlag) Set(_, value string) error {
	f.parser.setParam(f.param, f.target, value)
	return nil
}

// String is the flag's row in help.
func (f *paramFlag) String() string { return synopsis.FormatParamRow(f.param) }

// FindFlag returns the parameter that a word such as --cols=80 or -u names, or nil.
func FindFlag(params []protocol.Param, word string) *protocol.Param {
	if !strings.HasPrefix(word, "-") {
		return nil
	}
	spelling, _, _ := strings.Cut(word, "=")
	name := strings.TrimLeft(spelling, "-")
	for i := range params {
		if index := slices.Index(params[i].Flags, name); index >= 0 && spelling == synopsis.GetFlagPrefix(index, name)+name {
			return &params[i]
		}
	}
	return nil
}
