package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/client"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/protocol"
)

// elision stands for any text in a line, or alone for any number of lines.
const elision = "..."

// These bound the runs of bash, which parses a command again after each of its lines.
const (
	maxCommandLineCount = 1000
	maxExampleCount     = 2000 // in one file
)

// consoleExample is a shell command in a console block, and its expected result.
type consoleExample struct {
	command  string
	output   []string // not checked if nil
	exitCode int
}

// addConsoleExamples parses the lines of a console block.
func (p *parser) addConsoleExamples(lines []string, firstLineNumber int) *LocatedError {
	if index := slices.IndexFunc(lines, func(line string) bool { return !script.IsUTF8(line) }); index >= 0 {
		return Location{p.test.File, firstLineNumber + index}.errorf("%s", script.NotUTF8)
	}
	isCommand := func(line string) bool { return strings.HasPrefix(line, "$ ") || line == "$" }
	for i, line := range lines {
		if !isCommand(line) {
			continue
		}
		if p.exampleCount++; p.exampleCount > maxExampleCount {
			return Location{p.test.File, firstLineNumber + i}.errorf("the file has more than %d example commands; split it", maxExampleCount)
		}
	}
	for i := 0; i < len(lines); {
		first, start, location := lines[i], i, Location{p.test.File, firstLineNumber + i}
		if i++; strings.TrimSpace(first) == "" || strings.HasPrefix(first, "#") {
			continue
		}
		if !isCommand(first) {
			return location.errorf("a console block starts with a command, after '$ '; to leave it out, put <!-- tui-test: skip --> above it")
		}
		example := consoleExample{command: strings.TrimLeft(first[1:], " \t")}
		for ; isIncompleteCommand(example.command); i++ {
			if i == len(lines) || i-start == maxCommandLineCount {
				return location.errorf("this command is incomplete at the end of its block, or is longer than %d lines", maxCommandLineCount)
			}
			example.command += "\n" + trimContinuationPrompt(lines[i])
		}
		for example.command = strings.TrimSpace(example.command); i < len(lines) && !isCommand(lines[i]); i++ {
			example.output = append(example.output, lines[i])
		}
		if example.output = trimBlankLines(example.output); len(example.output) > 0 {
			last := example.output[len(example.output)-1]
			if code, err := strconv.Atoi(strings.Trim(last, "[]")); err == nil && last == fmt.Sprintf("[%d]", code) {
				example.exitCode, example.output = code, trimBlankLines(example.output[:len(example.output)-1])
			}
		}
		if example.command != "" && example.command[0] != '#' {
			p.test.variableNames = appendVariableNames(p.test.variableNames, example.command)
			p.test.commandTexts = append(p.test.commandTexts, example.command)
			p.test.Steps, p.hasCommand = append(p.test.Steps, Step{Location: location, startsWork: true, execute: example.run}), true
		}
	}
	return nil
}

// trimContinuationPrompt allows for an editor having trimmed the space on an empty line.
func trimContinuationPrompt(line string) string {
	if line == ">" {
		return ""
	}
	return strings.TrimPrefix(line, "> ")
}

// isIncompleteCommand reports whether bash would prompt for another line: an open
// quote, block or here-document, or a trailing backslash, absorbs the closing brace.
func isIncompleteCommand(command string) bool {
	if _, valid := checkSyntax("{ :\n" + command + "\n}\n"); valid {
		return false
	}
	// An error inside the command is reported the same whatever follows it, and the example may be showing it.
	first, _ := checkSyntax(command + "\n")
	second, _ := checkSyntax(command + "\n\"'`\n}\n")
	return first != second
}

func checkSyntax(script string) (diagnostics string, valid bool) {
	parser := exec.Command("bash", "--norc", "-n") // -n runs nothing
	parser.Stdin = strings.NewReader(script)
	output, err := parser.CombinedOutput()
	_, isSyntaxError := errors.AsType[*exec.ExitError](err)
	return string(output), !isSyntaxError
}

// trimBlankLines removes trailing spaces, and leading and trailing blank lines, as an editor may.
func trimBlankLines(lines []string) []string {
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	if text := strings.Trim(strings.Join(lines, "\n"), "\n"); text != "" {
		return strings.Split(text, "\n")
	}
	return nil
}

func (e consoleExample) run(ctx context.Context, a *Attempt) error {
	if _, err := client.Call(ctx, a.Terminal, protocol.GetSize, protocol.None{}); err != nil {
		if _, err := client.Call(ctx, a.Terminal, protocol.Open, protocol.OpenArgs{Shell: "bash", NoRC: true}); err != nil {
			return err
		}
	}
	result, err := client.Call(ctx, a.Terminal, protocol.Exec, protocol.ExecArgs{Command: e.command, Filter: protocol.Filter{MaxBytes: new(0)}})
	if err != nil {
		return err
	}
	a.acknowledgeExitCode(a.Terminal.Session)
	output := trimBlankLines(strings.Split(result.Output, "\n"))
	if result.ExitCode != nil && *result.ExitCode != e.exitCode {
		code := fmt.Sprintf("[%d]", *result.ExitCode)
		return newMismatchError(fmt.Sprintf("expected exit code %d, got %d; if that is right, end the example with %s", e.exitCode, *result.ExitCode, code),
			append(fillElisions(e.output, output), fmt.Sprintf("[%d]", e.exitCode)), append(output, code))
	}
	if e.output != nil && !matchLines(e.output, output) {
		return newMismatchError("the output differs from the example's", fillElisions(e.output, output), output)
	}
	return nil
}

func newMismatchError(summary string, expected, actual []string) error {
	failure := protocol.Errorf(protocol.KindAssertion, "%s", summary).WithReason(protocol.ReasonMismatch)
	failure.Details.Operation = protocol.Exec.Name
	failure.Details.Comparison = &protocol.Comparison{Kind: "lines", Expected: strings.Join(expected, "\n"), Actual: strings.Join(actual, "\n")}
	return failure
}

func matchLines(expected, actual []string) bool {
	var pattern strings.Builder
	for _, line := range expected {
		if strings.TrimSpace(line) == elision {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(line, "\uFFFD"))
			pattern.WriteString(strings.ReplaceAll(quoted, regexp.QuoteMeta(elision), ".*") + `\n`)
		}
	}
	matched, _ := regexp.MatchString(`\A`+pattern.String()+`\z`, strings.Join(append(slices.Clip(actual), ""), "\n")) // it is all quoted
	return matched
}

// fillElisions fills in the elisions that match, so that only real differences show.
func fillElisions(expected, actual []string) (filled []string) {
	for i, line := range expected {
		n := min(1, len(actual))
		if strings.TrimSpace(line) == elision {
			next := expected[i+1 : min(i+2, len(expected))]
			if n = slices.IndexFunc(actual, func(got string) bool { return matchLines(next, []string{got}) }); n < 0 {
				n = max(len(actual)-len(expected[i+1:]), 0)
			}
		}
		if matchLines([]string{line}, actual[:n]) {
			filled = append(filled, actual[:n]...)
		} else {
			filled = append(filled, line)
		}
		actual = actual[n:]
	}
	return filled
}
