// Package wasm runs the emulators of Alacritty, Rio and Ghostty as WebAssembly
// modules under wazero. `make backends` builds the modules, which are embedded
// if they exist at compile time. docs/emulator.md lists what each cannot report.
package wasm

import (
	"embed"
	"fmt"
	"io/fs"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
)

//go:embed all:modules
var modules embed.FS

func getModulePath(name string) string { return "modules/" + name + ".wasm" }

// IsEmbedded reports whether this binary has the module of the named backend.
func IsEmbedded(name string) bool {
	_, err := fs.Stat(modules, getModulePath(name))
	return err == nil
}

// New returns a blank terminal of the named backend. The first call in a process
// compiles the module, or loads its machine code from cacheDirectory if that is not empty.
func New(name string, config emulator.Config, cacheDirectory string) (emulator.Emulator, error) {
	module, err := loadModule(name, cacheDirectory)
	if err != nil {
		return nil, fmt.Errorf("cannot load the %s backend: %w", name, err)
	}
	terminal := bridge.New(describeBackend(name, module), config)
	if err := terminal.Err(); err != nil {
		terminal.Close()
		return nil, fmt.Errorf("cannot start the %s backend: %w", name, err)
	}
	return terminal, nil
}

// describeBackend gives the device attributes and modes that are in each emulator's source.
func describeBackend(name string, module *compiledModule) bridge.Backend {
	newRust := func(cols, rows int) bridge.Core { return newRustCore(module, cols, rows) }
	switch name {
	case "alacritty":
		return bridge.Backend{
			NewCore: newRust, PrimaryAttributes: "6", SecondaryAttributes: "0;2600;1",
			UnsupportedModes: []int{5, 9, 40, 41, 45, 47, 66, 69, 1015, 1016, 1045, 1047, 1048, 2027, 2031, 2048},
		}
	case "rio":
		return bridge.Backend{
			NewCore: newRust, PrimaryAttributes: "62;4;6;22;52", SecondaryAttributes: "0;529;1",
			UnsupportedModes: []int{5, 40, 41, 45, 47, 66, 69, 1015, 1016, 1045, 1047, 1048, 2031, 2048},
		}
	default:
		return bridge.Backend{
			NewCore:           func(cols, rows int) bridge.Core { return newGhosttyCore(module, cols, rows) },
			PrimaryAttributes: "62;22", SecondaryAttributes: "1;10;0",
			UnsupportedModes: []int{3, 40, 41}, // Ghostty's DECCOLM would change the size, which the session owns
		}
	}
}
