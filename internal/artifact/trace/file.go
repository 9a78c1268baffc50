package trace

import (
	"archive/zip"
	"compress/flate"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"os"
	"path/filepath"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// Extension ends the name of a trace file.
const Extension = ".tuitrace"

// A trace file is a zip archive of a journal and a cast. Every release must open earlier releases'
// files, so members, event kinds and fields are only added, and readers skip unknown ones. The
// version increases only for a change that an older reader would misinterpret.
const (
	version     = 1
	journalName = "journal.jsonl"
	castName    = "session.cast"
)

// event is a line of the journal. It has one member, whose name is its kind.
type event struct {
	Trace  *versioned `json:"trace,omitempty"`
	Screen *Screen    `json:"screen,omitempty"`
	Step   *Step      `json:"step,omitempty"`
	Marker *Marker    `json:"marker,omitempty"`
}

type versioned struct {
	Version int    `json:"version"`
	Writer  string `json:"writer"`
	Header
}

// Save atomically writes a file that only its owner can read.
func (t *Trace) Save(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Replace(path, 0o600, func(f *os.File) error { return t.write(f) })
}

func (t *Trace) write(w io.Writer) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: t.Started})
	}
	member, err := create(journalName)
	if err != nil {
		return err
	}
	lines := jsontext.NewEncoder(member, protocol.JSONOptions())
	for _, e := range t.listEvents() {
		if err := json.MarshalEncode(lines, e); err != nil {
			return err
		}
	}
	if t.Cast != nil {
		if member, err = create(castName); err == nil {
			_, err = member.Write(t.Cast)
		}
	}
	return errors.Join(err, archive.Close())
}

func (t *Trace) listEvents() []event {
	events := []event{{Trace: &versioned{version, protocol.Version, t.Header}}}
	for i := range t.Screens {
		events = append(events, event{Screen: &t.Screens[i]})
	}
	for i := range t.Steps {
		events = append(events, event{Step: &t.Steps[i]})
	}
	for i := range t.Markers {
		events = append(events, event{Marker: &t.Markers[i]})
	}
	return events
}
