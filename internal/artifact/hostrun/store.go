package hostrun

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"tuitest.example/tui-test/internal/artifact/report"
	"tuitest.example/tui-test/protocol"
)

// The files of a store, in the results directory.
const (
	stateDirectory = ".tui-test-run"
	lockName       = stateDirectory + "/lock"
	runIDName      = stateDirectory + "/id"
	recordsName    = stateDirectory + "/tests.jsonl"
	spoolName      = stateDirectory + "/playbacks"
	// fileListName lists the other files that the run has written, which the next run removes.
	fileListName = stateDirectory + "/files"
)

// record is a finished test.
type record struct {
	Key              string              `json:"key"` // the same for each execution of a test
	PID              int                 `json:"pid"` // of the engine
	Retry            bool                `json:"retry,omitempty"`
	EndMS            int64               `json:"end_ms"`
	Result           protocol.TestResult `json:"result"`
	Detail           report.Detail       `json:"detail,omitzero"`
	SpoolEntry       *report.SpoolEntry  `json:"spool_entry,omitempty"`
	PendingSnapshots []string            `json:"pending_snapshots,omitempty"`
}

func (r *record) getStartMS() int64 { return r.EndMS - int64(r.Result.DurationMS) }

// addRetry keeps the details of the last failure.
func (r *record) addRetry(retry *record) {
	attemptCount := r.Result.Attempts + 1
	if retry.Result.Status == protocol.Passed && r.Result.Status == protocol.Failed {
		r.Result.Status = protocol.Flaky
	} else {
		*r = *retry
	}
	r.Result.Attempts = attemptCount
}

// store is a results directory, locked against the run's other processes.
type store struct {
	directory, runID string
	lock             *flock.Flock
	spool            *report.Spool
}

// openStore removes the files of any other run.
func openStore(directory, runID string) (s *store, err error) {
	s = &store{directory: directory, runID: runID}
	_, statErr := os.Lstat(directory)
	if err := os.MkdirAll(s.getPath(stateDirectory), 0o777); err != nil {
		return nil, err
	}
	if errors.Is(statErr, fs.ErrNotExist) {
		_ = os.WriteFile(s.getPath(".gitignore"), []byte("*\n"), 0o600) // only a convenience
	}
	s.lock = flock.New(s.getPath(lockName))
	if err := s.lock.Lock(); err != nil {
		return nil, err
	}
	if storedID, _ := os.ReadFile(s.getPath(runIDName)); string(storedID) != runID {
		err = s.startRun()
	}
	if err == nil {
		s.spool, err = report.OpenSpool(s.getPath(spoolName))
	}
	if err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	return s, nil
}

func (s *store) close() error {
	s.spool.Close()
	return s.lock.Unlock()
}

func (s *store) getPath(name string) string { return filepath.Join(s.directory, name) }

func (s *store) exists(name string) bool {
	_, err := os.Lstat(s.getPath(name))
	return err == nil
}

func (s *store) listFiles() []string {
	list, _ := os.ReadFile(s.getPath(fileListName)) // absent before the first run
	return strings.Split(string(list), "\x00")
}

func (s *store) startRun() error {
	root, err := os.OpenRoot(s.directory)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range append(s.listFiles(), runIDName, recordsName, spoolName, fileListName) {
		_ = root.Remove(name) // a remaining report is detected below
	}
	for _, name := range report.GetFileNames() {
		if err := s.reserveFile(name); err != nil {
			return err
		}
	}
	return root.WriteFile(runIDName, []byte(s.runID), 0o600)
}

// reserveFile lists name as a file of the run. It fails if something else wrote that file.
func (s *store) reserveFile(name string) error {
	if s.exists(name) && !slices.Contains(s.listFiles(), name) {
		return fmt.Errorf("%s exists, and is not from an earlier run of this kind", s.getPath(name))
	}
	return s.appendToFile(fileListName, []byte(name+"\x00"))
}

func (s *store) writeFile(name string, write func(path string) error) (path string, err error) {
	if err := s.reserveFile(name); err != nil {
		return "", err
	}
	return s.getPath(name), write(s.getPath(name))
}

func (s *store) appendToFile(name string, data []byte) error {
	file, err := os.OpenFile(s.getPath(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (s *store) appendRecord(r *record) error {
	if err := s.spool.Store(&r.Detail); err != nil {
		return err
	}
	r.SpoolEntry = r.Detail.GetSpoolEntry()
	line, _ := protocol.Marshal(r) // plain values
	return s.appendToFile(recordsName, append(line, '\n'))
}

// readRecords returns the tests in the order that they ended. A test that a later
// process ran again, as in a watch mode, has only that process's results.
func (s *store) readRecords() (records []*record, err error) {
	data, err := os.ReadFile(s.getPath(recordsName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	latest := map[string]*record{} // by key
	for line := range bytes.Lines(data) {
		r := &record{}
		if err := protocol.Unmarshal(line, r); err != nil {
			return nil, fmt.Errorf("%s: %w", s.getPath(recordsName), err)
		}
		if r.SpoolEntry != nil {
			s.spool.Link(&r.Detail, *r.SpoolEntry)
		}
		if previous := latest[r.Key]; r.Retry && previous != nil {
			previous.addRetry(r)
		} else {
			records, latest[r.Key] = append(records, r), r
		}
	}
	return slices.DeleteFunc(records, func(r *record) bool { return r.PID != latest[r.Key].PID }), nil
}
