package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"tuitest.example/tui-test/internal/sys/suggest"
	"tuitest.example/tui-test/protocol"
)

// Command is a parsed command line: an operation, or help text to print.
type Command struct {
	protocol.Globals
	Op      *protocol.Spec
	Args    any    // a pointer to a value of Op.Args
	Text    string // the help, if Op is nil
	Version bool   // --version was given, and Op is nil
}

// Parse parses a command line. On error it still fills in the Globals that it
// can, so that the error is printed in the requested format.
func Parse(args []string) (Command, error) { return parseExpanded(args, nil) }

// parseExpanded is Parse for a line whose variables have been expanded. Errors
// quote sourceWords, which parallels args, because a value may be a secret.
func parseExpanded(args, sourceWords []string) (Command, error) {
	if hasVersionFlag(args) {
		return Command{JSON: slices.Contains(args, "--json"), Version: true}, nil
	}
	p := parser{args: args, sourceWords: sourceWords}
	path, rest := splitCommand(args)
	switch {
	case len(path) > 0 && path[0] == helpCommand:
		path, rest = path[1:], []string{helpFlag}
	case len(path) == 0 && slices.Contains(rest, endOfFlags):
		path = []string{protocol.Run.Name}
	}
	err := p.parse(path, rest)
	if err != nil {
		p.command.JSON = p.command.JSON || slices.Contains(rest, "--json")
	}
	return p.command, err
}

// parser holds the state of parsing one command line.
type parser struct {
	args, sourceWords []string

	command   Command
	setParams []*protocol.Param
	err       error // the first error; parsing continues, because a later flag may be --json
}

// rootArgs are the flags of a command line that names no command.
type rootArgs struct {
	Version bool `flag:"version,V" help:"print the versions of tui-test and its emulators"`
}

func (p *parser) parse(path, rest []string) error {
	if !p.selectCommand(path) {
		return p.newUnknownCommandError(path)
	}
	line := classifyWords(getParams(p.command.Args), rest)
	if line.hasHelpFlag {
		return p.setHelpText(path)
	}
	if p.command.Op == nil && len(path) > 0 {
		return protocol.Usagef("%s needs one of: %s", strings.Join(path, " "), strings.Join(listSubcommandNames(path), ", "))
	}
	if line.invalidFlag != nil {
		p.err = p.describeInvalidFlag(line.invalidFlag)
	}
	command := p.buildCommand()
	command.Action = p.bindArguments
	if len(path) == 0 {
		command.Action = func(context.Context, *urfave.Command) error { return p.setHelpText(nil) }
	}
	_, err := runLibraryCommand(command, line.join()...)
	if err = cmp.Or(p.err, err); err == nil {
		return nil
	}
	if p.command.Op != nil {
		path = []string{p.command.Op.Command()} // not an alias
	}
	return protocol.Usagef("%v; see `%s --help`", err, joinCommand(path))
}

// selectCommand sets the operation that path names, if any, and allocates its
// arguments. It returns false if path is not an operation, a group or empty.
func (p *parser) selectCommand(path []string) bool {
	switch p.command.Op = findOperation(path); {
	case p.command.Op != nil:
		p.command.Args = reflect.New(p.command.Op.Args).Interface()
	case len(path) == 0:
		p.command.Args = &rootArgs{}
	default:
		p.command.Args = &protocol.None{}
		return isGroup(path)
	}
	return true
}

// setParam stores text in param's field of target, and records the first error.
func (p *parser) setParam(param *protocol.Param, target any, text string) {
	if slices.Contains(p.setParams, param) {
		if !param.IsRepeatable() {
			p.err = cmp.Or(p.err, fmt.Errorf("%s was given more than once", param.Label()))
			return
		}
	} else {
		p.setParams = append(p.setParams, param)
	}
	err := param.Set(target, text)
	if invalid, ok := errors.AsType[*protocol.ValueError](err); ok {
		invalid.Value = p.getSourceText(text)
	}
	p.err = cmp.Or(p.err, err)
}

// getSourceText returns how text, a word or part of one, was written before
// variables were expanded.
func (p *parser) getSourceText(text string) string {
	for i, source := range p.sourceWords {
		if source != p.args[i] && strings.Contains(p.args[i], text) {
			return source
		}
	}
	return text
}

