package runner

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/internal/format/script"
	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/ptywright/jsonscript"
	"tuitest.example/tui-test/internal/sys/environ"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Select loads the tests that the paths name, in order, and applies --filter,
// --last-failed and --shard.
func Select(ctx context.Context, o Options) ([]*Test, error) {
	files, err := o.findFiles()
	if err != nil {
		return nil, protocol.Usagef("%s", escapeControls(err.Error()))
	}
	var tests []*Test
	for _, file := range files {
		tests = append(tests, o.loadFile(ctx, file)...)
	}
	filter, err := regexp.Compile(o.Filter)
	if err != nil {
		return nil, protocol.Usagef("invalid --filter: %v", err)
	}
	totalCount := len(tests)
	if tests = slices.DeleteFunc(tests, func(t *Test) bool { return !filter.MatchString(t.Name) }); len(tests) == 0 {
		return nil, protocol.Usagef("--filter '%s' matches none of the %d tests", o.Filter, totalCount)
	}
	if tests, err = o.selectShard(tests); err != nil || !o.LastFailed {
		return tests, err
	}
	return o.selectLastFailed(tests)
}

func (o *Options) getPaths() []string {
	if len(o.Paths) == 0 {
		return []string{"."}
	}
	return o.Paths
}

// findFiles searches directories for .tui files and scripts. A Markdown file
// must be named, because a README's commands may be unsafe to run.
func (o *Options) findFiles() (files []string, err error) {
	for _, path := range o.getPaths() {
		root := o.resolvePath(path)
		switch info, err := os.Stat(root); {
		case err != nil:
			return nil, err
		case info.IsDir():
			if files, err = o.appendTestFiles(files, root); err != nil {
				return nil, err
			}
		case !isTUI(root) && !isMarkdown(root) && !jsonfile.MayBeScript(root):
			return nil, fmt.Errorf("%s is not a test; give a .tui file, a script, a Markdown file or a directory", path)
		case !isIncludeFile(root): // a shell's *.tui matches those too
			files = append(files, root)
		}
	}
	if slices.Sort(files); len(files) == 0 {
		return nil, fmt.Errorf("there are no .tui files under %s, apart from any whose name starts with _; `tui-test save` writes one", strings.Join(o.getPaths(), ", "))
	}
	return slices.Compact(files), nil
}

func getExtension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isTUI(path string) bool { return getExtension(path) == ".tui" }

func isMarkdown(path string) bool {
	return getExtension(path) == ".md" || getExtension(path) == ".markdown"
}

func isIncludeFile(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "_") && !isMarkdown(path)
}

func isHidden(name string) bool { return name[0] == '.' || name == "node_modules" }

func (o *Options) appendTestFiles(files []string, root string) ([]string, error) {
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || filepath.Clean(path) == root:
			return err
		case entry.IsDir() && isHidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || isHidden(entry.Name()) || isIncludeFile(path):
		case isTUI(path) || jsonscript.Is(path):
			files = append(files, path)
		case o.Warn != nil:
			if reason := jsonscript.ExplainSkip(path); reason != "" {
				o.Warn(escapeControls(o.getRelativePath(path)) + " " + reason)
			}
		}
		return nil
	})
	return files, err
}

// loadFile returns a test for each combination of the file's matrix.
func (o *Options) loadFile(ctx context.Context, file string) (tests []*Test) {
	test := &Test{File: file}
	p := &parser{test: test, commands: o.Commands, env: o.getParserEnv(file)}
	if jsonfile.MayBeScript(file) {
		test.ParseError = o.loadScript(ctx, test)
	} else if content, err := p.readFile(file); err != nil {
		test.ParseError = Location{File: file}.errorf("%v", err)
	} else if isMarkdown(file) {
		test.ParseError = p.parseMarkdown(content)
	} else {
		test.ParseError = p.parseTUI(content)
	}
	if test.ParseError != nil {
		p.matrix = nil
	}
	for _, v := range p.matrix.getVariants() {
		clone := *test
		clone.variant, clone.Name = v, escapeControls(v.formatTestName(o.getRelativePath(file)))
		tests = append(tests, &clone)
	}
	return tests
}

// getParserEnv returns the variables that are known before a test runs.
func (o *Options) getParserEnv(file string) environ.List {
	return append(slices.Clip(o.Env), testDirectoryVariable+"="+filepath.Dir(file))
}

func (o *Options) selectShard(tests []*Test) (selected []*Test, err error) {
	if o.Shard == "" {
		return tests, nil
	}
	var shardNumber, shardCount int
	if _, err := fmt.Sscanf(o.Shard+"\n", "%d/%d\n", &shardNumber, &shardCount); err != nil || shardNumber < 1 || shardNumber > shardCount {
		return nil, protocol.Usagef("invalid value '%s' for --shard: expected I/N, with I from 1 to N", o.Shard)
	}
	for i, t := range tests {
		if i%shardCount == shardNumber-1 {
			selected = append(selected, t)
		}
	}
	return selected, nil
}

// selectLastFailed identifies a test by its rerun command, which its repeats share.
func (o *Options) selectLastFailed(tests []*Test) ([]*Test, error) {
	var previous protocol.TestRun
	summary, err := files.ReadText(filepath.Join(o.resolvePath(o.Output), report.SummaryFileName))
	if err == nil {
		err = protocol.Unmarshal([]byte(summary), &previous)
	}
	if err != nil {
		return nil, protocol.Usagef("--last-failed cannot read the previous run: %v; run the tests without it first", err)
	}
	failed := map[string]bool{}
	for _, result := range previous.Tests {
		failed[result.Rerun] = failed[result.Rerun] || result.Status == protocol.Failed
	}
	return slices.DeleteFunc(tests, func(t *Test) bool { return !failed[o.formatRerunCommand(t)] }), nil
}

func (o *Options) formatRerunCommand(t *Test) string {
	words := []string{"tui-test", protocol.Test.Name, o.getRelativePath(t.File)}
	if t.variant.labels != nil {
		words = append(words, "--filter", regexp.QuoteMeta(escapeControls(strings.TrimSpace(t.variant.formatTestName("")))))
	}
	return script.Join(words)
}

func (o *Options) resolvePath(path string) string { return protocol.Caller{Dir: o.Dir}.Abs(path) }

func (o *Options) getRelativePath(path string) string {
	return protocol.Caller{Dir: o.Dir}.RelativePath(path)
}

// FormatLocation returns FILE:LINE, safe to print on a terminal.
func (o *Options) FormatLocation(location Location) string {
	name := escapeControls(o.getRelativePath(location.File))
	if location.Line == 0 {
		return name
	}
	return name + ":" + strconv.Itoa(location.Line)
}

// escapeControls returns a file name with Go escapes for control characters and invalid UTF-8.
func escapeControls(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	quoted := strconv.QuoteToGraphic(name)
	return quoted[1 : len(quoted)-1]
}
