package cli

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tuitest.example/tui-test/protocol"
)

// This file decides which words of a command line are flags, before urfave/cli
// parses them. The library cannot decide that alone: flags end at the first
// argument of a program but not at its name, they can follow keys that look
// like flags, and text such as " --json" or "-json" must never become a flag.

const (
	endOfFlags = "--"
	helpFlag   = "--help"
)

// splitCommand separates the words that name a command from the rest. Global
// flags can come before or between those words.
func splitCommand(args []string) (path, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == endOfFlags:
			return path, append(rest, args[i:]...)
		case strings.HasPrefix(arg, "-") && arg != "-":
			if flag := FindFlag(GetGlobalParams(), arg); flag != nil && takesNextWord(flag, arg) && i+1 < len(args) {
				rest, i = append(rest, arg), i+1
			}
			rest = append(rest, args[i])
		default:
			path = append(path, arg)
			if isCompletePath(path, args[i+1:]) || path[0] != helpCommand && !isGroup(path) {
				return path, append(rest, args[i+1:]...)
			}
		}
	}
	return path, rest
}

// isCompletePath reports whether path names an operation, and path with the
// first of nextWords does not.
func isCompletePath(path, nextWords []string) bool {
	return findOperation(path) != nil && (len(nextWords) == 0 || findOperation(append(slices.Clip(path), nextWords[0])) == nil)
}

func takesNextWord(flag *protocol.Param, word string) bool {
	return !flag.IsSwitch() && !strings.Contains(word, "=")
}

// classifiedWords are the words after a command's name.
type classifiedWords struct {
	flags       []string // valid flags, each followed by its value if that is a separate word
	positionals []string
	hasHelpFlag bool
	invalidFlag *invalidFlag // the first one
}

// invalidFlag is a word that is neither a usable flag nor a positional argument.
type invalidFlag struct {
	name   string // without any =VALUE
	reason invalidFlagReason
}

type invalidFlagReason int

const (
	flagUnknown invalidFlagReason = iota
	flagValueMissing
	flagOwnerAmbiguous // it directly follows a program's name
)

// join returns the words in an order that has only one interpretation.
func (c *classifiedWords) join() []string {
	return slices.Concat(c.flags, []string{endOfFlags}, c.positionals)
}

func (c *classifiedWords) rejectFlag(word string, reason invalidFlagReason) {
	name, _, _ := strings.Cut(word, "=")
	c.invalidFlag = cmp.Or(c.invalidFlag, &invalidFlag{name, reason})
}

// classifyWords separates flags from positional arguments for a command that has params.
func classifyWords(params []protocol.Param, words []string) (c classifiedWords) {
	verbatimIndex := findVerbatimIndex(params)
	takesKeys := verbatimIndex == 0
	for i := 0; i < len(words); i++ {
		word := words[i]
		globalFlag := FindFlag(GetGlobalParams(), word)
		flag := cmp.Or(FindFlag(params, word), globalFlag)
		followsProgram := verbatimIndex > 0 && len(c.positionals) == verbatimIndex
		switch {
		case takesKeys && len(c.positionals) > 0 && (flag == nil || !strings.HasPrefix(word, "--")):
			c.positionals = append(c.positionals, word)
		case word == endOfFlags:
			c.positionals = append(c.positionals, words[i+1:]...)
			return c
		case followsProgram && (flag == nil || word == "--verbose" || word == "-v"): // as in `run grep -v`
			c.positionals = append(c.positionals, words[i:]...)
			return c
		case followsProgram && flag != globalFlag && flag.Key != "cols" && flag.Key != "rows":
			c.rejectFlag(word, flagOwnerAmbiguous)
			return c
		case word == helpFlag || word == "-h":
			c.hasHelpFlag = true
		case flag != nil && !takesNextWord(flag, word):
			c.flags = append(c.flags, word)
		case flag != nil && i+1 == len(words):
			c.rejectFlag(word, flagValueMissing)
		case flag != nil:
			c.flags, i = append(c.flags, word, words[i+1]), i+1
		case takesKeys || !looksLikeFlag(word):
			c.positionals = append(c.positionals, word)
		case len(word) > 2 && unicode.IsDigit(rune(word[2])) && FindFlag(params, word[:2]) != nil: // as in -j4
			c.flags = append(c.flags, word[:2]+"="+word[2:])
		default:
			c.rejectFlag(word, flagUnknown)
		}
	}
	return c
}

// findVerbatimIndex returns the index, among the positional parameters, of the
// one that takes the rest of the line, or -1.
func findVerbatimIndex(params []protocol.Param) int {
	index := 0
	for i := range params {
		if params[i].Verbatim {
			return index
		}
		if params[i].Positional {
			index++
		}
	}
	return -1
}

// looksLikeFlag is false for text such as "-", "-1" or "-> next".
func looksLikeFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && (word[1] == '-' || unicode.IsLetter(rune(word[1])))
}

// hasVersionFlag reports whether -V or --version precedes the command.
func hasVersionFlag(args []string) bool {
	for i := 0; i < len(args) && looksLikeFlag(args[i]) && args[i] != endOfFlags; i++ {
		if args[i] == "-V" || args[i] == "--version" {
			return true
		}
		if flag := FindFlag(GetGlobalParams(), args[i]); flag != nil && takesNextWord(flag, args[i]) {
			i++
		}
	}
	return false
}
