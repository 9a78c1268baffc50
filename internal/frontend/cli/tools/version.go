package tools

import (
	"runtime/debug"
	"slices"
	"strings"

	"tuitest.example/tui-test/emulator/wasm"
	"tuitest.example/tui-test/internal/frontend/cli"
	"tuitest.example/tui-test/protocol"
)

const (
	charmModule = "github.com/charmbracelet/x/vt"
	ptyModule   = "github.com/creack/pty"
)

type backendVersion struct {
	Package string `json:"package"`
	Version string `json:"version"`
}

// getModuleVersion returns the version of a Go module that is linked into this binary.
func getModuleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		if index := slices.IndexFunc(info.Deps, func(module *debug.Module) bool { return module.Path == path }); index >= 0 {
			return strings.TrimPrefix(info.Deps[index].Version, "v")
		}
	}
	return "unknown"
}

// getBackendVersion describes the emulator that a --backend value selects.
func getBackendVersion(name string) backendVersion {
	switch {
	case name == "charm":
		return backendVersion{charmModule, getModuleVersion(charmModule)}
	case wasm.IsEmbedded(name):
		packageName, version := wasm.GetSourcePackage(name)
		return backendVersion{packageName, version}
	}
	return backendVersion{cli.ProgramName, protocol.Version}
}

func (in *invocation) printVersion() error {
	text, backends := cli.ProgramName+" "+protocol.Version, map[string]backendVersion{}
	for _, name := range cli.FindFlag(protocol.ParamsOf(protocol.Open.Args), "--backend").Enum {
		backends[name] = getBackendVersion(name)
		text += "\n" + name + ": " + backends[name].Version + " (" + backends[name].Package + ")"
	}
	return in.PrintTextOrJSON(text, map[string]any{"tui_test": protocol.Version, "terminal_emulators": backends, "portable_pty": getModuleVersion(ptyModule)})
}
