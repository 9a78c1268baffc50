package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/internal/sys/ipc"
	"tuitest.example/tui-test/protocol"
)

// maxPageLineBytes bounds the JSON of one test in a page that is read.
const maxPageLineBytes = 128 << 20

// pageSuite is the first JSON value of a page. One Detail for each test follows it.
type pageSuite struct {
	Title string            `json:"title"`
	Run   *protocol.TestRun `json:"run"`
}

// ReadSuite reads the page in a results directory. Its playbacks go to spool.
func ReadSuite(directory string, spool *Spool) (*Suite, error) {
	file, err := os.Open(filepath.Join(directory, htmlFileName))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", htmlFileName, files.GetRootCause(err))
	}
	defer file.Close()
	suite := &Suite{}
	for reader := bufio.NewReader(files.Decoded(file)); !errors.Is(err, io.EOF); {
		var line []byte
		if line, err = ipc.ReadLine(reader, maxPageLineBytes); err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %w", htmlFileName, err)
		}
		if err := suite.decodePageLine(line, spool); err != nil {
			return nil, fmt.Errorf("%s has invalid data: %w", htmlFileName, err)
		}
	}
	if suite.Tests == nil || len(suite.Details) != len(suite.Tests) {
		return nil, fmt.Errorf("%s is truncated, or is not a tui-test report", htmlFileName)
	}
	return suite, nil
}

func (s *Suite) decodePageLine(line []byte, spool *Spool) error {
	if data, ok := bytes.CutPrefix(line, []byte(formatScriptTag("suite"))); ok {
		return protocol.Unmarshal(data, &pageSuite{Run: &s.TestRun})
	}
	data, ok := bytes.CutPrefix(line, []byte(formatScriptTag("detail")))
	if !ok {
		return nil
	}
	var detail Detail
	if err := protocol.Unmarshal(data, &detail); err != nil {
		return err
	}
	index := len(s.Details)
	if index >= len(s.Tests) || !detail.isValid(s.Tests[index].Status) {
		return fmt.Errorf("test %d is inconsistent", index+1)
	}
	err := spool.Store(&detail)
	s.Details = append(s.Details, detail)
	return err
}

// isValid checks the pointers and indexes that the report formats follow.
func (d *Detail) isValid(status protocol.TestStatus) bool {
	if slices.ContainsFunc(d.Sessions, func(p *Playback) bool { return p == nil || !p.isValid() }) {
		return false
	}
	f := d.Failure
	if f == nil {
		return status != protocol.Failed && status != protocol.Flaky
	}
	return f.Details != nil && f.Session >= 0 && (f.Session >= len(d.Sessions) || f.Step < len(d.Sessions[f.Session].Steps))
}

func (p *Playback) isValid() bool {
	valid := true
	checkIndex := func(index, length int) { valid = valid && index >= 0 && index < length }
	checkIndex(p.Last, len(p.Screens))
	for _, step := range p.Steps {
		checkIndex(step.Before, len(p.Screens))
		checkIndex(step.After, len(p.Screens))
	}
	for _, frame := range p.Frames {
		checkIndex(frame.Screen, len(p.Screens))
	}
	for _, screen := range p.Screens {
		for _, rowIndex := range screen.Rows {
			checkIndex(rowIndex, len(p.Rows))
		}
	}
	for _, run := range slices.Concat(p.Rows...) {
		checkIndex(run.Style, len(p.Styles))
	}
	return valid
}
