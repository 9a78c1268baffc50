package bridge

import (
	"slices"

	"tuitest.example/tui-test/emulator"
)

// mirror is a copy of a Core's rows, with the IDs and versions that a Core lacks.
type mirror struct {
	core            Core
	status          Status // as of the last collectHistory
	main, alternate []row

	// history is only appended to or replaced, so a published slice stays valid.
	// It ends with the coreHistoryLength rows that the Core still holds.
	history           []row
	historyLimit      int
	coreHistoryLength int
	isHistoryResized  bool
	unpublishedCount  int // how many of the newest history rows may have no version yet
	scrolled          int64

	lastID uint64
	buffer []byte
}

type row struct {
	emulator.Row
	line string
	// nativeID is the ID of the native terminal's row at the same position. It
	// follows the row through scrolling, which a Core does not report.
	nativeID uint64
}

// unpublished is the Version of a row that has changed since readers last saw it.
const unpublished = ^uint64(0)

// getVisibleRows returns the copy of the screen that the Core is showing.
func (m *mirror) getVisibleRows() *[]row {
	if m.status.IsAlternate {
		return &m.alternate
	}
	return &m.main
}

// readRow returns previous with the contents of row y. A zero previous becomes a new row.
func (m *mirror) readRow(previous row, y int) row {
	var isWrapped bool
	m.buffer, isWrapped = m.core.AppendLine(m.buffer[:0], y)
	if previous.ID == 0 {
		m.lastID++
		previous.ID = m.lastID
	} else if previous.line == string(m.buffer) && previous.Wrapped == isWrapped {
		return previous
	}
	line := string(m.buffer)
	return row{Row: emulator.Row{ID: previous.ID, Version: unpublished, Wrapped: isWrapped, Narrow: isPlainLine(line)}, line: line}
}

// collectHistory copies the rows that have left the main screen since its last call.
func (m *mirror) collectHistory() {
	if m.status = m.core.ReadStatus(); m.status.IsAlternate || m.core.Err() != nil {
		return
	}
	length := m.status.HistoryLength
	growth := length - m.coreHistoryLength
	switch {
	case m.isHistoryResized:
		m.history = slices.Clone(m.history[:max(len(m.history)-m.coreHistoryLength, 0)])
		invalidateRows(m.history) // they are cut or padded to the new width
		m.unpublishedCount, m.isHistoryResized = len(m.history), false
		m.appendHistory(length, nil)
		m.scrolled += int64(growth)
	case growth > 0:
		m.appendHistory(growth, m.main)
		m.main = m.main[min(growth, len(m.main)):]
		m.scrolled += int64(growth)
	case growth < 0:
		m.history = nil
	default:
		return
	}
	m.coreHistoryLength = m.core.TrimHistory(length, m.historyLimit)
}

// appendHistory copies the Core's newest count rows, of which previous are the first.
func (m *mirror) appendHistory(count int, previous []row) {
	for i := max(count-m.historyLimit, 0); i < count; i++ {
		var r row
		if i < len(previous) {
			r = previous[i]
		}
		m.history = append(m.history, m.readRow(r, i-count))
	}
	m.history = m.history[max(len(m.history)-m.historyLimit, 0):]
	m.unpublishedCount = min(m.unpublishedCount+count, len(m.history))
}

func invalidateRows(rows []row) {
	for i := range rows {
		rows[i].Version = unpublished
	}
}

func (m *mirror) resize(cols, rows int) {
	m.collectHistory()
	m.core.Resize(cols, rows)
	m.main, m.alternate, m.isHistoryResized = slices.Clone(m.main), slices.Clone(m.alternate), true
	invalidateRows(m.main)
	invalidateRows(m.alternate)
}

// readScreen copies the screen that is showing. The native screen has the same size.
func (m *mirror) readScreen(native emulator.Screen) {
	m.collectHistory()
	visible := m.getVisibleRows()
	previous := make(map[uint64]row, len(*visible))
	for _, r := range *visible {
		previous[r.nativeID] = r
	}
	*visible = make([]row, native.State().Rows)
	for y := range *visible {
		nativeID := native.Row(y).ID
		r := m.readRow(previous[nativeID], y)
		r.nativeID = nativeID
		(*visible)[y] = r
	}
}

// publish gives version to the rows that have changed, and returns rows that will not change again.
func (m *mirror) publish(version uint64) (screen, history []row) {
	screen = *m.getVisibleRows()
	if !m.status.IsAlternate {
		history = m.history
	}
	for _, rows := range [...][]row{screen, m.history[max(len(m.history)-m.unpublishedCount, 0):]} {
		for i := range rows {
			if rows[i].Version == unpublished {
				rows[i].Version = version
			}
		}
	}
	m.unpublishedCount = 0
	return screen, history
}
