package input

import (
	"github.com/charmbracelet/x/ansi"

	"tuitest.example/tui-test/internal/engine/session"
	"tuitest.example/tui-test/protocol"
)

// SetClipboard handles protocol.SetClipboard. The emulator holds the clipboard,
// and OSC 52 is the only way to set it in every backend.
func SetClipboard(s *session.Session, _ *session.Call, args *protocol.ClipboardText) error {
	s.Emulator.Feed([]byte(ansi.SetSystemClipboard(args.Text)))
	s.Notify()
	return nil
}
