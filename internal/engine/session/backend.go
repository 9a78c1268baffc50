package session

import (
	"bytes"
	"fmt"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/charm"
	"tuitest.example/tui-test/emulator/native"
	"tuitest.example/tui-test/emulator/wasm"
	"tuitest.example/tui-test/internal/artifact/trafficlog"
	"tuitest.example/tui-test/internal/sys/paths"
	"tuitest.example/tui-test/protocol"
)

const defaultScrollback = 10000

// GetBackend returns the emulator that the session really uses.
func (p *Plan) GetBackend() string {
	if p.Backend == "charm" || wasm.IsEmbedded(p.Backend) {
		return p.Backend
	}
	return "native"
}

func (p *Plan) newEmulator(home paths.Home, warnings *protocol.Warnings) (emulator.Emulator, error) {
	config := emulator.Config{Cols: p.Cols, Rows: p.Rows, Scrollback: p.GetScrollback(), Palette: p.Palette}
	switch backend := p.GetBackend(); {
	case backend == "charm":
		return charm.New(config), nil
	case backend != "native":
		// The cache holds executable code, so it is used only if nobody else can write to it.
		cacheDirectory := home.GetCompiledCodeDirectory()
		if paths.MakePrivate(cacheDirectory) != nil {
			cacheDirectory = ""
		}
		return wasm.New(backend, config, cacheDirectory)
	case p.Backend == "xtermjs":
		warnings.AddWarning("there is no xtermjs backend here; using native")
	case p.Backend != backend:
		warnings.AddWarning("there is no " + p.Backend + " backend here; using native. To add it, run `make backends install` in tui-test's source directory")
	}
	return native.New(config), nil
}

// SendNotifications writes what the emulator has queued outside of any output,
// such as the report of a resize. It is not typed input, and bypasses the pacing of keys.
func (s *Session) SendNotifications(c *Call) error {
	notifications := bytes.Clone(s.Emulator.TakeReplies())
	if len(notifications) == 0 || s.HasExited() {
		return nil
	}
	s.Log.Bytes(trafficlog.Reply, notifications)
	s.Prompt.NoteReply()
	if _, err := s.Write(c.Context, notifications, minWriteStallTimeout); err != nil {
		return fmt.Errorf("failed to notify the program: %w", err)
	}
	return nil
}
