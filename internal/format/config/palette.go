package config

import (
	"maps"
	"slices"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// Palette returns the default palette with a profile's colours applied.
func Palette(colors map[string]string) (emulator.Palette, error) {
	p := emulator.DefaultPalette()
	names := append([]string{"foreground", "background", "cursor"}, locator.ColorNames()...)
	targets := []*emulator.RGB{&p.Foreground, &p.Background, &p.Cursor}
	for i := range len(names) - len(targets) {
		targets = append(targets, &p.Slots[i])
	}
	for _, name := range slices.Sorted(maps.Keys(colors)) {
		i := slices.Index(names, name)
		if i < 0 {
			return p, suggest.NewUnknownNameError("color", name, names)
		}
		rgb, err := protocol.ParseHexColor(colors[name])
		if err != nil {
			return p, err
		}
		*targets[i] = rgb
	}
	return p, nil
}
