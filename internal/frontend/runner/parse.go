package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/isolation"
	"tuitest.example/tui-test/protocol"
)

// Limits on one test, including the files that it includes.
const (
	maxTestBytes = 32 << 20
	maxLineCount = 100_000
	maxWordCount = 500_000
)

// parser builds a test from a .tui or Markdown file.
type parser struct {
	test     *Test
	commands Commands
	env      environ.List
	matrix   matrix

	includeStack         []string
	byteCount, lineCount int
	wordCount            int
	exampleCount         int
	hasCommand, hasSetup bool
}

// readFile returns a file's content, and counts it against maxTestBytes.
func (p *parser) readFile(path string) (io.Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if p.byteCount += int(min(info.Size(), maxTestBytes+1)); p.byteCount > maxTestBytes {
		return nil, fmt.Errorf("the test is larger than %d MiB; split it, or send long text with --file", maxTestBytes>>20)
	}
	content, err := os.ReadFile(path)
	return bytes.NewReader(content), err
}

// parseTUI parses a whole .tui test.
func (p *parser) parseTUI(content io.Reader) *LocatedError {
	if err := p.parseLines(p.test.File, content); err != nil || p.hasCommand {
		return err
	}
	return Location{File: p.test.File}.errorf("the test has no commands; start it with open or run")
}

func (p *parser) parseLines(file string, content io.Reader) *LocatedError {
	for reader := script.NewReader(content); ; {
		line, err := reader.Next()
		if syntaxError, ok := errors.AsType[*script.SyntaxError](err); ok {
			return Location{file, syntaxError.Number}.errorf("%s", syntaxError.Reason)
		}
		if err != nil { // content is in memory, so this is io.EOF
			return nil
		}
		if err := p.addLine(Location{file, line.Number}, line); err != nil {
			return err
		}
	}
}

// addLine adds a directive or a command.
func (p *parser) addLine(location Location, line script.Line) *LocatedError {
	if p.lineCount++; p.lineCount > maxLineCount {
		return location.errorf("the test has more than %d commands; split it", maxLineCount)
	}
	if p.wordCount += len(line.Words); p.wordCount > maxWordCount {
		return location.errorf("the test has more than %d words; split it, or send long text with --file", maxWordCount)
	}
	if err := line.Lint(); err != nil {
		return location.errorf("%v", err)
	}
	p.test.variableNames = appendVariableNames(p.test.variableNames, line.Words...)
	var err error
	switch firstWord := strings.Join(line.Words[:min(len(line.Words), 1)], ""); firstWord {
	case "include", "extend":
		return p.addInclude(location, line)
	case "isolate":
		err = p.addIsolate(location, line)
	case "setup":
		err = p.addSetup(location, line)
	case "matrix":
		err = p.addMatrix(line)
	default:
		err = p.addCommand(location, line)
	}
	if err != nil {
		return location.errorf("%v", err)
	}
	return nil
}

func (p *parser) addInclude(location Location, line script.Line) *LocatedError {
	words, err := line.Expand(p.env.Lookup)
	if err != nil {
		return location.errorf("%v", err)
	}
	if len(words) != 2 {
		return location.errorf("%s takes one file, relative to this one", words[0])
	}
	path := protocol.Caller{Dir: filepath.Dir(location.File)}.Abs(words[1])
	const maxIncludeDepth = 16
	if path == p.test.File || slices.Contains(p.includeStack, path) || len(p.includeStack) == maxIncludeDepth {
		return location.errorf("include: %s includes itself, or is nested more than %d levels deep", words[1], maxIncludeDepth)
	}
	if words[0] == "extend" {
		if p.hasCommand {
			return location.errorf("extend must come before the first command")
		}
		p.test.extendedFile, p.env = path, p.env.With(testDirectoryVariable+"="+filepath.Dir(path))
	}
	p.test.includes = append(p.test.includes, path)
	content, err := p.readFile(path)
	if err != nil {
		return location.errorf("include: %v", err)
	}
	p.includeStack = append(p.includeStack, path)
	defer func() { p.includeStack = p.includeStack[:len(p.includeStack)-1] }()
	return p.parseLines(path, content)
}

