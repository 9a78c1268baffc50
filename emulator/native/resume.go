package native

import (
	"fmt"

	"tuitest.example/tui-test/emulator"
)

var _ emulator.Resumable = (*Terminal)(nil)

// Behind implements emulator.Resumable.
func (t *Terminal) Behind() emulator.Screen {
	if t.grid == &t.main {
		return nil
	}
	return t.Main()
}

// AppendDrawingState implements emulator.Resumable. It uses the cursor position that readers see,
// which within an open frame is not the newest.
func (t *Terminal) AppendDrawingState(dst []byte) []byte {
	if t.saved.x != 0 || t.saved.y != 0 {
		dst = fmt.Appendf(appendOrigin(dst, t.saved.origin), "\x1b[%d;%dH\x1b7", t.saved.y+1, t.saved.x+1)
		dst = appendOrigin(dst, t.origin)
	}
	if t.modes&modeSideMargins != 0 {
		dst = fmt.Appendf(dst, "\x1b[?69h\x1b[%d;%ds", t.margins.left+1, t.margins.right+1)
	}
	if t.margins.top > 0 || t.margins.bottom < t.rows-1 {
		dst = fmt.Appendf(dst, "\x1b[%d;%dr", t.margins.top+1, t.margins.bottom+1)
	}
	dst = t.appendCursor(dst)
	dst = emulator.AppendStyleChange(dst, emulator.Style{}, t.unpack())
	for slot, set := range t.charsets.slots {
		if set != charsetASCII {
			dst = append(dst, '\x1b', byte('('+slot), "BA0"[set])
		}
	}
	return append(dst, [...]string{"", "\x0e", "\x1bn", "\x1bo"}[t.charsets.locked]...)
}

func appendOrigin(dst []byte, on bool) []byte {
	if on {
		return append(dst, "\x1b[?6h"...)
	}
	return append(dst, "\x1b[?6l"...)
}

// appendCursor positions the cursor. A wrap is made pending by printing the last character again.
func (t *Terminal) appendCursor(dst []byte) []byte {
	at, area := t.State().Cursor, t.getAddressableArea()
	var last []emulator.Cell
	if x := t.findPreviousCell(); t.frame == nil && t.wrapPending && t.x == t.rightLimit() && x >= area.left {
		at.X, last = x, t.AppendCells(nil, t.y)[x:t.x+1]
	}
	dst = fmt.Appendf(dst, "\x1b[%d;%dH", max(at.Y-area.top, 0)+1, max(at.X-area.left, 0)+1)
	return emulator.AppendRow(dst, last, at.X)
}
