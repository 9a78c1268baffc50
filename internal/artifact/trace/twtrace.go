package trace

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"tuitest.example/tui-test/internal/screen/semantic"
	"tuitest.example/tui-test/internal/screen/transcript"
	"tuitest.example/tui-test/internal/sys/files"
	"tuitest.example/tui-test/protocol"
)

// A Termwright trace is a directory, or a zip of one, with these members and a session.cast.
const (
	termwrightExtension = ".twtrace"

	commitName    = "COMMITTED"
	metaName      = "meta.json"
	eventsName    = "events.jsonl"
	semanticsName = "semantics.jsonl"
	timelineName  = "timeline.jsonl"
	logsName      = "logs.jsonl"

	maxMetaBytes = 4 << 20
)

func listTermwrightMembers() []string {
	return []string{metaName, castName, eventsName, semanticsName, timelineName, logsName}
}

// isTermwrightTrace accepts an incomplete trace, so that the error can name what is missing.
func isTermwrightTrace(members fs.FS) bool {
	return hasMember(members, commitName) || hasMember(members, castName) && (hasMember(members, metaName) || hasMember(members, eventsName))
}

type termwrightMeta struct {
	Version    int `json:"v"`
	SessionID  string
	Command    []string
	StartedAt  time.Time
	DurationMS float64
	Truncated  bool
	Crash      *struct{}
	Exit       *struct {
		Code   *int
		Signal any // a name or a number
	}
}

type termwrightEvent struct {
	timestamp
	Kind, StepID, ParentStepID, Title, Status, Error string
	API, Selector                                    string
	OK                                               bool
}

// termwrightImporter builds a Trace whose times are cast times.
type termwrightImporter struct {
	*Trace
	timeline    timeline
	openSteps   map[string]int // step numbers by Termwright's id
	crashTimeMS *float64
	treeCount   int
}

func readTermwrightTrace(members fs.FS) (*Trace, error) {
	meta, err := readTermwrightMeta(members)
	if err != nil {
		return nil, err
	}
	t := &Trace{Header: Header{Session: transcript.Printable(meta.SessionID), Started: meta.StartedAt, DurationMS: meta.DurationMS}, trees: &semantic.History{}}
	for _, word := range meta.Command {
		t.Command = append(t.Command, transcript.Printable(word))
	}
	index, err := indexCast(members) // first, so that an invalid cast is never loaded
	if err != nil {
		return nil, err
	}
	if t.Cast, err = readMember(members, castName); err != nil {
		return nil, err
	}
	if count := len(index.eventsMS); count > 0 {
		t.DurationMS = max(t.DurationMS, index.eventsMS[count-1])
	}
	importer := &termwrightImporter{Trace: t, openSteps: map[string]int{}}
	if meta.Version == 4 {
		if importer.timeline, err = readTimeline(members, index.eventsMS); err != nil {
			return nil, err
		}
	}
	if err := scanMember(members, eventsName, importer.importEvent); err != nil {
		return nil, err
	}
	if err := scanMember(members, semanticsName, importer.importTree); err != nil {
		return nil, err
	}
	importer.importEnd(meta, index.exitMS)
	return t, t.captureScreens(index)
}

func readTermwrightMeta(members fs.FS) (*termwrightMeta, error) {
	isCommitted := hasMember(members, commitName)
	if isCommitted {
		if err := verifyChecksums(members); err != nil {
			return nil, err
		}
	}
	meta := &termwrightMeta{}
	switch err := decodeMember(members, metaName, meta); {
	case err != nil:
		return nil, err
	case meta.Version != 1 && meta.Version != 4:
		return nil, fmt.Errorf("%s: unsupported .twtrace version %d; expected 1 or 4", metaName, meta.Version)
	case meta.Version == 4 && !isCommitted: // early writers of version 1 had no checksums
		return nil, fmt.Errorf("%s, which has the checksums, is missing: the trace is incomplete", commitName)
	}
	return meta, nil
}

