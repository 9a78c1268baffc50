package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"tuitest.example/tui-test/internal/frontend/cli/synopsis"
	"tuitest.example/tui-test/protocol"
)

// About is the program's one-line description.
const About = "Drive, inspect, assert on and record a real terminal"

func init() {
	local(protocol.Usage, func(_ context.Context, in *Invocation, _ *protocol.None) error {
		_, err := io.WriteString(in.Stdout, formatCheatSheet())
		return err
	})
}

// setHelpText replaces the parsed command with the help of the root, group or operation at path.
func (p *parser) setHelpText(path []string) (err error) {
	root, flags := newLibraryCommand(p.buildFlags(&p.command.Globals)), p.buildFlags(p.command.Args)
	selected, words := root, []string{helpFlag}
	if len(path) == 0 {
		root.Flags = append(root.Flags, flags...)
	} else {
		selected = &urfave.Command{Name: strings.Join(path, " "), Flags: flags}
		root.Commands, words = []*urfave.Command{selected}, []string{selected.Name, helpFlag}
	}
	if p.command.Op == nil {
		addCommandList(selected, path)
	} else {
		addOperationHelp(selected, p.command.Op)
	}
	p.command.Op = nil
	p.command.Text, err = runLibraryCommand(root, words...)
	return err
}

func addOperationHelp(command *urfave.Command, op *protocol.Spec) {
	params := protocol.ParamsOf(op.Args)
	command.Usage, command.UsageText = op.Help, ProgramName+" "+synopsis.FormatCommand(op)+" [FLAGS]"
	if findVerbatimIndex(params) >= 0 {
		command.UsageText = ProgramName + " " + op.Command() + " [FLAGS]" + strings.TrimPrefix(synopsis.FormatCommand(op), op.Command())
	}
	var lines []string
	for i := range params {
		if params[i].Positional {
			lines = append(lines, synopsis.FormatParamRow(&params[i]))
		}
	}
	if op.Timeout != "" {
		lines = append(lines, fmt.Sprintf("The timeout class is %s: %d ms, unless the session sets another.", op.Timeout, op.Timeout.DefaultMillis()))
	}
	command.Description = strings.Join(lines, "\n")
}

const introduction = `A session is a terminal that stays open between commands. Its child is the shell or program that it started.

  tui-test run nano notes.txt
  tui-test type hello
  tui-test expect text hello
  tui-test close

A test is a .tui file of such lines, without "tui-test" in front, and "tui-test test" runs it.
`

func addCommandList(command *urfave.Command, path []string) {
	command.UsageText = joinCommand(path) + " COMMAND [ARGUMENTS] [FLAGS]"
	command.Description = "`tui-test COMMAND --help` lists a command's flags."
	if len(path) == 0 {
		command.Usage, command.Description = About, introduction+command.Description
	}
	for _, op := range ListOperations(path) {
		entry := &urfave.Command{Name: synopsis.FormatCommand(op), Usage: op.Help}
		if len(path) == 0 {
			entry.Category = fmt.Sprintf("%d. %s", op.Group+1, op.Group) // the library sorts categories by name
		}
		command.Commands = append(command.Commands, entry)
	}
}

// splitByGroup splits operations, which are sorted by group, into one slice for each.
func splitByGroup(ops []*protocol.Spec) (groups [][]*protocol.Spec) {
	for i, op := range ops {
		if i == 0 || op.Group != ops[i-1].Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], op)
	}
	return groups
}

// formatCheatSheet fits every command on one screen.
func formatCheatSheet() string {
	const width = 100
	var b strings.Builder
	b.WriteString("tui-test [--session NAME] [--json] COMMAND     (COMMAND --help lists its flags)\n")
	for _, group := range splitByGroup(ListOperations(nil)) {
		line := "\n" + group[0].Group.String() + ":"
		for i, op := range group {
			entry, separator := synopsis.FormatCommand(op), " · "
			if first, rest, ok := strings.Cut(entry, " "); i == 0 {
				separator = " "
			} else if ok && strings.HasPrefix(op.Name, first+".") && strings.HasPrefix(group[i-1].Name, first+".") {
				entry, separator = rest, " | "
			}
			if len(line)+len(entry) > width {
				b.WriteString(line + "\n")
				line = " "
			}
			line += separator + entry
		}
		b.WriteString(line + "\n")
	}
	b.WriteString("\nExit codes:\n")
	for code, exit := range protocol.Exits() {
		fmt.Fprintf(&b, "  %d %s\n", code, exit.Help)
	}
	return b.String()
}
