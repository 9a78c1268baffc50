package jsonscript

import (
	"context"
	"encoding/json/jsontext"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/protocol"
)

// isFlow detects a browser flow, which also has a launch and steps, by its flow-only keys.
func isFlow(text string) bool {
	var f struct {
		Viewports, Defaults any
		Launch              struct{ Mode, URL, AgentFlavor any }
		Steps               []struct{ Type, Name string }
	}
	_ = protocol.UnmarshalPartial([]byte(text), &f) // the members that decode are enough
	for _, s := range f.Steps {
		if s.Type == "typeText" || s.Type == "click" || s.Type == "waitForStableDom" || s.Type == "snapshot" && s.Name != "" {
			return true
		}
	}
	return f.Viewports != nil || f.Defaults != nil || f.Launch.Mode != nil || f.Launch.URL != nil || f.Launch.AgentFlavor != nil
}

// Load reads a script. An error in a JSON file is a *jsonfile.Error.
func Load(ctx context.Context, caller protocol.Caller, path string) (s *Script, err error) {
	s = &Script{Name: getStem(path)}
	if !jsonfile.IsModule(path) {
		if s.doc, err = jsonfile.Open(path, caller.RelativePath(path)); err != nil {
			return nil, err
		}
		if isFlow(s.doc.Text) {
			return nil, protocol.Usagef("this is a browser flow; run it with `tui-test browser run`")
		}
		return s, s.doc.Decode(s)
	}
	node := &node{caller: caller}
	defer node.close()
	var built jsontext.Value
	if err := node.call(ctx, request{Load: path}, &built, nil); err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	s.module = path
	return s, decodeBuilt(built, s)
}

// decodeBuilt validates JSON that a module generated. Its errors have no line numbers.
func decodeBuilt(built jsontext.Value, into any) error {
	if err := (&jsonfile.Document{Text: string(built)}).Decode(into); err != nil {
		return protocol.Usagef("%s", jsonfile.AsError(err).Describe())
	}
	return nil
}

// Line returns the line of the launch or of a step in the file, or 0 if Node generated it.
func (s *Script) Line(key string) int {
	if s.doc == nil {
		return 0
	}
	return s.doc.Line(key)
}