func (p *parser) addIsolate(location Location, line script.Line) error {
	const keepHomeFlag, sandboxFlag = "--keep-home", "--sandbox"
	isFlag := func(word string) bool { return word == keepHomeFlag || word == sandboxFlag }
	if (p.hasCommand || p.hasSetup) && !p.test.isolated {
		return errors.New("isolate must come before setup and the first command")
	}
	p.test.isolated = true
	for _, word := range line.Words[1:] {
		if strings.HasPrefix(word, "-") && !isFlag(word) {
			return fmt.Errorf("unknown flag '%s' for isolate: expected %s or %s; for a file of that name, write ./%[1]s", word, keepHomeFlag, sandboxFlag)
		}
		p.test.keepHome = p.test.keepHome || word == keepHomeFlag
		p.test.sandboxed = p.test.sandboxed || word == sandboxFlag
	}
	getFixtures := func(words []string) isolation.Fixtures {
		paths := slices.DeleteFunc(slices.Clone(words[1:]), isFlag)
		return isolation.Fixtures{Paths: paths, Directory: filepath.Dir(location.File), UserHome: isolation.GetUserHome(p.env)}
	}
	p.test.fixtures = append(p.test.fixtures, getFixtures(line.Words).GetSources()...)
	p.test.Steps = append(p.test.Steps, Step{Location: location, source: line.Text, execute: func(ctx context.Context, a *Attempt) error {
		words, err := line.Expand(a.env.Lookup)
		if err == nil {
			fixtures := getFixtures(words)
			fixtures.Excluded = []string{a.run.results.Path, a.run.workspace.Root}
			err = a.workspace.Copy(ctx, fixtures)
		}
		if err != nil {
			return protocol.Usagef("isolate: %v", err)
		}
		return nil
	}})
	return nil
}

func (p *parser) addSetup(location Location, line script.Line) error {
	var wait protocol.Wait
	commandIndex, words := 1, line.Words
	if flagIndex := slices.Index(words, "--timeout"); len(words) == 4 && (flagIndex == 1 || flagIndex == 2) {
		timeout, err := strconv.ParseInt(words[flagIndex+1], 10, 64)
		if err != nil || timeout < 0 {
			return fmt.Errorf("invalid value '%s' for --timeout: expected milliseconds", words[flagIndex+1])
		}
		if wait.Timeout = &timeout; flagIndex == 1 {
			commandIndex = 3
		}
	} else if len(words) == 1 {
		return errors.New("setup takes a shell command, as in setup 'git init'")
	} else if len(words) > 2 {
		return line.Suggest("setup takes one shell command", "setup "+script.Quote(line.GetSource(1, len(words))))
	}
	p.hasSetup, p.test.commandTexts = true, append(p.test.commandTexts, words[commandIndex])
	p.test.Steps = append(p.test.Steps, Step{Location: location, source: line.Text, startsWork: true, label: "setup", execute: func(ctx context.Context, a *Attempt) error {
		words, err := line.Expand(a.env.Lookup)
		if err != nil {
			return protocol.Usagef("%v", err)
		}
		return a.runSetup(ctx, words[commandIndex], wait)
	}})
	return nil
}

func (p *parser) addMatrix(line script.Line) error {
	if p.hasCommand {
		return errors.New("matrix must come before the first command")
	}
	words, err := line.Expand(p.env.Lookup)
	if err != nil {
		return err
	}
	return p.matrix.addFlags(words[1:])
}

// addCommand validates a command before the test runs, unless its meaning depends on a variable.
func (p *parser) addCommand(location Location, line script.Line) error {
	_, expandErr := line.Expand(environ.List(nil).Lookup)
	op, args, err := p.commands.Parse(line.Words)
	if hasVariable := expandErr != nil; err != nil && !hasVariable {
		return err
	}
	if err := checkCommand(line, op, args); err != nil {
		return err
	}
	if op == protocol.Batch.Spec || err != nil && (slices.Contains(line.Words, "snapshot") || slices.Contains(line.Words, "--snapshot")) {
		p.test.snapshotNames = append(p.test.snapshotNames, "")
	} else if name := getSnapshotFields(args).name; name != nil && strings.Contains(*name, "${") {
		p.test.snapshotNames = append(p.test.snapshotNames, "")
	} else if name != nil {
		p.test.snapshotNames = append(p.test.snapshotNames, *name)
	}
	if p.hasCommand = true; op != nil && startsWork(op) {
		p.test.commandTexts = append(p.test.commandTexts, line.Words[1:]...)
	}
	p.test.Steps = append(p.test.Steps, Step{Location: location, source: line.Text, startsWork: op != nil && startsWork(op), execute: func(ctx context.Context, a *Attempt) error {
		return p.commands.Run(ctx, a.Terminal, line, a.env.Lookup)
	}})
	return nil
}

func startsWork(op *protocol.Spec) bool {
	return op.Spawns || op == protocol.Restart.Spec || op.Group == protocol.GroupInput
}
