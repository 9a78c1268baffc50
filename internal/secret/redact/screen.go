package redact

import (
	"bytes"
	"cmp"
	"net/url"
	"sync"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/internal/screen/locator"
	"tuitest.example/tui-test/protocol"
)

// minLookbehindCells is how many cells above a row are searched for the start
// of a secret that ends in it, unless a value is longer.
const minLookbehindCells = 4096

// Screen returns a view of s in which the cells of secrets read as *, and
// secrets are masked in the title, the clipboard and links. The view is valid
// only until s next changes.
func (r *Redactor) Screen(s emulator.Screen) emulator.Screen {
	state := s.State()
	if r == nil || state.Cols == 0 || state.Rows == 0 {
		return s
	}
	live := r.scanScreen(s, r.getLookbehindRows(state.Cols))
	return r.newMaskedScreen(s, live.spans, sync.OnceValue(func() spansByRow { return r.scanScreen(s, state.History).spans }))
}

// Frame is Screen for one frame of a recording, of which only the newest
// historyRows are read. It also masks a match that may still be being drawn.
// The Redactor that it returns remembers the frame's matches, for later screens.
func (r *Redactor) Frame(s emulator.Screen, historyRows int) (emulator.Screen, *Redactor) {
	sc := r.scanScreen(s, historyRows+r.getLookbehindRows(s.State().Cols))
	if next := r.withMatches(sc.matches); next != r {
		r, sc.redactor = next, next
		sc.findFragments()
	}
	sc.findPartialMatches()
	return r.newMaskedScreen(limitedScreen{s, historyRows}, sc.spans, func() spansByRow { return sc.spans }), r
}

// IsOnScreen reports whether the live screen, the newest historyRows or the clipboard has anything to mask.
func (r *Redactor) IsOnScreen(s emulator.Screen, historyRows int) bool {
	clipboard := s.State().Clipboard
	return len(r.scanScreen(s, historyRows).spans) > 0 || r.String(clipboard) != clipboard
}

func (r *Redactor) getLookbehindRows(cols int) int {
	cellCount := minLookbehindCells
	for _, value := range r.values {
		cellCount = max(cellCount, len(value))
	}
	return cellCount/cols + 1
}

type maskedScreen struct {
	emulator.Screen
	redactor        *Redactor
	cellText        string
	state           emulator.State
	liveSpans       spansByRow
	getHistorySpans func() spansByRow // called only if history is read
}

func (r *Redactor) newMaskedScreen(s emulator.Screen, liveSpans spansByRow, getHistorySpans func() spansByRow) *maskedScreen {
	state := s.State()
	cellText := cmp.Or(r.cellText, "*")
	state.Title, state.Clipboard = r.maskText(state.Title, cellText), r.String(state.Clipboard)
	return &maskedScreen{s, r, cellText, state, liveSpans, getHistorySpans}
}

func (s *maskedScreen) getSpans(y int) []protocol.Span {
	if y < 0 {
		return s.getHistorySpans()[y]
	}
	return s.liveSpans[y]
}

func (s *maskedScreen) State() emulator.State { return s.state }

func (s *maskedScreen) Row(y int) emulator.Row {
	row := s.Screen.Row(y)
	if s.getSpans(y) != nil {
		// A change to the next row may be what completed the secret.
		row.Version = s.state.Feeds
	}
	return row
}

func (s *maskedScreen) AppendCells(dst []emulator.Cell, y int) []emulator.Cell {
	dst = s.Screen.AppendCells(dst, y)
	cells := dst[len(dst)-s.state.Cols:]
	for _, span := range s.getSpans(y) {
		for x := span.Start; x < span.End; x++ {
			if cells[x].Kind != emulator.Filler {
				cells[x].Text, cells[x].Kind = s.cellText, emulator.Single
			}
		}
	}
	var link, maskedLink *emulator.Link
	for x := range cells {
		if cells[x].Link == nil {
			continue
		}
		if cells[x].Link != link {
			link = cells[x].Link
			maskedLink = &emulator.Link{URI: s.redactor.URI(link.URI), ID: s.redactor.String(link.ID)}
		}
		cells[x].Link = maskedLink
	}
	return dst
}

func (s *maskedScreen) AppendText(dst []byte, y int) []byte {
	if s.getSpans(y) == nil {
		return s.Screen.AppendText(dst, y)
	}
	text := locator.AppendCellText(nil, s.AppendCells(nil, y))
	if !s.Screen.Row(y).Wrapped {
		text = bytes.TrimRight(text, " ")
	}
	return append(dst, text...)
}

// URI masks the secrets in uri. One that holds a percent-encoded secret is returned decoded.
func (r *Redactor) URI(uri string) string {
	for _, decode := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape} {
		if decoded, err := decode(uri); err == nil && decoded != uri {
			if masked := r.String(decoded); masked != decoded {
				return masked
			}
		}
	}
	return r.String(uri)
}
