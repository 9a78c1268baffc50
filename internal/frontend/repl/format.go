package repl

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"tuitest.example/tui-test/internal/screen/transcript"
)

const (
	lineWidth = 76
	maxDepth  = 6
)

// formatValue shows a string as its text, and a table as Lua would write it.
func formatValue(value lua.LValue) string {
	if text, ok := value.(lua.LString); ok {
		return transcript.Printable(string(text))
	}
	return formatLiteral(value, nil)
}

func formatLiteral(value lua.LValue, within []*lua.LTable) string {
	if text, ok := value.(lua.LString); ok {
		return strconv.Quote(string(text))
	}
	table, ok := value.(*lua.LTable)
	if !ok {
		return value.String()
	}
	if len(within) == maxDepth || slices.Contains(within, table) {
		return "{...}"
	}
	within = append(within, table)
	var items, fields []string
	table.ForEach(func(key, item lua.LValue) {
		switch name, isText := key.(lua.LString); {
		case key == lua.LNumber(len(items)+1):
			items = append(items, formatLiteral(item, within))
		case isText && isIdentifier(string(name)):
			fields = append(fields, string(name)+" = "+formatLiteral(item, within))
		default:
			fields = append(fields, "["+formatLiteral(key, within)+"] = "+formatLiteral(item, within))
		}
	})
	slices.Sort(fields)
	items = append(items, fields...)
	if line := strings.Join(items, ", "); len(line)+2*len(within) <= lineWidth {
		return "{" + line + "}"
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(items, ",\n"), "\n", "\n  ") + "\n}"
}

func isIdentifier(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
}
