package trace

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/internal/format/jsonlimit"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Limits on a trace that is read. A session keeps at most 10,000 steps and 64 MiB
// of journal, which JSON's escapes can enlarge by up to 2.5 times.
const (
	maxCastBytes           = 1 << 30
	maxMemberBytes         = 160 << 20
	maxJournalLineBytes    = 64 << 20
	maxTermwrightLineBytes = 16 << 20
	maxLines               = 2_000_000
	maxJournalValues       = 3_000_000
	maxEntries             = 100_000     // steps, markers and screens together
	maxTreeBytes           = 8 << 20     // one revision of a semantic tree
	maxCapturedCells       = 500_000_000 // of the screens that are replayed from a cast
	maxCols                = 2000
	maxRows                = 1000
)

// Open reads a .tuitrace or a .twtrace, or the only one in a directory. Its
// errors are usage errors that name the file, the line and the cause.
func Open(path string) (*Trace, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, protocol.Usagef("%v", err)
	}
	var members fs.FS
	switch {
	case info.IsDir():
		if members = os.DirFS(path); !isTermwrightTrace(members) {
			return openOnlyTrace(path)
		}
	case !info.Mode().IsRegular():
		return nil, protocol.Usagef("%s: a trace must be a regular file or a directory", path)
	default:
		archive, err := zip.OpenReader(path)
		if errors.Is(err, zip.ErrFormat) {
			return nil, protocol.Usagef("%s: invalid or truncated trace file; `tui-test trace save` writes one", path)
		} else if err != nil {
			return nil, protocol.Usagef("%v", err)
		}
		defer archive.Close()
		members = archive
	}
	t, err := readMembers(members)
	if err != nil {
		return nil, protocol.Usagef("%s: %v", path, err)
	}
	return t, nil
}

func openOnlyTrace(directory string) (*Trace, error) {
	var names []string
	for _, extension := range []string{Extension, termwrightExtension} {
		matches, _ := fs.Glob(os.DirFS(directory), "*"+extension) // the pattern is well formed
		names = append(names, matches...)
	}
	if len(names) != 1 {
		return nil, protocol.Usagef("%s holds %d %s or %s files; name one file", directory, len(names), Extension, termwrightExtension)
	}
	return Open(filepath.Join(directory, names[0]))
}

func readMembers(members fs.FS) (*Trace, error) {
	if !hasMember(members, journalName) {
		// A zip of a directory has its members either at the top or under the directory's name.
		directories, _ := fs.Glob(members, "*") // the pattern is well formed
		for _, directory := range slices.Insert(directories, 0, ".") {
			if root, err := fs.Sub(members, directory); err == nil && isTermwrightTrace(root) {
				return readTermwrightTrace(root)
			}
		}
	}
	journal, err := openMember(members, journalName)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	t := &Trace{}
	if err := t.readJournal(journal); err != nil {
		return nil, err
	}
	if hasMember(members, castName) {
		t.Cast, err = readMember(members, castName)
	}
	return t, err
}

func hasMember(members fs.FS, name string) bool {
	_, err := fs.Stat(members, name)
	return err == nil
}

// checkMember goes by the declared size, which a zip reader does not exceed.
func checkMember(members fs.FS, name string) error {
	maxBytes := uint64(maxMemberBytes)
	if name == castName {
		maxBytes = maxCastBytes
	}
	switch info, err := fs.Stat(members, name); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing", name)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", name)
	case uint64(info.Size()) > maxBytes:
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, maxBytes>>20)
	}
	return nil
}

func openMember(members fs.FS, name string) (fs.File, error) {
	if err := checkMember(members, name); err != nil {
		return nil, err
	}
	return members.Open(name)
}

func readMember(members fs.FS, name string) ([]byte, error) {
	if err := checkMember(members, name); err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(members, name)
	if err != nil {
		return nil, fmt.Errorf("%s is corrupt: %w", name, err)
	}
	return data, nil
}

// scanRecords decodes each non-empty line of a JSON Lines member and passes it to handleRecord.
func scanRecords[Record any](source io.Reader, name string, maxLineBytes int, handleRecord func(record *Record, decodeError error) error) error {
	scanner := bufio.NewScanner(source)
	scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	scanner.Split(files.NewLineSplitter())
	lineNumber := 1
	var err error
	for ; scanner.Scan() && scanner.Err() == nil; lineNumber++ {
		if lineNumber > maxLines {
			return fmt.Errorf("%s has more than %d lines", name, maxLines)
		}
		if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
			var record Record
			if err = handleRecord(&record, protocol.UnmarshalPartial(line, &record)); err != nil {
				break
			}
		}
	}
	if err = cmp.Or(err, scanner.Err()); errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("the line is longer than %d MiB", maxLineBytes>>20)
	}
	if err != nil {
		return fmt.Errorf("%s line %d: %w", name, lineNumber, err)
	}
	return nil
}

func (t *Trace) readJournal(journal io.Reader) error {
	isFirst := true
	err := scanRecords(jsonlimit.NewReader(journal, maxJournalValues), journalName, maxJournalLineBytes, func(e *event, decodeError error) error {
		switch {
		case e.Trace != nil && e.Trace.Version > version:
			return fmt.Errorf("tui-test %s wrote this in format %d; upgrade to read it", e.Trace.Writer, e.Trace.Version)
		case decodeError != nil:
			return decodeError
		case isFirst != (e.Trace != nil):
			return errors.New(`the first line, and no other, must be {"trace": {"version": 1, ...}}`)
		}
		isFirst = false
		return cmp.Or(t.addEvent(e), t.checkEntryCount())
	})
	if err != nil {
		return err
	}
	if err := t.checkScreens(t.Last); err != nil {
		return fmt.Errorf("%s: %w", journalName, err)
	}
	return nil
}

func (t *Trace) addEvent(e *event) error {
	switch {
	case e.Trace != nil:
		t.Header = e.Trace.Header
	case e.Screen != nil:
		if s := e.Screen; s.Cols < 1 || s.Cols > maxCols || s.Rows < 1 || s.Rows > maxRows {
			return fmt.Errorf("a screen cannot be %dx%d", s.Cols, s.Rows)
		}
		t.Screens = append(t.Screens, *e.Screen)
	case e.Step != nil:
		t.Steps = append(t.Steps, *e.Step)
		return t.checkScreens(e.Step.Before, e.Step.After, *cmp.Or(e.Step.ScreenAtInput, &e.Step.Before))
	case e.Marker != nil:
		t.Markers = append(t.Markers, *e.Marker)
		return t.checkScreens(e.Marker.Screen)
	}
	return nil
}

func (t *Trace) checkEntryCount() error {
	if len(t.Steps)+len(t.Markers)+len(t.Screens) > maxEntries {
		return fmt.Errorf("more than %d steps, markers and screens", maxEntries)
	}
	return nil
}

func (t *Trace) checkScreens(ids ...ScreenID) error {
	for _, id := range ids {
		if id < 0 || int(id) >= len(t.Screens) {
			return fmt.Errorf("screen %d is missing", id)
		}
	}
	return nil
}
