package report

import (
	"errors"
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Outcome is a run that has ended.
type Outcome struct {
	*Suite
	// Unusable means that some test could not be run as it was written.
	Unusable bool
}

// The files that Suite.Write creates.
const (
	SummaryFileName  = "summary.json"
	markdownFileName = "report.md"
	htmlFileName     = "report.html"
	junitFileName    = "junit.xml"
)

// GetFileNames lists the files that Suite.Write creates.
func GetFileNames() []string {
	return []string{markdownFileName, htmlFileName, junitFileName, SummaryFileName}
}

// GetPagePath returns the path of the HTML report in a results directory.
func GetPagePath(directory string) string { return filepath.Join(directory, htmlFileName) }

// Write creates every form of the report in a directory, and returns their
// paths. It replaces no file: the caller removes those of an earlier run.
func (s *Suite) Write(caller protocol.Caller, dir string) (paths []string, err error) {
	for _, name := range GetFileNames() {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return nil, protocol.Usagef("cannot write reports: %s exists, and this run did not write it; choose another --output", path)
		}
		paths = append(paths, path)
	}
	return paths, s.Replace(caller, dir)
}

// Replace is Write for a directory whose reports the caller has written.
func (s *Suite) Replace(caller protocol.Caller, dir string) error {
	s.Report, s.ReportHTML = caller.RelativePath(filepath.Join(dir, markdownFileName)), caller.RelativePath(filepath.Join(dir, htmlFileName))
	return errors.Join(
		WriteFile(filepath.Join(dir, markdownFileName), s.Markdown()),
		WriteFile(filepath.Join(dir, junitFileName), s.JUnit()),
		WriteFile(filepath.Join(dir, SummaryFileName), s.JSON()),
		files.Replace(filepath.Join(dir, htmlFileName), 0o600, func(f *os.File) error { return s.WriteHTML(f) }),
	)
}

// WriteFile writes a report that only its owner can read, as it holds what was typed.
func WriteFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.ReplaceText(path, 0o600, content)
}
