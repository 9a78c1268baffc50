package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// Describe is Format for people: it spells a library's locator in the style of flags,
// and omits the other arguments that have no flag. The line may not be runnable.
func Describe(operation string, args map[string]any) string {
	op := protocol.Lookup(operation)
	if op == nil {
		return operation
	}
	flagArgs := maps.Clone(args)
	for _, p := range protocol.ParamsOf(op.Args) {
		if p.Flags == nil && !p.Positional {
			delete(flagArgs, p.Key)
		}
	}
	locator, ok := args["locator"].(map[string]any)
	if !ok {
		line, _ := Format(operation, flagArgs)
		return line
	}
	return strings.Join(slices.Concat([]string{op.Command()}, describeLocator(locator), describeFields(flagArgs)), " ")
}

func describeLocator(locator map[string]any) (words []string) {
	fields := maps.Clone(locator)
	if text, ok := fields["text"]; ok {
		words = append(words, formatWord(text))
	}
	if parent, ok := fields["parent"].(map[string]any); ok {
		direction, _ := fields["direction"].(string)
		if parentWords := describeLocator(parent); (direction == "" || direction == "within") && parent["text"] == nil && parent["parent"] == nil {
			words = append(words, parentWords...) // a pane, a node or a style reads as flags
		} else {
			words = append(words, "--"+cmp.Or(direction, "within"), "("+strings.Join(parentWords, " ")+")")
		}
	}
	for _, key := range []string{"text", "parent", "direction"} {
		delete(fields, key)
	}
	return append(words, describeFields(fields)...)
}

func describeFields(fields map[string]any) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		flag := "--" + strings.ReplaceAll(key, "_", "-")
		for _, item := range toList(fields[key]) {
			switch value := item.(type) {
			case bool:
				if words = append(words, flag); !value {
					words[len(words)-1] += "=false"
				}
			case map[string]any:
				if key == "style" || key == "node" {
					words = append(words, describeFields(value)...)
				} else {
					words = append(words, flag, "("+strings.Join(describeLocator(value), " ")+")")
				}
			default:
				if key != "whitespace" || value != "exact" {
					words = append(words, flag, formatWord(value))
				}
			}
		}
	}
	return words
}
