package cli

import (
	"context"
	"reflect"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"tuitest.example/tui-test/protocol"
)

const (
	// ProgramName is the command's name in help and messages.
	ProgramName = "tui-test"
	helpCommand = "help"
)

// newLibraryCommand returns a urfave/cli command that returns its errors. By
// default the library prints them and exits.
func newLibraryCommand(flags []urfave.Flag) *urfave.Command {
	return &urfave.Command{
		Name: ProgramName, Flags: flags, HideHelpCommand: true,
		OnUsageError:   func(_ context.Context, _ *urfave.Command, err error, _ bool) error { return err },
		ExitErrHandler: func(context.Context, *urfave.Command, error) {},
	}
}

// buildCommand builds the selected command alone, with the global flags as its
// own. A tree of commands would make each line of a batch several times slower to parse.
func (p *parser) buildCommand() *urfave.Command {
	command := newLibraryCommand(append(p.buildFlags(p.command.Args), p.buildFlags(&p.command.Globals)...))
	command.HideHelp = true
	return command
}

// runLibraryCommand runs command on words, and returns the help or completions that it printed.
func runLibraryCommand(command *urfave.Command, words ...string) (string, error) {
	var output strings.Builder
	command.Writer = &output
	err := command.Run(context.Background(), append([]string{ProgramName}, words...))
	return output.String(), err
}

// findOperation returns the operation whose command is path, or nil.
func findOperation(path []string) *protocol.Spec {
	if op := protocol.Lookup(strings.Join(path, ".")); op != nil && !op.WireOnly {
		return op
	}
	return nil
}

// ListOperations returns the operations whose commands are below path.
func ListOperations(path []string) []*protocol.Spec {
	prefix := strings.Join(append(slices.Clip(path), ""), ".")
	return slices.DeleteFunc(protocol.SpecsUnder(prefix), func(op *protocol.Spec) bool { return op.WireOnly })
}

// joinCommand returns the command at path as it is typed.
func joinCommand(path []string) string {
	return strings.Join(append([]string{ProgramName}, path...), " ")
}

func isGroup(path []string) bool { return len(ListOperations(path)) > 0 }

// listSubcommandNames returns the words that can follow path.
func listSubcommandNames(path []string) (names []string) {
	for _, op := range ListOperations(path) {
		if name := strings.Split(op.Name, ".")[len(path)]; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// getParams returns the parameters of args, a pointer to an arguments struct.
func getParams(args any) []protocol.Param { return protocol.ParamsOf(reflect.TypeOf(args).Elem()) }

// GetGlobalParams returns the flags that every command takes.
func GetGlobalParams() []protocol.Param {
	return protocol.ParamsOf(reflect.TypeFor[protocol.Globals]())
}
