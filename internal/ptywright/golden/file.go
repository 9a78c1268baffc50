package golden

import (
	"errors"
	"io/fs"
	"strings"

	"tuitest.example/tui-test/internal/ptywright/jsonfile"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// File is a golden: some text and a newline.
type File struct {
	Path, Name string // Name identifies it in failures
	Text       string
	Missing    bool
}

// Open reads a golden file. It ignores a byte order mark, CRLF and a missing final newline, which
// editors and checkouts cause. No snapshot contains a CR.
func Open(path, name string) (*File, error) {
	text, err := jsonfile.TextLimits.ReadText(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return nil, protocol.Usagef("%s: %v", name, err)
	}
	return &File{path, name, strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), missing}, nil
}

// Matches reports whether the file exists and equals text.
func (f *File) Matches(text string) bool { return !f.Missing && f.Text == text }

// Update writes the text, unless the file holds it already.
func (f *File) Update(text string) (written bool, err error) {
	if f.Matches(text) {
		return false, nil
	}
	return true, files.WriteText(f.Path, text+"\n")
}

// Compare returns nil if the file holds the text.
func (f *File) Compare(text string) error {
	var failure *protocol.Error
	switch {
	case f.Matches(text):
		return nil
	case f.Missing:
		failure = protocol.Errorf(protocol.KindAssertion, "there is no %s", f.Name).WithReason(protocol.ReasonSnapshotMismatch)
	default:
		failure = Mismatch("the snapshot differs from "+f.Name, f.Text, text)
		failure.Details.Reason = protocol.ReasonSnapshotMismatch
	}
	failure.Details.Notes = []string{"if the screen is right, run again with -u to write it"}
	return failure
}

// Mismatch is a failure that reports show as a diff.
func Mismatch(summary, expected, actual string) *protocol.Error {
	lineBreaker := strings.NewReplacer("\x1b", "␛", "</div><", "</div>\n<") // a page's rows come as one line
	failure := protocol.Errorf(protocol.KindAssertion, "%s", summary).WithReason(protocol.ReasonMismatch)
	failure.Details.Comparison = &protocol.Comparison{Kind: "golden", Expected: lineBreaker.Replace(expected), Actual: lineBreaker.Replace(actual)}
	return failure
}
