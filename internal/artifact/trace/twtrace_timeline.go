package trace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sort"

	"tuitest.example/tui-test/internal/artifact/cast"
)

// timestamp is when a Termwright record was written.
type timestamp struct {
	SessionMS float64  `json:"t"`
	CastMS    *float64 `json:"castOffset"` // version 1 only
}

// timeline maps session time to cast time, which lacks hidden spans and long
// idle gaps. It has an anchor for each event of the cast.
type timeline []anchor

type anchor struct{ sessionMS, castMS float64 }

// toCastTime interpolates between the anchors, so a time stays between the same two events.
func (anchors timeline) toCastTime(at timestamp) float64 {
	if at.CastMS != nil {
		return *at.CastMS
	}
	index := sort.Search(len(anchors), func(index int) bool { return anchors[index].sessionMS > at.SessionMS })
	var previous anchor
	if index > 0 {
		previous = anchors[index-1]
	}
	elapsed := max(at.SessionMS-previous.sessionMS, 0)
	if index < len(anchors) && elapsed > 0 {
		elapsed *= (anchors[index].castMS - previous.castMS) / (anchors[index].sessionMS - previous.sessionMS)
	}
	return previous.castMS + elapsed
}

// castIndex is the times of a cast's events.
type castIndex struct {
	maxCellCount int // of the terminal, at its largest
	eventsMS     []float64
	exitMS       *float64
}

func indexCast(members fs.FS) (index castIndex, _ error) {
	member, err := openMember(members, castName)
	if err != nil {
		return index, err
	}
	defer member.Close()
	lines := &lineLimiter{Reader: member}
	reader, err := cast.NewReader(lines)
	if err == nil {
		index.maxCellCount = reader.Header.Cols * reader.Header.Rows
	}
	for err == nil {
		var event cast.Event
		if event, err = reader.Next(); err != nil {
			break
		}
		index.eventsMS, index.maxCellCount = append(index.eventsMS, Millis(event.Time)), max(index.maxCellCount, event.Cols*event.Rows)
		if event.Code == "x" {
			index.exitMS = new(Millis(event.Time))
		}
	}
	if max(lines.lineCount, len(index.eventsMS)) > maxLines {
		return index, fmt.Errorf("%s has more than %d lines", castName, maxLines)
	}
	if !errors.Is(err, io.EOF) {
		return index, newCorruptError(err)
	}
	return index, nil
}

// lineLimiter ends its input early once lineCount exceeds maxLines.
type lineLimiter struct {
	io.Reader
	lineCount int
}

func (l *lineLimiter) Read(buffer []byte) (int, error) {
	if l.lineCount > maxLines {
		return 0, io.EOF
	}
	length, err := l.Reader.Read(buffer)
	l.lineCount += bytes.Count(buffer[:length], []byte("\n"))
	return length, err
}

func readTimeline(members fs.FS, eventsMS []float64) (anchors timeline, err error) {
	err = scanMember(members, timelineName, func(record *struct {
		timestamp
		Kind string
	}) error {
		if record.Kind == "cast-anchor" {
			anchors = append(anchors, anchor{sessionMS: record.SessionMS})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(anchors) != len(eventsMS) {
		return nil, fmt.Errorf("%s has %d anchors, but %s has %d events", timelineName, len(anchors), castName, len(eventsMS))
	}
	for index := range anchors {
		anchors[index].castMS = eventsMS[index]
	}
	return anchors, nil
}
