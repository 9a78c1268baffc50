package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

// checkCommand rejects a valid command that would pass without doing what its author intended.
func checkCommand(line script.Line, op *protocol.Spec, args any) error {
	switch args := args.(type) {
	case *protocol.TestArgs:
		return errors.New("a test cannot run tests; use exec to run tui-test in a shell")
	case *protocol.RunArgs:
		return checkRunArguments(line, args)
	case *protocol.KeyArgs:
		return checkKeys(line)
	}
	if op == nil || op.Group != protocol.GroupInspect || op.Timeout != "" || op == protocol.Screenshot.Spec || !op.ReadOnly && op != protocol.Read.Spec {
		return nil
	}
	problem := op.Command() + " only prints, so it cannot fail a test"
	if op == protocol.FindText.Spec {
		return line.Suggest(problem, strings.Replace(line.GetSource(0, len(line.Words)), "find", "expect", 1))
	}
	assertion := map[*protocol.Spec]string{
		protocol.GetOutput.Spec: "expect output TEXT", protocol.Read.Spec: "expect text TEXT --stream", protocol.GetExitCode.Spec: "expect exit-code CODE",
		protocol.GetTitle.Spec: "expect title TEXT", protocol.GetCursor.Spec: "expect cursor --x X --y Y", protocol.GetModes.Spec: "expect mode NAME",
		protocol.GetBells.Spec: "expect bell COUNT", protocol.GetBellEvents.Spec: "expect bell COUNT",
		protocol.GetColors.Spec: "expect colors --background COLOR", protocol.GetClipboard.Spec: "wait clipboard TEXT",
		protocol.GetProgress.Spec: "expect progress PERCENT",
	}[op]
	return fmt.Errorf("%s; delete the line, or write: %s", problem, cmp.Or(assertion, "expect text TEXT, or expect snapshot NAME"))
}

// checkRunArguments rejects shell syntax, which the program would receive as arguments.
func checkRunArguments(line script.Line, args *protocol.RunArgs) error {
	wordCount := len(line.Words)
	programIndex, argsIndex := slices.Index(line.Words[1:], args.Program)+1, wordCount-len(args.Args)
	for i := programIndex; i < wordCount && 0 < programIndex && programIndex < argsIndex; i++ {
		if (i == programIndex || i >= argsIndex) && line.HasShellOperator(i) {
			flags := strings.TrimSpace(line.GetSource(0, programIndex) + " " + line.GetSource(programIndex+1, argsIndex))
			command := strings.TrimSpace(line.GetSource(programIndex, programIndex+1) + " " + line.GetSource(argsIndex, wordCount))
			return line.Suggest("run does not start a shell, so an unquoted operator would reach the program as text", flags+" sh -c "+script.Quote(command))
		}
	}
	return nil
}

// checkKeys rejects a second command on the line, which would be typed.
func checkKeys(line script.Line) error {
	for i, word := range line.Words[:len(line.Words)-1] {
		endsCommand := word == "&&" || word == "||" || len(word) > 1 && strings.HasSuffix(word, ";") && !strings.HasSuffix(word, "+;")
		if endsCommand && line.HasShellOperator(i) {
			return errors.New("the words after a command separator would be typed as keys; write each command on its own line")
		}
	}
	return nil
}
