package redact

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/internal/screen/textmatch"
	"tuitest.example/tui-test/protocol"
)

type spansByRow map[int][]protocol.Span

// scan is one search of a screen for the cells to mask.
type scan struct {
	redactor *Redactor
	screen   emulator.Screen
	state    emulator.State
	// text is the rows from -state.History on, with a line feed after each that does not continue in the next.
	text       []byte
	rowOffsets []int // in text, and then its length
	// fullRows reach the right edge without being wrapped: line editors and
	// multiplexers move to the next row by themselves.
	fullRows map[int]bool
	cells    []emulator.Cell

	spans   spansByRow
	matches []string // of patterns
}

// scanScreen searches the live screen and the newest historyRows.
func (r *Redactor) scanScreen(s emulator.Screen, historyRows int) *scan {
	sc := &scan{redactor: r, screen: limitedScreen{s, historyRows}, fullRows: map[int]bool{}, spans: spansByRow{}}
	sc.state = sc.screen.State()
	sc.readRows()
	sc.findWholeSecrets()
	sc.findFragments()
	if r.level != lenient {
		for _, p := range r.patterns {
			for _, match := range p.appendTruncatedMatches(nil, sc.text) {
				sc.addRange(match)
			}
		}
	}
	if r.level == strict {
		for i := range r.typings {
			sc.addSpans(r.typings[i].findEcho(s))
		}
	}
	return sc
}

func (sc *scan) readRows() {
	cols := sc.state.Cols
	for y := -sc.state.History; y < sc.state.Rows; y++ {
		offset := len(sc.text)
		sc.rowOffsets, sc.text = append(sc.rowOffsets, offset), sc.screen.AppendText(sc.text, y)
		switch row := sc.text[offset:]; {
		case sc.screen.Row(y).Wrapped:
		case y < sc.state.Rows-1 && len(row) >= cols && displaywidth.Bytes(row) >= cols:
			sc.fullRows[y] = true
		default:
			sc.text = append(sc.text, '\n')
		}
	}
	sc.rowOffsets = append(sc.rowOffsets, len(sc.text))
}

func (sc *scan) findWholeSecrets() {
	joined := joinedScreen{sc.screen, sc.fullRows}
	addMatches := func(p *textmatch.Pattern) (found bool) {
		spans := locator.FindSpans(sc.screen, p)
		if len(sc.fullRows) > 0 {
			spans = append(spans, locator.FindSpans(joined, p)...)
		}
		sc.addSpans(spans)
		return len(spans) > 0
	}
	for _, literal := range sc.redactor.literals {
		addMatches(literal)
	}
	for _, p := range sc.redactor.patterns {
		if addMatches(p.Pattern) {
			for _, match := range p.FindAllIndex(sc.text) {
				sc.matches = append(sc.matches, string(sc.text[match[0]:match[1]]))
			}
		}
	}
}

func (sc *scan) findFragments() {
	fragments := sc.redactor.appendFragments(nil, sc.text)
	if len(fragments) == 0 {
		return
	}
	cursorOffset, hasLostRows := sc.getCursorOffset(), sc.state.Scrolled > int64(sc.state.History)
	for _, f := range fragments {
		isBeingDrawn := f.before == "" && f.end == cursorOffset
		isCutByScrolling := hasLostRows && f.start == 0 && f.after == ""
		if isBeingDrawn || isCutByScrolling || sc.redactor.shouldMask(sc.text, f) {
			sc.addRange(f.byteRange)
			sc.findPaneWraps(f)
		}
	}
}

// findPaneWraps finds the rest of a fragment's value in the adjacent rows,
// where a program that wraps text inside a pane draws it.
func (sc *scan) findPaneWraps(f fragment) {
	if index := sc.findRowIndex(f.start); index > 0 && f.before != "" {
		sc.addWord(index-1, func(row []byte, offset int) int {
			if bytes.HasPrefix(row[offset:], []byte(f.before)) {
				return len(f.before)
			}
			return 0
		})
	}
	if index := sc.findRowIndex(f.end-1) + 1; index < len(sc.rowOffsets)-1 && f.after != "" {
		sc.addWord(index, func(row []byte, offset int) (length int) {
			for after := strings.TrimLeft(f.after, " "); length < min(len(after), len(row)-offset) && row[offset+length] == after[length]; {
				length++
			}
			return length
		})
	}
}

