// Package synopsis formats operations and their parameters as the command line spells them.
package synopsis

import (
	"strings"

	"tuitest.example/tui-test/protocol"
)

// FormatCommand returns a command with its positional arguments: cells X Y [W] [H].
func FormatCommand(op *protocol.Spec) string {
	words := []string{op.Command()}
	for _, param := range protocol.ParamsOf(op.Args) {
		word := param.Label()
		if param.IsRepeatable() {
			word += "..."
		}
		if !param.Required {
			word = "[" + word + "]"
		}
		if param.Positional {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// FormatParamRow returns two columns, which the library aligns at the tab.
func FormatParamRow(param *protocol.Param) string {
	return FormatParam(param) + "\t" + FormatParamHelp(param)
}

// FormatParam returns a positional's label, or a flag's spellings and placeholder.
func FormatParam(param *protocol.Param) string {
	if param.Positional {
		return param.Label()
	}
	switch text := strings.Join(ListSpellings(param), ", "); {
	case param.IsSwitch():
		return text
	case param.IsNumeric():
		return text + " N"
	default:
		return text + " VALUE"
	}
}

// FormatParamHelp returns the help text with the allowed values and the default.
func FormatParamHelp(param *protocol.Param) string {
	text := param.Help
	if param.Enum != nil {
		text += ": " + strings.Join(param.Enum, ", ")
	}
	if param.IsRepeatable() && !param.Positional {
		text += " (repeatable)"
	}
	if param.Default != "" {
		text += " [" + param.Default + "]"
	}
	return text
}

// ListSpellings returns a flag's name and aliases with their dashes.
func ListSpellings(param *protocol.Param) []string {
	spellings := make([]string, len(param.Flags))
	for index, name := range param.Flags {
		spellings[index] = GetFlagPrefix(index, name) + name
	}
	return spellings
}

// GetFlagPrefix returns the dashes of the flag name at index in Param.Flags.
// Only an alias can be a short flag: the parameter x is --x.
func GetFlagPrefix(index int, name string) string {
	if index > 0 && len(name) == 1 {
		return "-"
	}
	return "--"
}