func decodeMember(members fs.FS, name string, target any) error {
	member, err := openMember(members, name)
	if err != nil {
		return err
	}
	defer member.Close()
	data, err := io.ReadAll(io.LimitReader(files.Decoded(member), maxMetaBytes+1))
	if len(data) > maxMetaBytes {
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, maxMetaBytes>>20)
	}
	if err = cmp.Or(err, protocol.Unmarshal(data, target)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func scanMember[Record any](members fs.FS, name string, handleRecord func(*Record) error) error {
	member, err := openMember(members, name)
	if err != nil {
		return err
	}
	defer member.Close()
	return scanRecords(files.Decoded(member), name, maxTermwrightLineBytes, func(record *Record, decodeError error) error {
		if decodeError != nil {
			return decodeError
		}
		return handleRecord(record)
	})
}

// convertTime also extends the trace's duration to include the time.
func (im *termwrightImporter) convertTime(at timestamp) float64 {
	timeMS := im.timeline.toCastTime(at)
	if math.IsNaN(timeMS) || math.IsInf(timeMS, 0) { // from extreme timestamps; a replay would never reach it
		return im.DurationMS
	}
	im.DurationMS = max(im.DurationMS, timeMS)
	return timeMS
}

func (im *termwrightImporter) importEvent(event *termwrightEvent) error {
	timeMS := im.convertTime(event.timestamp)
	switch event.Kind {
	case "step-start":
		step := im.addStep("step", event.Title, timeMS)
		step.parentNumber = im.openSteps[event.ParentStepID]
		im.openSteps[event.StepID] = len(im.Steps)
		im.addMarker(Mark, step.title, timeMS)
	case "step-end":
		number := im.openSteps[event.StepID]
		if number == 0 {
			return fmt.Errorf("step %.64q ends, but is not open", event.StepID)
		}
		delete(im.openSteps, event.StepID)
		step := &im.Steps[number-1]
		step.EndMS = timeMS
		switch event.Status {
		case "failed":
			step.Error = event.describeFailure()
		case "skipped":
			step.title += " (skipped)"
		}
	case "action", "assert":
		im.importCall(event, timeMS)
	case "crash":
		im.crashTimeMS = &timeMS
	}
	return im.checkEntryCount()
}

func (event *termwrightEvent) describeFailure() string {
	return transcript.Printable(cmp.Or(event.Error, "failed"))
}

// importCall makes an action or assertion a marker within a named step, and otherwise a step of its own.
func (im *termwrightImporter) importCall(event *termwrightEvent, timeMS float64) {
	label := strings.TrimSpace(event.API + " " + event.Selector)
	if len(im.openSteps) == 0 {
		if step := im.addStep(event.Kind, label, timeMS); !event.OK {
			step.Error = event.describeFailure()
		}
		return
	}
	if !event.OK {
		label += ": " + event.describeFailure()
	}
	im.addMarker(event.Kind, label, timeMS)
}

func (im *termwrightImporter) addStep(operation, title string, timeMS float64) *Step {
	title = transcript.Printable(title)
	im.Steps = append(im.Steps, Step{
		Step:  protocol.Step{Operation: operation, Args: map[string]any{"title": title}, StartMS: timeMS, EndMS: timeMS},
		title: title,
	})
	return &im.Steps[len(im.Steps)-1]
}

func (im *termwrightImporter) addMarker(kind, label string, timeMS float64) {
	im.Markers = append(im.Markers, Marker{Marker: protocol.Marker{Kind: kind, Label: transcript.Printable(label), TimeMS: timeMS}})
}

type termwrightTree struct {
	timestamp
	Revision, BaseRevision uint64
	Snapshot, Delta        jsontext.Value
}

func (im *termwrightImporter) importTree(record *termwrightTree) error {
	im.treeCount++
	switch timeMS := im.convertTime(record.timestamp); {
	case im.treeCount > maxEntries:
		return fmt.Errorf("more than %d revisions of the semantic tree", maxEntries)
	case len(record.Snapshot)+len(record.Delta) > maxTreeBytes:
		return fmt.Errorf("the semantic tree is larger than the limit of %d MiB", maxTreeBytes>>20)
	case record.Snapshot != nil:
		im.trees.AppendSnapshot(timeMS, record.Revision, record.Snapshot)
		return nil
	case record.Delta != nil:
		return im.trees.AppendDelta(timeMS, record.Revision, record.BaseRevision, record.Delta)
	}
	return errors.New(`expected a "snapshot" or a "delta"`)
}

// importEnd closes the open steps, and records how the program ended.
func (im *termwrightImporter) importEnd(meta *termwrightMeta, exitTimeMS *float64) {
	for _, number := range im.openSteps {
		step := &im.Steps[number-1]
		step.EndMS, step.title = im.DurationMS, step.title+" (unfinished)"
	}
	if meta.Truncated {
		im.addMarker("truncated", "the recording reached its size limit, and lacks later output", im.DurationMS)
	}
	label := "the child exited"
	if exit := meta.Exit; exit != nil && exit.Signal != nil {
		im.ExitSignal = transcript.Printable(fmt.Sprint(exit.Signal))
		im.Exited, label = exit.Code, "the child was killed by signal "+im.ExitSignal
	} else if exit != nil && exit.Code != nil {
		im.Exited, label = exit.Code, label+" with "+strconv.Itoa(*exit.Code)
	}
	timeMS := *cmp.Or(im.crashTimeMS, exitTimeMS, &im.DurationMS)
	if meta.Crash != nil || im.crashTimeMS != nil {
		im.addMarker(Crash, label, timeMS)
	} else if meta.Exit != nil {
		im.addMarker(Exit, label, timeMS)
	}
	slices.SortStableFunc(im.Markers, func(a, b Marker) int { return cmp.Compare(a.TimeMS, b.TimeMS) })
}

// captureScreens replays the cast once, and stores the screen at each step and marker.
func (t *Trace) captureScreens(recording castIndex) error {
	type request struct {
		timeMS float64
		screen *ScreenID
	}
	requests := []request{{t.DurationMS, &t.Last}}
	for index := range t.Steps {
		step := &t.Steps[index]
		requests = append(requests, request{step.StartMS, &step.Before}, request{step.EndMS, &step.After})
	}
	for index := range t.Markers {
		requests = append(requests, request{t.Markers[index].TimeMS, &t.Markers[index].Screen})
	}
	if min(len(requests), len(recording.eventsMS))*recording.maxCellCount > maxCapturedCells {
		return fmt.Errorf("the screens at its steps exceed the limit of %d cells", maxCapturedCells)
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Compare(a.timeMS, b.timeMS) })
	player, err := t.Play(0)
	if err != nil {
		return err
	}
	totalBytes := 0
	for _, request := range requests {
		hasChanged := len(t.Screens) == 0
		for ; player.NextMS <= request.timeMS; hasChanged = true {
			if _, err := player.Advance(); err != nil {
				return err
			}
		}
		if hasChanged {
			screen := Capture(player.Screen())
			if t.Screens, totalBytes = append(t.Screens, screen), totalBytes+len(screen.Dump); totalBytes > maxMemberBytes {
				return fmt.Errorf("the screens at its steps exceed the limit of %d MiB", maxMemberBytes>>20)
			}
		}
		*request.screen = ScreenID(len(t.Screens) - 1)
	}
	return nil
}
