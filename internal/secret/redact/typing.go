package redact

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/protocol"
)

// maxTypings bounds the secret inputs whose first characters are masked.
const maxTypings = 64

// typing is a secret that was sent as input. It applies to the screens whose
// State.Feeds is after the baseline's, up to lastFeeds.
type typing struct {
	value     string
	baseline  emulator.Screen
	lastFeeds uint64
}

// BeginTyping returns a Redactor that masks the echo of value from its first
// character, if it is strict. baseline is a snapshot from before the first key.
func (r *Redactor) BeginTyping(value string, baseline emulator.Screen) *Redactor {
	r = r.EndTyping(baseline.State().Feeds).clone()
	r.typings = append(r.typings[max(len(r.typings)+1-maxTypings, 0):], typing{value, baseline, math.MaxUint64})
	return r
}

// EndTyping returns a Redactor for which screens after feeds are no longer the echo of a secret.
func (r *Redactor) EndTyping(feeds uint64) *Redactor {
	if r == nil || len(r.typings) == 0 || r.typings[len(r.typings)-1].lastFeeds != math.MaxUint64 {
		return r
	}
	r = r.clone()
	r.typings = slices.Clone(r.typings)
	r.typings[len(r.typings)-1].lastFeeds = feeds
	return r
}

// WithoutTypings returns a Redactor for another terminal.
func (r *Redactor) WithoutTypings() *Redactor {
	if r != nil {
		r = r.clone()
		r.typings = nil
	}
	return r
}

// findEcho finds a prefix of the value where input appears: in the column of
// the baseline's cursor or, if that was hidden, at the first change in a row.
// Masking the same characters elsewhere would reveal which they are.
func (t *typing) findEcho(s emulator.Screen) (spans []protocol.Span) {
	before, state := t.baseline.State(), s.State()
	if state.Feeds <= before.Feeds || state.Feeds > t.lastFeeds || state.Cols != before.Cols {
		return nil
	}
	var oldCells, cells []emulator.Cell
	for y := range state.Rows {
		if oldY := y + int(state.Scrolled-before.Scrolled); oldY < 0 || oldY >= before.Rows {
			oldCells = slices.Repeat([]emulator.Cell{emulator.Blank()}, state.Cols)
		} else {
			oldCells = t.baseline.AppendCells(oldCells[:0], oldY)
		}
		cells = s.AppendCells(cells[:0], y)
		start := 0
		for start < len(cells) && cells[start].Text == oldCells[start].Text {
			start++
		}
		if start == len(cells) {
			continue
		}
		if before.Cursor.Visible {
			start = before.Cursor.X
		}
		end, remaining := start, t.value
		for end < len(cells) && strings.HasPrefix(remaining, cells[end].Text) {
			remaining, end = remaining[len(cells[end].Text):], end+1
		}
		// The start of a longer word is other output, unless the cursor separates them.
		if end < len(cells) && cells[end].Text != oldCells[end].Text && (state.Cursor.X != end || state.Cursor.Y != y) {
			if next, _ := utf8.DecodeRuneInString(cells[end].Text); isAlphanumeric(next) {
				continue
			}
		}
		if end > start {
			spans = append(spans, protocol.Span{Row: y, Start: start, End: end})
		}
	}
	return spans
}
