package wasm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"tuitest.example/tui-test/emulator/internal/bridge"
)

// ghosttyCore implements bridge.Core with the C API of the npm package ghostty-web.
type ghosttyCore struct {
	instance
	cols, rows         int
	historyLength      int
	input, cells, text guestBuffer
	viewport           []byte // the screen's cells, or empty if they have not been read since ReadStatus
	historyRow         []byte
	isRenderStateStale bool
}

// guestBuffer is an allocation in the module's memory.
type guestBuffer struct {
	address uint32
	size    int
}

// The API cannot set all 256 colours, or tell whether a history row wraps. For
// those two we write to the module's memory. The offsets are those of the build
// that ghostty-web/package-lock.json pins, and newGhosttyCore verifies them.
const (
	activeScreenOffset = 24  // of the pointer to the active screen, in the terminal
	rowCountOffset     = 138 // of the 16-bit PageList.rows, in the screen
)

var errGhosttyLayout = errors.New("the module is not the pinned build of ghostty-web; rebuild it with `make backends`")

// provideLogImport satisfies the module's only import, and discards its messages.
func provideLogImport(ctx context.Context, runtime wazero.Runtime) error {
	discard := api.GoFunc(func(context.Context, []uint64) {})
	_, err := runtime.NewHostModuleBuilder("env").NewFunctionBuilder().
		WithGoFunction(discard, []api.ValueType{api.ValueTypeI32, api.ValueTypeI32}, nil).Export("log").Instantiate(ctx)
	return err
}

func newGhosttyCore(module *compiledModule, cols, rows int) *ghosttyCore {
	c := &ghosttyCore{instance: newInstance(module, 12<<20), cols: max(cols, minCols), rows: rows, isRenderStateStale: true}
	// The configuration is the scrollback limit (0 for none), foreground, background, cursor and 16 colours.
	config := make([]byte, 4, 80)
	for _, color := range [...]uint32{defaultColorMarker, defaultColorMarker, 0} {
		config = binary.LittleEndian.AppendUint32(config, color)
	}
	for index := range 16 {
		config = binary.LittleEndian.AppendUint32(config, getIndexMarker(index))
	}
	copy(c.reserveBuffer(&c.input, len(config)), config)
	c.terminal = uint32(c.call("ghostty_terminal_new_with_config", uint32(c.cols), uint32(rows), c.input.address))
	if c.markPalette(); c.err == nil && int(binary.LittleEndian.Uint16(c.viewRowCount())) != rows {
		c.err = errGhosttyLayout
	}
	return c
}

// markPalette finds the palette by the 16 markers that the configuration set, and marks the other 240 colours.
func (c *ghosttyCore) markPalette() {
	const searchLength = 4096 // the palette is a field of the terminal
	var markers []byte
	for index := range 256 {
		markers = binary.BigEndian.AppendUint32(markers, getIndexMarker(index)<<8) // red, green, blue, padding
	}
	memory := c.viewMemory(c.terminal, searchLength)
	if offset := bytes.Index(memory, markers[:16*4]); offset >= 0 {
		copy(memory[offset:], markers)
	} else if c.err == nil {
		c.err = errGhosttyLayout
	}
}

func (c *ghosttyCore) viewRowCount() []byte {
	screen := binary.LittleEndian.Uint32(c.viewMemory(c.terminal+activeScreenOffset, 4))
	return c.viewMemory(screen+rowCountOffset, 2)
}

// reserveBuffer grows buffer to at least size bytes, and returns a view of that many.
func (c *ghosttyCore) reserveBuffer(buffer *guestBuffer, size int) []byte {
	if size > buffer.size {
		if buffer.size > 0 {
			c.call("ghostty_wasm_free_u8_array", buffer.address, uint32(buffer.size))
		}
		*buffer = guestBuffer{uint32(c.call("ghostty_wasm_alloc_u8_array", uint32(size))), size}
		if buffer.address == 0 && c.err == nil {
			c.err = errors.New("the module is out of memory")
		}
	}
	return c.viewMemory(buffer.address, size)
}

func (c *ghosttyCore) flushOutput() {
	if length := len(c.pendingOutput); length > 0 {
		copy(c.reserveBuffer(&c.input, length), c.pendingOutput)
		c.call("ghostty_terminal_write", c.terminal, c.input.address, uint32(length))
		c.pendingOutput, c.isRenderStateStale = c.pendingOutput[:0], true
	}
}

func (c *ghosttyCore) Resize(cols, rows int) {
	c.flushOutput()
	c.cols, c.rows, c.isRenderStateStale = max(cols, minCols), rows, true
	c.call("ghostty_terminal_resize", c.terminal, uint32(c.cols), uint32(rows))
}

func (c *ghosttyCore) ReadStatus() bridge.Status {
	if c.flushOutput(); c.isRenderStateStale {
		c.call("ghostty_render_state_update", c.terminal)
		c.viewport, c.isRenderStateStale = c.viewport[:0], false
	}
	c.historyLength = c.queryTerminal("ghostty_terminal_get_scrollback_length")
	return bridge.Status{
		CursorX: c.queryTerminal("ghostty_render_state_get_cursor_x"), CursorY: c.queryTerminal("ghostty_render_state_get_cursor_y"),
		HistoryLength: c.historyLength, IsAlternate: c.queryTerminal("ghostty_terminal_is_alternate_screen") != 0,
	}
}

// queryTerminal calls a function that takes only the terminal and returns a C int.
func (c *ghosttyCore) queryTerminal(name string) int { return int(int32(c.call(name, c.terminal))) }

// isWrapped reports whether the row after y continues it. The API answers only
// for the screen, so for a history row the screen is briefly made taller.
func (c *ghosttyCore) isWrapped(y int) bool {
	if y >= 0 {
		return y+1 < c.rows && uint32(c.call("ghostty_terminal_is_row_wrapped", c.terminal, uint32(y+1))) != 0
	}
	binary.LittleEndian.PutUint16(c.viewRowCount(), uint16(min(c.rows-y-1, 1<<16-1)))
	isContinuation := uint32(c.call("ghostty_terminal_is_row_wrapped", c.terminal, 0)) != 0
	binary.LittleEndian.PutUint16(c.viewRowCount(), uint16(c.rows))
	return isContinuation
}

// TrimHistory can only erase the whole history, so it waits until that is twice the limit.
func (c *ghosttyCore) TrimHistory(length, limit int) int {
	if length <= min(2*limit, maxHistoryRows) {
		return length
	}
	c.Write([]byte("\x1b[3J"))
	return c.ReadStatus().HistoryLength
}
