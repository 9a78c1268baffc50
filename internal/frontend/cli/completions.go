package cli

import (
	"context"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"tuitest.example/tui-test/protocol"
)

// Each script passes the line to `completions --word`, and offers files if that
// prints no candidate. They replace urfave/cli's scripts, which do not cover
// elvish and, in bash, evaluate the line that is being typed.
//
//go:embed completions
var completionScripts embed.FS

// completionRequestFlag makes urfave/cli call ShellComplete instead of the action.
const completionRequestFlag = "--generate-shell-completion"

func init() { local(protocol.Completions, printCompletions) }

type candidate struct{ word, help string }

func printCompletions(_ context.Context, in *Invocation, a *protocol.CompletionsArgs) error {
	if a.Word == nil {
		script, err := completionScripts.ReadFile("completions/" + a.Shell)
		if err == nil {
			_, err = in.Stdout.Write(script)
		}
		return err
	}
	previousWords, word, prefix := a.Words, *a.Word, ""
	if a.Shell == "bash" { // bash splits --flag=value into three words
		previousWords, word = slices.DeleteFunc(previousWords, func(w string) bool { return w == "=" }), strings.TrimPrefix(word, "=")
	}
	if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "--") {
		previousWords, word, prefix = append(previousWords, flag), value, flag+"="
	}
	path, rest := splitCommand(previousWords)
	if len(path) > 0 && path[0] == helpCommand {
		path, rest = path[1:], nil
	}
	var p parser
	if !p.selectCommand(path) {
		return nil
	}
	command := p.buildCommand()
	// The library adds a subcommand that prints its scripts. No word can have this name.
	command.EnableShellCompletion, command.ShellCompletionCommandName = true, "\x00"
	command.ShellComplete = func(context.Context, *urfave.Command) {
		for _, c := range in.listCandidates(command, path, getParams(p.command.Args), strings.HasPrefix(word, "-")) {
			if strings.HasPrefix(c.word, word) {
				fmt.Fprintf(command.Writer, "%s%s\t%s\n", prefix, c.word, c.help)
			}
		}
	}
	output, err := runLibraryCommand(command, append(rest, completionRequestFlag)...)
	if err == nil {
		_, err = io.WriteString(in.Stdout, output)
	}
	return err
}

// listCandidates returns the words that can follow those that command has parsed.
func (in *Invocation) listCandidates(command *urfave.Command, path []string, params []protocol.Param, isFlag bool) (candidates []candidate) {
	// In a completion request, the library keeps "--" and a flag that lacks its value among the arguments.
	words := command.Args().Slice()
	flagsEnded := slices.Contains(words, endOfFlags)
	words = slices.DeleteFunc(words, func(word string) bool { return word == endOfFlags })
	allParams := slices.Concat(params, GetGlobalParams())
	if findVerbatimIndex(params) >= 0 && len(words) > 0 && FindFlag(allParams, words[0]) == nil {
		return nil // a program's arguments, or keys, have started
	}
	if len(words) > 0 {
		if flag := FindFlag(allParams, words[len(words)-1]); flag != nil {
			return in.listValues(flag)
		}
	}
	if isFlag && !flagsEnded {
		for _, param := range allParams {
			if param.Flags != nil {
				candidates = append(candidates, candidate{param.Label(), param.Help})
			}
		}
		return append(candidates, candidate{helpFlag, "show help"})
	}
	positionals := slices.DeleteFunc(allParams, func(param protocol.Param) bool { return !param.Positional })
	if len(words) < len(positionals) {
		candidates = in.listValues(&positionals[len(words)])
	}
	if len(words) == 0 && !flagsEnded {
		candidates = append(candidates, listSubcommands(path)...)
	}
	return candidates
}

func listSubcommands(path []string) (candidates []candidate) {
	for _, name := range listSubcommandNames(path) {
		subpath := append(slices.Clip(path), name)
		help := strings.Join(listSubcommandNames(subpath), ", ")
		if op := findOperation(subpath); op != nil {
			help = op.Help
		}
		candidates = append(candidates, candidate{name, help})
	}
	return candidates
}

func (in *Invocation) listValues(param *protocol.Param) (candidates []candidate) {
	values := param.Enum
	if param.Listed == "session" && in.daemons != nil {
		values = in.daemons.Running()
	}
	for _, value := range values {
		candidates = append(candidates, candidate{word: value})
	}
	return candidates
}
