package wasm

import (
	"encoding/binary"

	"tuitest.example/tui-test/emulator/internal/bridge"
)

// rustCore implements bridge.Core with the functions that guest/abi exports.
type rustCore struct{ instance }

func newRustCore(module *compiledModule, cols, rows int) *rustCore {
	c := &rustCore{newInstance(module, 4<<20)}
	c.terminal = uint32(c.call("create", uint32(max(cols, minCols)), uint32(rows)))
	return c
}

func (c *rustCore) flushOutput() {
	if length := len(c.pendingOutput); length > 0 {
		copy(c.viewMemory(uint32(c.call("reserve_input", c.terminal, uint32(length))), length), c.pendingOutput)
		c.call("write_input", c.terminal)
		c.pendingOutput = c.pendingOutput[:0]
	}
}

func (c *rustCore) Resize(cols, rows int) {
	c.flushOutput()
	c.call("resize", c.terminal, uint32(max(cols, minCols)), uint32(rows))
}

func (c *rustCore) ReadStatus() bridge.Status {
	c.flushOutput()
	status := c.viewMemory(uint32(c.call("get_status", c.terminal)), 16)
	getField := func(index int) int { return int(binary.LittleEndian.Uint32(status[4*index:])) }
	return bridge.Status{CursorX: getField(0), CursorY: getField(1), HistoryLength: getField(2), IsAlternate: getField(3) != 0}
}

func (c *rustCore) AppendLine(dst []byte, y int) (line []byte, isWrapped bool) {
	result := c.call("encode_row", c.terminal, uint32(y))
	encoded := c.viewMemory(uint32(result>>32), int(uint32(result)))
	if c.err != nil {
		return dst, false
	}
	last := len(encoded) - 1
	return append(dst, encoded[:last]...), encoded[last] != 0
}

func (c *rustCore) TrimHistory(length, limit int) int {
	if limit = min(limit, maxHistoryRows); length > limit {
		c.call("trim_history", c.terminal, uint32(limit))
	}
	return min(length, limit)
}
