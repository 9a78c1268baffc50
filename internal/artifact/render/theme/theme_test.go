package theme

import (
	"strings"
	"testing"

	"tuitest.example/tui-test/internal/format/config"
)

func TestEveryThemeIsACompletePalette(t *testing.T) {
	seen := map[string]bool{}
	for name := range listThemes() {
		colors, err := Resolve(name)
		if err == nil {
			_, err = config.Palette(colors)
		}
		if err != nil || len(colors) != 19 || seen[normalizeName(name)] {
			t.Errorf("%s: %d colours, duplicate %v, %v", name, len(colors), seen[normalizeName(name)], err)
		}
		seen[normalizeName(name)] = true
	}
}

func TestResolve(t *testing.T) {
	for input, expected := range map[string]string{
		"default":          "#171717 #dddddd #ff7aea",
		"catppuccin-mocha": "#1e1e2e #f5e0dc #f5c2e7",
		`{"name": "x", "foreground": "#111", "brightMagenta": "#222"}`:          "#171717 #111 #222",
		`{"background": "#000", "cursorColor": "#111", "brightPurple": "#222"}`: "#000 #111 #222",
		"Drakula":       `unknown theme "Drakula"; did you mean "Dracula"?`,
		`{"red": 1}`:    `the theme's red: invalid hex color "1"`,
		`{"red": "#f00`: "the theme is not a valid JSON object",
	} {
		colors, err := Resolve(input)
		actual := colors["background"] + " " + colors["cursor"] + " " + colors["bright_magenta"]
		if err != nil {
			actual = err.Error()
		}
		if !strings.HasPrefix(actual, expected) {
			t.Errorf("%s: got %q, expected %q", input, actual, expected)
		}
	}
}