// addWord masks the first range of a row that measure accepts and that has no letter or digit on either side.
func (sc *scan) addWord(rowIndex int, measure func(row []byte, offset int) int) {
	rowOffset := sc.rowOffsets[rowIndex]
	row := sc.text[rowOffset:sc.rowOffsets[rowIndex+1]]
	for start := range row {
		if previous, _ := utf8.DecodeLastRune(row[:start]); isAlphanumeric(previous) || !utf8.RuneStart(row[start]) {
			continue
		}
		end := start + measure(row, start)
		if next, _ := utf8.DecodeRune(row[end:]); end > start && !isAlphanumeric(next) && utf8.Valid(row[start:end]) {
			sc.addRange(byteRange{rowOffset + start, rowOffset + end})
			return
		}
	}
}

// findPartialMatches finds the start of a pattern's match just before the cursor.
func (sc *scan) findPartialMatches() {
	for _, p := range sc.redactor.patterns {
		end := sc.getCursorOffset()
		if start := p.findPartialSuffix(sc.text[:end]); utf8.RuneCount(sc.text[start:end]) >= gramLength {
			sc.addRange(byteRange{start, end})
		}
	}
}

func (sc *scan) getCursorOffset() int {
	cursor := sc.state.Cursor
	sc.cells = sc.screen.AppendCells(sc.cells[:0], cursor.Y)
	if cursor.X == sc.state.Cols-1 && sc.cells[cursor.X].Text != " " {
		cursor.X++ // a wrap is pending
	}
	index := cursor.Y + sc.state.History
	return min(sc.rowOffsets[index]+len(locator.AppendCellText(nil, sc.cells[:cursor.X])), sc.rowOffsets[index+1])
}

// findRowIndex returns the index in rowOffsets of the row that holds an offset in text.
func (sc *scan) findRowIndex(offset int) int {
	index, _ := slices.BinarySearch(sc.rowOffsets, offset+1)
	return index - 1
}

func (sc *scan) addSpans(spans []protocol.Span) {
	for _, span := range spans {
		sc.spans[span.Row] = append(sc.spans[span.Row], span)
	}
}

// addRange masks the cells that hold a range of text.
func (sc *scan) addRange(r byteRange) {
	for index := sc.findRowIndex(r.start); sc.rowOffsets[index] < r.end; index++ {
		y, offset := index-sc.state.History, sc.rowOffsets[index]
		span := protocol.Span{Row: y, Start: max(r.start-offset, 0), End: min(r.end-offset, sc.state.Cols)}
		if !sc.screen.Row(y).Narrow {
			span.Start, span.End = sc.state.Cols, 0
			sc.cells = sc.screen.AppendCells(sc.cells[:0], y)
			for x, cell := range sc.cells {
				if cell.Kind == emulator.Filler || offset >= r.end && cell.Kind != emulator.WideTail {
					break
				}
				if offset += len(cell.Text); offset > r.start {
					span.Start, span.End = min(span.Start, x), x+1
				}
			}
		}
		if span.Start < span.End {
			sc.spans[y] = append(sc.spans[y], span)
		}
	}
}

// limitedScreen is a screen with at most historyRows rows of history.
type limitedScreen struct {
	emulator.Screen
	historyRows int
}

func (s limitedScreen) State() emulator.State {
	state := s.Screen.State()
	state.History = min(state.History, s.historyRows)
	return state
}

// joinedScreen is a screen whose full rows count as wrapped.
type joinedScreen struct {
	emulator.Screen
	fullRows map[int]bool
}

func (s joinedScreen) Row(y int) emulator.Row {
	row := s.Screen.Row(y)
	row.Wrapped = row.Wrapped || s.fullRows[y]
	return row
}
