package wasm

import (
	"context"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tuitest.example/tui-test/emulator"
	"tuitest.example/tui-test/emulator/internal/bridge"
)

const (
	// minCols is the least width that the emulators support. A narrower terminal shows the left column.
	minCols = 2
	// maxHistoryRows bounds the history that a module keeps for rewrapping. It
	// limits memory, and keeps Ghostty's rows within a 16-bit count.
	maxHistoryRows = 50_000
)

// instance is one terminal's memory. It implements the part of bridge.Core that
// all modules share. After an error, calls return zero and memory reads as zero.
type instance struct {
	module api.Module
	// terminal is the address of the terminal, which is the first argument of most functions.
	terminal uint32
	// pendingOutput is what has been written but not yet passed to the module.
	pendingOutput []byte
	functions     map[string]api.Function
	stack         [8]uint64
	err           error
}

// newInstance reserves memoryCapacity bytes, which should hold a new terminal.
func newInstance(module *compiledModule, memoryCapacity int) instance {
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		return &linearMemory{make([]byte, 0, memoryCapacity)}
	}))
	instantiated, err := module.runtime.InstantiateModule(ctx, module.code, wazero.NewModuleConfig().WithName(""))
	return instance{module: instantiated, functions: map[string]api.Function{}, err: err}
}

// linearMemory grows by doubling. The default grows in small steps and touches
// every page, which would be most of the time that Ghostty takes to start.
type linearMemory struct{ bytes []byte }

func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, max(size, min(2*uint64(cap(m.bytes)), maxMemoryBytes))), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *linearMemory) Free() { m.bytes = nil }

// call runs an exported function, and returns its result if it has one.
func (in *instance) call(name string, args ...uint32) uint64 {
	if in.err != nil {
		return 0
	}
	function, ok := in.functions[name]
	if !ok {
		if function = in.module.ExportedFunction(name); function == nil {
			in.err = fmt.Errorf("the module does not export %s; rebuild it with `make backends`", name)
			return 0
		}
		in.functions[name] = function
	}
	for i, arg := range args {
		in.stack[i] = uint64(arg)
	}
	if in.err = function.CallWithStack(context.Background(), in.stack[:]); in.err != nil {
		return 0
	}
	return in.stack[0]
}

// viewMemory returns the module's own bytes, which are valid until the next call.
func (in *instance) viewMemory(address uint32, length int) []byte {
	if in.err == nil {
		if view, ok := in.module.Memory().Read(address, uint32(length)); ok {
			return view
		}
		in.err = fmt.Errorf("%d bytes at address %#x are outside the module's memory", length, address)
	}
	return make([]byte, length)
}

func (in *instance) Write(text []byte) { in.pendingOutput = append(in.pendingOutput, text...) }

func (in *instance) WriteSequence(sequence *bridge.Sequence) { in.Write(sequence.Bytes) }

func (in *instance) SetLink(link *emulator.Link) {
	in.pendingOutput = emulator.AppendLink(in.pendingOutput, link)
}

func (in *instance) Err() error { return in.err }

func (in *instance) Close() {
	if in.module != nil {
		in.module.Close(context.Background())
	}
}
