package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tuitest.example/tui-test/internal/format/script"
)

// markdownParser makes one test of a file's console blocks and directives.
type markdownParser struct {
	*parser
	markdownScanner
	codeLineCount int

	// Set by directives, for the next block.
	skipBlock bool
	blockPath string
}

func (p *parser) parseMarkdown(content io.Reader) *LocatedError {
	m := &markdownParser{parser: p, scanner: script.NewLineScanner(content)}
	for line, indent, ok := m.scanBlockStart(); ok; line, indent, ok = m.scanBlockStart() {
		var err *LocatedError
		beforeComment, comment, _ := strings.Cut(line, "<!--")
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(comment), "tui-test:")
		switch fence := getFence(line); {
		case fence != "":
			err = m.parseCodeBlock(fence, line[len(fence):], indent)
		case isDirective && (beforeComment == "" || strings.HasSuffix(line, "-->")):
			err = m.parseDirective(directive)
		case strings.HasPrefix(line, "<!--"):
			err = m.skipComment(line)
		}
		if err != nil {
			return err
		}
	}
	if err := m.scanner.Err(); err != nil {
		return m.getLocation().errorf("%v", err)
	}
	if m.isTooDeep {
		return m.getLocation().errorf("block quotes and lists are nested more than %d deep", maxContainerDepth)
	}
	if !p.hasCommand {
		p.test.Steps = nil
	}
	return nil
}

func (m *markdownParser) getLocation() Location { return Location{m.test.File, m.lineNumber} }

// skipComment reads to the end of an HTML comment, whose code blocks are not rendered.
func (m *markdownParser) skipComment(line string) *LocatedError {
	for start := m.getLocation(); !strings.Contains(line, "-->"); line = m.scanner.Text() {
		if m.lineNumber++; !m.scanner.Scan() {
			return start.errorf("this comment is never closed")
		}
	}
	return nil
}

func (m *markdownParser) parseDirective(text string) *LocatedError {
	text, closed := strings.CutSuffix(text, "-->")
	line, err := script.NewReader(strings.NewReader(text)).Next()
	switch location := m.getLocation(); {
	case !closed || err != nil || len(line.Words) == 0:
		return location.errorf("a directive is one whole command on one line: <!-- tui-test: isolate -->")
	case len(line.Words) == 1 && line.Words[0] == "skip":
		m.skipBlock = true
	case line.Words[0] != "file":
		return m.addLine(location, line)
	case len(line.Words) != 2 || !filepath.IsLocal(line.Words[1]):
		return location.errorf("file takes one relative path, which stays in the test's directory")
	case !m.test.isolated:
		return location.errorf("file needs <!-- tui-test: isolate --> first, so that it overwrites nothing")
	default:
		m.blockPath = line.Words[1]
	}
	return nil
}

func (m *markdownParser) parseCodeBlock(fence, info string, indent int) *LocatedError {
	start := m.getLocation()
	var lines []string
	for {
		line, ok := m.scanContinuation()
		if !ok {
			return start.errorf("this code block is never closed")
		}
		if text, width := trimIndent(line, codeIndent); width < codeIndent && strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]+" \t") == "" {
			break
		}
		if m.codeLineCount++; m.codeLineCount > maxLineCount {
			return start.errorf("the code blocks have more than %d lines; split the file", maxLineCount)
		}
		line, _ = trimIndent(line, indent)
		lines = append(lines, line)
	}
	skip, path := m.skipBlock, m.blockPath
	m.skipBlock, m.blockPath = false, ""
	switch {
	case path != "":
		m.test.Steps = append(m.test.Steps, Step{Location: start, execute: func(_ context.Context, a *Attempt) error {
			path := filepath.Join(a.workDirectory, path)
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666))
		}})
	case !skip && isConsoleBlock(info):
		return m.addConsoleExamples(lines, start.Line+1)
	}
	return nil
}

// isConsoleBlock recognizes the language names that GitHub, Pygments and Prism
// use for a shell session, also as a Pandoc class or followed by attributes.
func isConsoleBlock(info string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(info), func(r rune) bool { return strings.ContainsRune(" \t{},:", r) }) {
		if word[0] != '#' { // a Pandoc identifier may precede the class
			return slices.Contains([]string{"console", "shell-session", "shellsession", "sh-session", "bash-session"}, strings.TrimPrefix(word, "."))
		}
	}
	return false
}
