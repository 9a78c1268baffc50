package report

import (
	"encoding/json/v2"
	"io"
	"os"
	"slices"
	"sync"
)

// Spool is a file that holds the playbacks of finished tests, so that
// a run's memory does not grow with their output. It is safe for concurrent use.
type Spool struct {
	mu          sync.Mutex
	file        *os.File
	size        int64
	isTemporary bool
}

// spooledDetail is what a Detail keeps of its sessions after Spool.Store.
type spooledDetail struct {
	SpoolEntry
	complete, abridged *io.SectionReader
}

// SpoolEntry locates a detail's JSON for the page, and holds the text that other formats take from its sessions.
type SpoolEntry struct {
	Offset          int64  `json:"offset"`
	CompleteBytes   int64  `json:"complete_bytes"`
	AbridgedBytes   int64  `json:"abridged_bytes"` // after the complete JSON
	FailureText     string `json:"failure_text"`
	SessionMarkdown string `json:"session_markdown"`
}

// NewSpool creates a spool in directory.
func NewSpool(directory string) (*Spool, error) {
	file, err := os.CreateTemp(directory, "spool")
	return &Spool{file: file, isTemporary: true}, err
}

// OpenSpool opens or creates a spool that Close keeps. One process may have it open at a time.
func OpenSpool(path string) (*Spool, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	return &Spool{file: file, size: size}, err
}

// Close deletes a temporary spool. The details that it stored can no longer be rendered as HTML.
func (s *Spool) Close() {
	_ = s.file.Close()
	if s.isTemporary {
		_ = os.Remove(s.file.Name())
	}
}

// Store moves the sessions of d to the spool. After an error they stay in memory.
func (s *Spool) Store(d *Detail) (err error) {
	if len(d.Sessions) == 0 {
		return nil
	}
	d.buildDiff()
	complete, _ := json.Marshal(d, getPageJSONOptions()) // plain values
	abridged, _ := json.Marshal(d.abridge(), getPageJSONOptions())
	entry := SpoolEntry{CompleteBytes: int64(len(complete)), AbridgedBytes: int64(len(abridged)), SessionMarkdown: d.formatSessionMarkdown()}
	if entry.Offset, err = s.appendBytes(append(complete, abridged...)); err != nil {
		return err
	}
	if d.Failure != nil {
		entry.FailureText, d.Failure.Diff = d.FormatFailure(), nil
	}
	s.Link(d, entry)
	return nil
}

// Link replaces the sessions of d with an entry of this spool.
func (s *Spool) Link(d *Detail, entry SpoolEntry) {
	d.Sessions, d.spooled = nil, &spooledDetail{
		entry, io.NewSectionReader(s.file, entry.Offset, entry.CompleteBytes), io.NewSectionReader(s.file, entry.Offset+entry.CompleteBytes, entry.AbridgedBytes),
	}
}

// GetSpoolEntry returns nil unless the detail is in a spool.
func (d *Detail) GetSpoolEntry() *SpoolEntry {
	if d.spooled == nil {
		return nil
	}
	return &d.spooled.SpoolEntry
}

func (s *Spool) appendBytes(data []byte) (offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	offset = s.size
	if _, err = s.file.WriteAt(data, offset); err == nil {
		s.size += int64(len(data))
	}
	return offset, err
}

// abridge returns the detail with only the screen at its failure.
func (d *Detail) abridge() *Detail {
	abridged := &Detail{Context: d.Context}
	if d.Failure == nil {
		return abridged
	}
	failure := *d.Failure
	failure.Session, failure.Step, abridged.Failure = 0, -1, &failure
	if p, _, screenIndex := d.findFailedSession(); p != nil {
		screen := p.Screens[screenIndex]
		screen.Rows = slices.Clone(screen.Rows)
		screenSet := ScreenSet{}
		for y, rowIndex := range screen.Rows {
			runs := slices.Clone(p.Rows[rowIndex])
			for i := range runs {
				style := p.Styles[runs[i].Style]
				if !slices.Contains(screenSet.Styles, style) {
					screenSet.Styles = append(screenSet.Styles, style)
				}
				runs[i].Style = slices.Index(screenSet.Styles, style)
			}
			screenSet.Rows, screen.Rows[y] = append(screenSet.Rows, runs), y
		}
		screenSet.Screens = []Screen{screen}
		abridged.Sessions = []*Playback{{
			Name: p.Name, Command: p.Command, DurationMS: p.DurationMS, Markers: p.Markers, Steps: []Step{}, Frames: []Frame{{}},
			Output: []OutputChunk{}, ScreenSet: screenSet,
			Warning: "The page has reached its size limit, so this is only the screen at the failure. Open the trace with `tui-test trace report`.",
		}}
	}
	return abridged
}
