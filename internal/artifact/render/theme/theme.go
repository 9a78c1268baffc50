// Package theme resolves a colour theme, given as a name or as JSON, to the
// colours of a profile.
package theme

import (
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"iter"
	"strings"

	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// Default names the theme of a tape or demo that selects none.
const Default = "default"

//go:embed themes.txt
var table string

// colorKeys are a profile's keys, in the order of the table's columns.
const colorKeys = "background foreground cursor black red green yellow blue magenta cyan white " +
	"bright_black bright_red bright_green bright_yellow bright_blue bright_magenta bright_cyan bright_white"

// Resolve returns every colour of a profile, as #rrggbb. nameOrJSON is a theme's
// name, or a JSON object whose colours replace those of the default theme.
func Resolve(nameOrJSON string) (map[string]string, error) {
	if strings.HasPrefix(strings.TrimSpace(nameOrJSON), "{") {
		return parseJSON(nameOrJSON)
	}
	var names []string
	for name, values := range listThemes() {
		if normalizeName(name) == normalizeName(nameOrJSON) {
			colors := map[string]string{}
			for index, key := range strings.Fields(colorKeys) {
				colors[key] = "#" + strings.Fields(values)[index]
			}
			return colors, nil
		}
		names = append(names, name)
	}
	const jsonHint = `its colours as JSON, such as {"background": "#1e1e2e", "foreground": "#cdd6f4", "red": "#f38ba8"}`
	if nearest := suggest.FindNearest(nameOrJSON, names); nearest != "" {
		return nil, fmt.Errorf("unknown theme %.60q; did you mean %q? Otherwise give %s", nameOrJSON, nearest, jsonHint)
	}
	return nil, fmt.Errorf("unknown theme %.60q; give %s, or use one of: %s", nameOrJSON, jsonHint, strings.Join(names, ", "))
}

func listThemes() iter.Seq2[string, string] {
	return func(yield func(name, values string) bool) {
		for line := range strings.Lines(table) {
			if name, values, _ := strings.Cut(line, ": "); line[0] != '#' && !yield(name, values) {
				return
			}
		}
	}
}

// normalizeName makes "Tokyo Night", "tokyo-night" and "TokyoNight" equal.
func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// parseJSON accepts the keys of xterm.js and of Windows Terminal. It ignores
// others, such as "name" and "selection", which published themes include.
func parseJSON(text string) (map[string]string, error) {
	var members map[string]any
	if err := json.Unmarshal([]byte(text), &members, jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, fmt.Errorf("the theme is not a valid JSON object: %w", err)
	}
	values := map[string]any{}
	for name, value := range members {
		values[normalizeName(name)] = value
	}
	colors, _ := Resolve(Default)
	for key := range strings.FieldsSeq(colorKeys) {
		name := normalizeName(key)
		value, found := values[name]
		if !found {
			value, found = values[strings.NewReplacer("magenta", "purple", "cursor", "cursorcolor").Replace(name)]
		}
		if !found {
			if key == "cursor" {
				colors[key] = colors["foreground"]
			}
			continue
		}
		colors[key] = fmt.Sprint(value)
		if _, err := protocol.ParseHexColor(colors[key]); err != nil {
			return nil, fmt.Errorf("the theme's %s: %w", key, err)
		}
	}
	return colors, nil
}