func (p *parser) newUnknownCommandError(path []string) error {
	sourcePath := make([]string, len(path))
	for i, word := range path {
		sourcePath[i] = p.getSourceText(word)
	}
	group := path[:len(path)-1]
	for len(group) > 0 && !isGroup(group) {
		group = group[:len(group)-1]
	}
	if len(group) > 0 {
		return protocol.Usagef("unknown command '%s'; after %s comes one of: %s",
			strings.Join(sourcePath, " "), strings.Join(group, " "), strings.Join(listSubcommandNames(group), ", "))
	}
	if replacement := findPtywrightReplacement(path[0]); replacement != "" {
		return protocol.Usagef("unknown command '%s'; in place of ptywright's, use %s", sourcePath[0], replacement)
	}
	if path[0] == "sleep" {
		return protocol.Usagef("there is no sleep; wait for what you expect with `expect text`, `wait command` or `wait idle`, or slow input down with --delay")
	}
	if nearest := suggest.FindNearest(path[0], listSubcommandNames(nil)); nearest != "" {
		return protocol.Usagef("unknown command '%s'; the nearest is '%s', and `tui-test usage` lists them all", sourcePath[0], nearest)
	}
	return protocol.Usagef("unknown command '%s'; `tui-test usage` lists the commands", sourcePath[0])
}

func (p *parser) describeInvalidFlag(flag *invalidFlag) error {
	params, name := getParams(p.command.Args), p.getSourceText(flag.name)
	switch flag.reason {
	case flagValueMissing:
		return fmt.Errorf("%s needs a value", flag.name)
	case flagOwnerAmbiguous:
		program := params[slices.IndexFunc(params, func(param protocol.Param) bool { return param.Positional })].Label()
		return fmt.Errorf("%[1]s after %[2]s is ambiguous: write `%[3]s %[1]s ... %[2]s` if the flag is tui-test's, or `%[3]s -- %[2]s %[1]s` to pass it to %[2]s",
			flag.name, program, p.command.Op.Command())
	}
	var flagNames []string
	for _, param := range slices.Concat(params, GetGlobalParams()) {
		if param.Flags != nil {
			flagNames = append(flagNames, param.Flags[0])
		}
	}
	if bareName := strings.TrimLeft(flag.name, "-"); len(bareName) > 1 {
		if nearest := suggest.FindNearest(bareName, flagNames); nearest != "" {
			return fmt.Errorf("unknown flag '%s' (did you mean --%s?)", name, nearest)
		}
	}
	return fmt.Errorf("unknown flag '%s' (put -- before text that starts with a dash)", name)
}

// bindArguments is the action of an operation's command. It stores the
// positional arguments and validates all the arguments together.
func (p *parser) bindArguments(_ context.Context, selected *urfave.Command) error {
	args := p.command.Args
	if err := p.bindPositionals(selected.Args().Slice()); err != nil {
		return err
	}
	if _, takesText := args.(protocol.TextProvider); takesText && p.command.Op != protocol.Submit.Spec && !p.hasText() {
		return errors.New("missing TEXT, --file or --stdin")
	}
	// A copy is validated, so that the engine still sees which values were omitted.
	argsCopy := reflect.New(p.command.Op.Args)
	argsCopy.Elem().Set(reflect.ValueOf(args).Elem())
	return protocol.Normalize(argsCopy.Interface())
}

func (p *parser) bindPositionals(words []string) error {
	params := getParams(p.command.Args)
	for i := range params {
		param := &params[i]
		if !param.Positional {
			continue
		}
		if len(words) == 0 && param.Required && !p.hasNodeQuery() {
			return fmt.Errorf("missing %s", param.Label())
		}
		for first := true; len(words) > 0 && (first || param.IsRepeatable()); first, words = false, words[1:] {
			p.setParam(param, p.command.Args, words[0])
		}
	}
	switch {
	case len(words) == 0:
		return nil
	case FindFlag(params, words[0]) != nil:
		return fmt.Errorf("unexpected argument '%s' (flags go before --)", p.getSourceText(words[0]))
	}
	return fmt.Errorf("unexpected argument '%s' (text with spaces needs quotes)", p.getSourceText(words[0]))
}

// hasNodeQuery reports whether a query of the semantic tree replaces the text to search for.
func (p *parser) hasNodeQuery() bool {
	query, ok := p.command.Args.(interface{ Given() bool })
	return ok && query.Given()
}

func (p *parser) hasText() bool {
	return slices.ContainsFunc(p.setParams, func(param *protocol.Param) bool {
		return param.Positional || param.Listed == "file" || param.Listed == "stdin"
	})
}

// findPtywrightReplacement returns our equivalent of one of ptywright's commands, or "".
func findPtywrightReplacement(command string) string {
	switch command {
	case "run-all":
		return "`tui-test test DIRECTORY`"
	case "script":
		return "`tui-test bundle validate|inspect|commands|exec DIRECTORY`, or `tui-test test FILE` to run a script"
	case "agent":
		return "`tui-test browser run|replay|promote|record|init`, or `tui-test bundle inspect|commands|exec` for a run's directory"
	case "mcp-http":
		return "`tui-test mcp --http --port PORT`"
	}
	return ""
}
