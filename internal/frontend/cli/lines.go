package cli

import (
	"slices"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

// ParseLine parses a line of a batch or a test, and also returns its expanded words.
func ParseLine(line script.Line, lookup func(string) (string, bool)) (cmd Command, words []string, err error) {
	if words, err = line.Expand(lookup); err != nil {
		return cmd, nil, protocol.Usagef("%v", err)
	}
	sourceWords := line.Words[len(line.Words)-len(words):] // a variable may expand to the leading "tui-test"
	cmd, err = parseExpanded(words, sourceWords)
	return cmd, words, err
}

// CheckForTest rejects flags that only change what is printed. A test prints
// nothing, so they were meant for the program and would be silently ignored.
func CheckForTest(cmd Command, words []string) error {
	if cmd.Op == nil {
		return protocol.Usagef("this line only prints tui-test's help or version; put -- before a flag that is text, or is meant for the program")
	}
	run, ok := cmd.Args.(*protocol.RunArgs)
	if ok && slices.Contains(words[slices.Index(words, run.Program)+1:len(words)-len(run.Args)], "--json") {
		return protocol.Usagef("--json here is tui-test's own flag, and would not reach the program; write run -- PROGRAM --json")
	}
	return nil
}
