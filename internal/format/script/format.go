package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/protocol"
)

// Variable is an argument that is written as ${NAME}, after a literal prefix.
type Variable struct{ Prefix, Name string }

// Format writes an operation as the command line that calls it. The arguments
// are decoded JSON, by their names on the wire. If one of them has no flag, the
// line shows it as JSON, and exact is false.
func Format(operation string, args map[string]any) (line string, exact bool) {
	op := protocol.Lookup(operation)
	if op == nil {
		return operation, false
	}
	var flags, positional []string
	exact, dashes := !op.WireOnly, false
	for _, p := range protocol.ParamsOf(op.Args) {
		value, given := args[p.Key]
		if !given && p.Required && args["locator"] == nil && args["secret"] == nil && cmp.Or(args["role"], args["name"], args["ref"], args["test_id"]) == nil {
			value, given = "", true
			if p.IsNumeric() {
				value = 0
			}
		}
		switch {
		case !given, p.Default != "" && !p.Positional && formatWord(value) == p.Default:
		case p.Positional:
			for _, item := range toList(value) {
				text, _ := item.(string)
				if v, ok := item.(Variable); ok {
					text = cmp.Or(v.Prefix, "-") // its value may start with one
				}
				dashes = dashes || strings.HasPrefix(text, "-")
				positional = append(positional, formatWord(item))
			}
		case p.Flags == nil:
			data, _ := protocol.Marshal(value) // it came from JSON
			flags, exact = append(flags, string(data)), false
		case value == true:
			flags = append(flags, "--"+p.Flags[0])
		case value == false:
			flags = append(flags, "--"+p.Flags[0]+"=false")
		default:
			for _, item := range toList(value) {
				flags = append(flags, "--"+p.Flags[0], formatWord(item))
			}
		}
	}
	words := slices.Concat([]string{op.Command()}, positional, flags)
	if dashes {
		words = slices.Concat([]string{op.Command()}, flags, []string{"--"}, positional)
	} else if hasVerbatimParam(op) {
		words = slices.Concat([]string{op.Command()}, flags, positional)
	}
	return strings.Join(words, " "), exact
}

func hasVerbatimParam(op *protocol.Spec) bool {
	return slices.ContainsFunc(protocol.ParamsOf(op.Args), func(p protocol.Param) bool { return p.Verbatim })
}

func toList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func formatWord(value any) string {
	switch v := value.(type) {
	case Variable:
		return strings.TrimPrefix(Quote(v.Prefix), "''") + `"${` + v.Name + `}"`
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return Quote(fmt.Sprint(value))
}

// Quote makes text one word, for a Reader or for bash.
func Quote(text string) string {
	needsQuotes := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+,-./:=@_%", r)
	}
	switch {
	case text != "" && !strings.ContainsFunc(text, needsQuotes):
		return text
	case strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text):
		escaped := strconv.QuoteToGraphic(text)
		return "$'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`, `\x1b`, `\e`).Replace(escaped[1:len(escaped)-1]) + "'"
	case strings.Contains(text, "'") && !strings.ContainsAny(text, "\"\\$`!"):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// ReplacePath returns the line with a variable in place of a directory's path,
// wherever a word contains that path or one below it.
func (l Line) ReplacePath(directory, variableName string) string {
	pattern := regexp.MustCompile(`(^|[^\w./-])(` + regexp.QuoteMeta(directory) + `)(?:$|[^\w.-])`)
	source := l.source
	for i, word := range slices.Backward(l.Words) {
		var replaced string
		for match := pattern.FindStringSubmatchIndex(word); match != nil; match = pattern.FindStringSubmatchIndex(word) {
			replaced, word = replaced+formatWord(Variable{word[:match[4]], variableName}), word[match[5]:]
		}
		if replaced != "" && word != "" {
			replaced += Quote(word)
		}
		if replaced != "" {
			source = source[:l.tokens[i].start] + replaced + source[l.tokens[i].end:]
		}
	}
	return source
}

// Join is the inverse of splitting a line.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
