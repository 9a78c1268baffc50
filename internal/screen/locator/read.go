package locator

import (
	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// Read returns a screen as `text` prints it, whether it is live or from a trace.
// Its errors are usage errors and *ScopeError.
func Read(s emulator.Screen, a protocol.TextArgs, stated StatedStyles) (string, error) {
	if a.Full && a.Region != "" {
		return "", protocol.OptionError("%s cannot be used with %s; scroll to the rows that you want", "region", "full")
	}
	view, err := CompileView(s, protocol.MaskOptions{RegionOptions: a.RegionOptions}, stated)
	if err != nil {
		return "", err
	}
	if s, _, err = view.Apply(s); err != nil {
		return "", err
	}
	if a.Styles {
		return StyledText(s, a.Full), nil
	}
	return Text(s, a.Full), nil
}
